// exit: 3
// err: runtime panic at 7:20: array index 2 out of range (len 2)
import std.io

fn main() {
    let pair: [int; 2] = [1, 2]
    io.println(pair["ab".len()])
}
