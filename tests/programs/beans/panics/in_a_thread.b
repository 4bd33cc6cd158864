// exit: 3
// err: runtime panic at 7:14: gave up
import std.thread

fn main() {
    thread.spawn(fn() -> int {
        panic("gave up")
        return 0
    }).join()
}
