// out: drop y0
// out: drop x0
// out: drop z
// out: turn ends
// out: drop y1
// out: drop x1
// out: drop y2
// out: drop x2
// out: make result
// out: drop result
// out: defer 2
// out: defer 1
// out: drop b
// out: drop a
// out: drop q
// out: drop p
// out: defer 2
// out: defer 1
// out: drop b
// out: drop a
// out: drop q
// out: drop p
// out: make new
// out: drop old
// out: drop right
// out: drop left
// out: 0
// out: make unused
// out: drop unused
// out: arm
// out: drop subject
// out: s1
// out: s2
// out: drop s2
// out: drop s1
// out: end
// out: drop new
import std.io

class Noisy {
    name: string
    fn init(name: string) { self.name = name }
    fn deinit() { io.println("drop {self.name}") }
}

fn made(name: string) -> Noisy {
    io.println("make {name}")
    return new Noisy(name)
}

fn fails() -> Result<int> { return err("no") }

fn leave(move first: Noisy, move second: Noisy, early: bool) -> Result<int> {
    let a: Noisy = new Noisy("a")
    defer io.println("defer 1")
    let b: Noisy = new Noisy("b")
    defer io.println("defer 2")
    if early { fails()? }
    return ok(made("result").name.len())
}

fn consume(move taken: Noisy) {}
fn both(left: Noisy, right: Noisy) -> int { return 0 }

fn main() {
    for i: int in 0..3 {
        let x: Noisy = new Noisy("x{i}")
        let y: Noisy = new Noisy("y{i}")
        if i == 0 { continue }
        if i == 2 { break }
        let z: Noisy = new Noisy("z")
        consume(move z)
        io.println("turn ends")
    }
    leave(new Noisy("p"), new Noisy("q"), false)
    leave(new Noisy("p"), new Noisy("q"), true)
    var slot: Noisy = new Noisy("old")
    slot = made("new")
    io.println(both(new Noisy("left"), new Noisy("right")))
    made("unused")
    match some(new Noisy("subject")) {
        some(held) => { io.println("arm") }
        none => {}
    }
    for each: Noisy in [new Noisy("s1"), new Noisy("s2")] { io.println(each.name) }
    io.println("end")
}
