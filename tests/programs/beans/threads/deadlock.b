// exit: 3
// err: deadlock: nothing can end these waits
// err: main is waiting for a thread
// err: a thread is waiting for a lock
// out: before
import std.io
import std.thread

fn main() {
    let lock: Mutex<int> = new Mutex(0)
    io.println("before")
    thread.spawn(fn() -> int {
        lock.with_lock(fn(outer: int) { lock.with_lock(fn(inner: int) {}) })
        return 0
    }).join()
}
