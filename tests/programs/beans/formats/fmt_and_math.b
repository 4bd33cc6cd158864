// out: [  ab] [ab  ] [ab]
// out: 1.2 2 102
// out: ff 0 ffffffffffffffff 1010 64
// out: 1,234,567 -1_000 -999
// out: -9 223 372 036 854 775 808
// out: 3 1 2
// out: 6 6 4 0
import std.fmt
import std.io
import std.math

fn main() {
    io.println("[{fmt.pad_left("ab", 4)}] [{fmt.pad_right("ab", 4)}] [{fmt.pad_left("ab", -4)}]")
    io.println("{fmt.float(1.25, 1)} {fmt.float(1.75, -3)} {fmt.float(1.0, 500).len()}")
    io.println("{fmt.hex(255)} {fmt.hex(0)} {fmt.hex(-1)} {fmt.binary(10)} {fmt.binary(-1).len()}")
    io.println("{fmt.group_digits(1234567, ",")} {fmt.group_digits(-1000, "_")} {fmt.group_digits(-999, ",")}")
    io.println(fmt.group_digits(-9223372036854775808, " "))
    io.println("{math.clamp(5, 1, 3)} {math.clamp(-5, 1, 3)} {math.clamp(2, 1, 3)}")
    io.println("{math.gcd(12, 18)} {math.gcd(-12, 18)} {math.gcd(0, -4)} {math.gcd(0, 0)}")
}
