// Statics start in the order of their declaration, then singletons, unless one is asked for earlier.
// out: first
// out: early singleton
// out: third
// out: late singleton
// out: 11 2 its own [x]
// out: 1 2 true
// out: 3
import std.io

fn note(text: string, value: int) -> int {
    io.println(text)
    return value
}

singleton class Late {
    hits: int = 0
    fn init() { io.println("late singleton") }
    fn hit() -> int {
        self.hits += 1
        return self.hits
    }
}

class Counter {
    static first: int = note("first", 1)
    static second: int = Early.instance.base + Counter.first
    static unused: int = note("third", 0)
    static names: List<string> = []

    static fn next() -> int {
        Counter.first += 1
        return Counter.first
    }
}

singleton class Early {
    base: int = note("early singleton", 10)
}

class Sub extends Counter {
    static fn next() -> string { return "its own" }
}

partial class Whole {
    left: int = 1
    fn sum() -> int { return self.left + self.right() }
}

pub partial class Whole extends Counter {
    fn right() -> int { return 2 }
}

fn main() {
    Counter.names.push("x")
    io.println("{Counter.second} {Counter.next()} {Sub.next()} {Counter.names}")
    let late: Late = Late.instance
    io.println("{late.hit()} {Late.instance.hit()} {late == Late.instance}")
    let whole: Counter = new Whole()
    io.println((whole as? Whole).expect("whole").sum())
}
