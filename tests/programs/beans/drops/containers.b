// out: drop b
// out: drop c
// out: drop B
// out: drop a
// out: drop i
// out: drop d
// out: list ends
// out: drop e
// out: drop f
// out: drop g
// out: drop h
// out: drop five
// out: drop refused
// out: drop three
// out: drop one
// out: drop FIVE
// out: drop 7
// out: map ends
// out: drop 6
// out: drop 4
// out: drop 2
// out: drop 9
// out: drop old
// out: drop 1
// out: drop 0
// out: drop spare
// out: others end
// out: drop kept
// out: drop 3
// out: drop 2
// out: drop new
import std.io

class Noisy {
    name: string
    fn init(name: string) { self.name = name }
    fn deinit() { io.println("drop {self.name}") }
}

fn lists() {
    let xs: List<Noisy> = [new Noisy("a"), new Noisy("b"), new Noisy("c")]
    xs[1] = new Noisy("B")
    xs.clear()
    for name: string in ["d", "e", "f", "g", "h", "i"] { xs.push(new Noisy(name)) }
    xs.pop()
    xs.remove(0)
    xs.reverse()
    io.println("list ends")
}

fn maps() {
    let m: Map<int, Noisy> = {5: new Noisy("five"), 1: new Noisy("one"), 3: new Noisy("three")}
    m.set(5, new Noisy("FIVE"))
    m.insert(1, new Noisy("refused"))
    m.clear()
    let ordered: OrderedMap<int, Noisy> = {}
    for key: int in [9, 2, 7, 4, 6] { ordered[key] = new Noisy("{key}") }
    ordered.remove(7)
    io.println("map ends")
}

fn others() {
    let boxed: Box<Noisy> = new Box(new Noisy("old"))
    boxed.set(new Noisy("new"))
    let arena: Arena<Noisy> = new Arena(0)
    arena.add(new Noisy("0"))
    arena.add(new Noisy("1"))
    arena.clear()
    arena.add(new Noisy("2"))
    arena.add(new Noisy("3"))
    let kept: Noisy = some(new Noisy("kept")).or(new Noisy("spare"))
    io.println("others end")
}

fn main() {
    lists()
    maps()
    others()
}
