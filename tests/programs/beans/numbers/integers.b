// Widths, wrapping, division, shifts and casts.
// out: 0 127 -128 0 -128 -128
// out: -9223372036854775808 0 9223372036854775807
// out: 3 -3 1 -1 7
// out: 18446744073709551615 15 9223372036854775807 true
// out: 2 2 -4 -1 254
// out: 255 3 1000 2 7 5
// out: 44 65408 -1 255 18446744073709551488
// out: 254 257 -32768
// out: 654
// out: 7 8 true 6 true
import std.io

fn same<T>(value: T) -> T { return value }

fn main() {
    let top: u8 = 255
    let low: i8 = -128
    io.println("{top + 1} {low - 1} {low / -1} {low % -1} {-low} {low.abs()}")
    let least: int = -9223372036854775808
    io.println("{least / -1} {least % -1} {least - 1}")
    io.println("{7 / 2} {-7 / 2} {7 % -2} {-7 % 2} {7.abs()}")
    let most: u64 = 18_446_744_073_709_551_615
    io.println("{most} {most >> 60} {most / 2} {most > 1}")
    let one: u8 = 1
    io.println("{one << 9} {1 << 65} {-16 >> 2} {low >> 7} {~one}")
    io.println("{0xFF} {0b11} {1_000} {6 & 3} {6 | 3} {6 ^ 3}")
    io.println("{300 as u8} {low as u16} {top as i8} {top as int} {low as u64}")
    let b: byte = 2 * top
    let wide: i64 = same(3) + b as int
    let small: i16 = same(32767) + 1
    io.println("{b} {wide} {small}")
    var n: u32 = 4_000_000_000
    n += 500_000_000
    n -= 4
    n *= 2
    n /= 100
    n %= 1000
    io.println(n)
    io.println("{1 + 2 * 3} {1 << 2 + 1} {1 | 2 == 3} {2 * 3 as u8 as int} {true || false && false}")
}
