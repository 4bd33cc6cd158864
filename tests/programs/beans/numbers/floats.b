// Literals adopt a float type, f32 rounds at every step, and a cast to an integer saturates.
// out: 0.25 1.5 2 0.001 0.3333333333 1e+20
// out: 0.1000000015 16777216 false
// out: inf nan false false true
// out: 2 -2 9223372036854775807 0 255 0
// out: 3 -3 1.5 3.5
import std.io

fn half(x: float) -> float { return x / 2 }

fn main() {
    let exact: float = 1 / 4
    io.println("{exact} {half(3)} {2.0} {1e-3} {1.0 / 3} {1e20}")
    let tenth: f32 = 0.1
    let big: f32 = 16777216
    io.println("{tenth} {big + 1 + 1} {tenth as f64 == 0.1}")
    let zero: float = 0
    let nan: float = zero / zero
    io.println("{1.0 / zero} {nan} {nan == nan} {nan < 1} {nan != nan}")
    io.println("{2.9 as int} {-2.9 as int} {1e30 as int} {-1.0 as u8} {300.5 as u8} {nan as int}")
    io.println("{2.5.round()} {(-2.5).round()} {(-1.5).abs()} {7 as float / 2}")
}
