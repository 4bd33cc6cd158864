// exit: 3
// err: runtime panic at 8:16: thread already joined or detached
import std.thread

fn main() {
    let worker: Thread<int> = thread.spawn(fn() -> int { return 1 })
    worker.join()
    worker.join()
}
