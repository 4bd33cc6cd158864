// exit: 7
// out: flushed
import std.io
import std.os

class Noisy {
    name: string
    fn init(name: string) { self.name = name }
    fn deinit() { io.println("drop {self.name}") }
}

fn main() {
    let held: Noisy = new Noisy("held")
    defer io.println("deferred")
    io.print("flushed")
    os.exit(7)
}
