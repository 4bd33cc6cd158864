// err: runtime panic at 9:21: it is too big
// exit: 3
// out: flushed
import std.io

fn main() {
    defer io.println("no defer runs")
    io.println("flushed")
    if 2 > 1 { panic("it is too big") }
}
