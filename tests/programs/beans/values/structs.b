// out: 8 13 4 true 0
// out: r 200
// out: true
// out: make default first
// out: make default second
// out: make written
// out: drop default first
// out: built
// out: drop default second
// out: drop written
import std.io

class Tag {
    name: string
    fn init(name: string) {
        self.name = name
        io.println("make {name}")
    }
    fn deinit() { io.println("drop {self.name}") }
}

struct Tagged {
    first: Tag = new Tag("default first")
    second: Tag = new Tag("default second")
    size: int
}

struct Point {
    x: int = 0
    y: int = 0

    static fn diagonal(n: int) -> Point { return Point { y: n, x: n } }
    fn sum() -> int { return self.x + self.y }
    inout fn shift(by: int) { self.x += by }

    inout fn shift_twice(by: int) -> int {
        self.shift(by)
        self.shift(by)
        return self.x
    }
}

struct Pair<A, B> {
    left: A
    right: B

    fn flipped() -> Pair<B, A> { return Pair { left: self.right, right: self.left } }
}

fn main() {
    var p: Point = Point.diagonal(2)
    let q: Point = p
    p.y = 5
    io.println("{p.shift_twice(3)} {p.sum()} {q.sum()} {q == Point { x: 2, y: 2 }} {Point {}.x}")
    let pair: Pair<u8, string> = Pair { left: 200, right: "r" }
    io.println("{pair.flipped().left} {pair.flipped().right}")
    let seen: Map<Point, int> = {q: 1}
    io.println(seen.contains_key(Point.diagonal(2)))
    let tagged: Tagged = Tagged { size: 1, first: new Tag("written") }
    io.println("built")
}
