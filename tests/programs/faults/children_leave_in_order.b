// flags: --virtual-time
// out: defer 2
// out: defer 1
// out: defer awaited call
// out: drop awaited call
// out: drop newer
// out: defer child
// out: drop child
// out: drop older
// out: drop second
// out: drop first
// out: parent's defer
// out: defer left
// out: drop left
// out: true
// out: parent's defer
// out: defer left
// out: drop left
// out: false
// out: defer turn 0
// out: drop turn 0
// out: defer turn 1
// out: drop turn 1
// out: over at 5 ms
import std.io
import std.time

class Noisy {
    name: string
    fn init(name: string) { self.name = name }
    fn deinit() { io.println("drop {self.name}") }
}

async fn leaf(name: string) -> int {
    let held: Noisy = new Noisy(name)
    defer io.println("defer {name}")
    await time.after(1000)
    defer io.println("never armed")
    return held.name.len()
}

async fn branch(move first: Noisy, move second: Noisy) -> int {
    let older: Noisy = new Noisy("older")
    defer io.println("defer 1")
    async let child: int = leaf("child")
    let newer: Noisy = new Noisy("newer")
    defer io.println("defer 2")
    return await leaf("awaited call")
}

fn fails() -> Result<int> { return err("no") }

async fn leave(by_question: bool) -> Result<int> {
    defer io.println("parent's defer")
    async let child: int = leaf("left")
    await time.after(1)
    if by_question { fails()? }
    return ok(1)
}

async fn main() {
    if true {
        async let tree: int = branch(new Noisy("first"), new Noisy("second"))
        await time.after(1)
    }
    for by_question: bool in [false, true] {
        let outcome: Result<int> = await leave(by_question)
        io.println(outcome.is_ok())
    }
    for turn: int in 0..2 {
        async let child: int = leaf("turn {turn}")
        await time.after(1)
        if turn == 0 { continue }
        break
    }
    io.println("over at {time.monotonic_millis()} ms")
}
