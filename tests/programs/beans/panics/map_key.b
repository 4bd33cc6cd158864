// exit: 3
// err: runtime panic at 7:17: map key not found: b
import std.io

fn main() {
    let m: Map<string, int> = {"a": 1}
    io.println(m["b"])
}
