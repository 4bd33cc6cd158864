// out: true false true 4 9
// out: evaluated 1
// out: 4
// out: some(#4) none
// out: some(2) none
// out: some(4) none
// out: true false 5 2
// out: range: -1 is too small
// out: 77
// out: err(worded) 6
import std.io

fn loud(n: int) -> int {
    io.println("evaluated {n}")
    return n
}

fn half(n: int) -> Option<int> { return if n % 2 == 0 { some(n / 2) } else { none } }
fn positive(n: int) -> Result<int> { return if n > 0 { ok(n) } else { err("{n} is too small", "range") } }

fn main() {
    let four: Option<int> = some(4)
    let nothing: Option<int> = none
    io.println("{four.is_some()} {four.is_none()} {nothing.is_none()} {four.expect("four")} {nothing.or(9)}")
    io.println(four.or(loud(1)))
    io.println("{four.map(fn(n: int) -> string { return "#{n}" })} {nothing.map(loud)}")
    io.println("{four.and_then(half)} {four.and_then(half).and_then(half).and_then(half)}")
    io.println("{four.filter(fn(n: int) -> bool { return n > 3 })} {four.filter(fn(n: int) -> bool { return n > 4 })}")

    io.println("{positive(1).is_ok()} {positive(0).is_ok()} {positive(0).or(5)} {positive(2).expect("two")}")
    io.println(positive(2).map(fn(n: int) -> int { return n - 3 }).and_then(positive).recover(fn(e: Error) -> int {
        io.println("{e.kind}: {e.msg}")
        return 77
    }))
    let coded: Result<int, string> = err("worded")
    io.println("{coded} {coded.recover(fn(why: string) -> int { return why.len() })}")
}
