// out: 2
// out: 0 1 b some(a) none 2
// out: 0 0
// out: false held
// out: drop held
// out: true true
import std.io

class Noisy {
    name: string
    fn init(name: string) { self.name = name }
    fn deinit() { io.println("drop {self.name}") }
}

fn main() {
    let boxed: Box<int> = new Box(1)
    boxed.set(boxed.get() + 1)
    io.println(boxed.get())

    let arena: Arena<string> = new Arena(1)
    io.println("{arena.add("a")} {arena.add("b")} {arena.at(1)} {arena.get(0)} {arena.get(2)} {arena.len()}")
    arena.clear()
    io.println("{arena.len()} {arena.add("c")}")

    var strong: Option<Shared<Noisy>> = some(new Shared(new Noisy("held")))
    let watcher: Weak<Noisy> = strong.expect("set").downgrade()
    io.println("{watcher.is_expired()} {watcher.upgrade().expect("alive").get().name}")
    strong = none
    io.println("{watcher.is_expired()} {watcher.upgrade().is_none()}")
}
