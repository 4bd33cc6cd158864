// flags: --virtual-time
// out: 0 events after 0 ms
// out: 0 events after 100 ms
// out: 0 events after 500 ms
// out: true
// out: closed
import std.io
import std.poll
import std.thread
import std.time

fn kind<T>(move outcome: Result<T>) -> string { return match outcome { ok(_) => "ok", err(e) => e.kind } }

fn timed_wait(poller: poll.Poller, millis: int) {
    let start: int = time.monotonic_millis()
    let count: int = poller.wait(4, millis).expect("wait").len()
    io.println("{count} events after {(time.monotonic_millis() - start + 5) / 10 * 10} ms")
}

fn main() {
    let poller: poll.Poller = poll.Poller.open().expect("open")
    poller.wake()
    poller.wake()
    timed_wait(poller, -1)
    timed_wait(poller, 100)
    let handle: int = poller.wake_handle()
    let waker: Thread<bool> = thread.spawn(fn() -> bool {
        time.sleep_millis(500)
        return poll.wake(handle).is_ok()
    })
    timed_wait(poller, -1)
    io.println(waker.join())
    poller.close()
    let successor: poll.Poller = poll.Poller.open().expect("open")
    io.println(kind(poll.wake(handle)))
}
