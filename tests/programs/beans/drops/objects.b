// out: Derived, still watched: false
// out: Base
// out: drop right
// out: drop left
// out: drop own
// out: drop base second
// out: drop base first
// out: drop not captured
// out: captured
// out: drop captured
// out: the chain is gone
import std.io

class Noisy {
    name: string
    fn init(name: string) { self.name = name }
    fn deinit() { io.println("drop {self.name}") }
}

class Base {
    first: Noisy = new Noisy("base first")
    second: Noisy = new Noisy("base second")
    fn deinit() { io.println("Base") }
}

class Watcher {
    weak target: Option<Derived> = none
}

class Derived extends Base {
    watcher: Watcher = new Watcher()
    own: Noisy = new Noisy("own")
    pair: Pair = Pair { left: new Noisy("left"), right: new Noisy("right") }
    fn deinit() { io.println("Derived, still watched: {self.watcher.target.is_some()}") }
}

struct Pair {
    left: Noisy
    right: Noisy
}

class Link {
    next: Option<Link> = none
}

fn capture() -> fn() -> string {
    let held: Noisy = new Noisy("captured")
    let other: Noisy = new Noisy("not captured")
    return fn() -> string { return held.name }
}

fn main() {
    if true {
        let derived: Derived = new Derived()
        derived.watcher.target = some(derived)
    }
    if true {
        let read: fn() -> string = capture()
        io.println(read())
    }
    var head: Option<Link> = none
    for i: int in 0..300000 {
        let link: Link = new Link()
        link.next = head
        head = some(link)
    }
    head = none
    io.println("the chain is gone")
}
