// Until `super.init` runs, a base's fields are unassigned, however they are reached.
// err: runtime panic at 14:39: field 'size' is read before it is assigned
// exit: 3
// out: 3 base
// out: 9 2
// out: 4
import std.io

class Base {
    size: int
    label: string = "base"
    fn init(size: int) { self.size = size }

    fn measure() -> int { return self.size }
}

class Middle extends Base {}

class Orderly extends Base {
    fn init() { super.init(3) }
}

class SetsItFirst extends Base {
    seen: int
    fn init() {
        self.size = 9
        self.seen = self.size
        super.init(2)
    }
}

class Hasty extends Middle {
    fn init(peeks: bool) { super.init(if peeks { self.measure() } else { 4 }) }
}

fn main() {
    let orderly: Orderly = new Orderly()
    io.println("{orderly.size} {orderly.label}")
    let first: SetsItFirst = new SetsItFirst()
    io.println("{first.seen} {first.size}")
    io.println(new Hasty(false).size)
    io.println(new Hasty(true).size)
}
