// A static starts ahead of its turn for a `deinit` that an earlier initialiser sets off.
// out: closing log 2
// out: 1
import std.io

class Scratch {
    fn deinit() { io.println("closing {Settings.name}") }
}

fn measure() -> int {
    let scratch: Scratch = new Scratch()
    return 1
}

fn numbered(n: int) -> string { return "log {n}" }

class Settings {
    static size: int = measure()
    static name: string = numbered(2)
}

fn main() { io.println(Settings.size) }
