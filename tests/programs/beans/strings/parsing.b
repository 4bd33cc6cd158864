// out: 12
// out: -9223372036854775808
// out: can't read '9223372036854775808' as int
// out: can't read '12 ' as int
// out: can't read '' as int
// out: can't read '1.5' as int
// out: -250
// out: 7
// out: can't read '2.5x' as float
import std.io

fn whole(text: string) { io.println(match text.to_int() { ok(n) => "{n}", err(e) => e.msg }) }
fn real(text: string) { io.println(match text.to_float() { ok(x) => "{x}", err(e) => e.msg }) }

fn main() {
    whole("  +12")
    whole("-9223372036854775808")
    whole("9223372036854775808")
    whole("12 ")
    whole("")
    whole("1.5")
    real(" -2.5e2")
    real("7")
    real("2.5x")
}
