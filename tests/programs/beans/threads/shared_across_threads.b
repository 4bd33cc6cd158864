// out: 3000
// out: 3000
// out: 3000
import std.io
import std.thread

fn main() {
    let name: Shared<string> = new Shared("n".repeat(3))
    let watcher: Weak<string> = name.downgrade()
    let workers: List<Thread<int>> = []
    for i: int in 0..3 {
        workers.push(thread.spawn(fn() -> int {
            var total: int = 0
            for turn: int in 0..500 { total += watcher.upgrade().expect("alive").get().len() + name.get().len() }
            return total
        }))
    }
    for worker: Thread<int> in workers { io.println(worker.join()) }
}
