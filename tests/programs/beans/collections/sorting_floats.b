// `sort`, `min` and `max` use IEEE 754's totalOrder.
import std.io

fn main() {
    let zero: float = 0.0
    let nan: float = (zero / zero).abs()
    let doubles: List<float> = [5.0, nan, zero, 1.0 / zero, -nan, -zero, -1.0 / zero, -2.0, -3.0]
    let singles: List<f32> = []
    for value: float in doubles { singles.push(value as f32) }
    doubles.sort()
    singles.sort()
    io.println(doubles)
    io.println(singles)

    let first: List<float> = [nan, 2.0, 1.0]
    let last: List<float> = [2.0, 1.0, nan]
    io.println("{first.min()} {last.min()} {first.max()} {last.max()}")
}
// out: [nan, -inf, -3, -2, -0, 0, 5, inf, nan]
// out: [nan, -inf, -3, -2, -0, 0, 5, inf, nan]
// out: some(1) some(1) some(nan) some(nan)
