// Virtual time moves only when every thread waits, which orders these steps.
// flags: --virtual-time
// out: false true
// out: 0
// out: 1 2
// out: true
// out: true
// out: true
import std.io
import std.thread
import std.time

fn main() {
    let is_open: Atomic<bool> = new Atomic<bool>(false)
    io.println("{is_open.wait_timeout(false, 1000000, MemoryOrder.acquire)} {is_open.wait_timeout(true, 1000000, MemoryOrder.acquire)}")
    io.println(is_open.notify_all())
    let waiters: List<Thread<bool>> = []
    for i: int in 0..3 {
        waiters.push(thread.spawn(fn() -> bool {
            is_open.wait(false, MemoryOrder.acquire)
            return is_open.load(MemoryOrder.acquire)
        }))
    }
    time.sleep_millis(1000)
    is_open.store(true, MemoryOrder.release)
    io.println("{is_open.notify_one()} {is_open.notify_all()}")
    for waiter: Thread<bool> in waiters { io.println(waiter.join()) }
}
