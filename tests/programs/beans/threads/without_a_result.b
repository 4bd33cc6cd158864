// out: some(hello)
import std.io
import std.thread

fn main() {
    let said: Channel<string> = new Channel(0)
    thread.spawn(fn() { said.send("hello") }).join()
    io.println(said.receive())
}
