// Reads a number from each line of standard input, and prints a line with the running total.
import std.io

fn main() {
    var total: int = 0
    for {
        match io.read_line() {
            some(line) => {
                total += line.to_int().expect("a number")
                io.println("{line} makes {total}")
            }
            none => { break }
        }
    }
}
