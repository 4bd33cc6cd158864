// exit: 3
// err: runtime panic at 8:18: list index 2 out of range (len 2)
import std.io

fn main() {
    let xs: List<int> = [1, 2]
    xs.reserve(9)
    io.println(xs[2])
}
