// flags: --virtual-time
// out: joined 7 after 500 ms
// out: tick at 500 ms
import std.io
import std.thread
import std.time

class Guard {
    worker: Thread<int>
    fn init(worker: Thread<int>) { self.worker = worker }
    fn deinit() { io.println("joined {self.worker.join()} after {time.monotonic_millis()} ms") }
}

async fn ticker() -> int {
    await time.after(10)
    io.println("tick at {time.monotonic_millis()} ms")
    return 0
}

async fn main() {
    async let tick: int = ticker()
    await time.after(1)
    // Blocking holds up every child.
    new Guard(thread.spawn(fn() -> int {
        time.sleep_millis(499)
        return 7
    }))
    await tick
}
