// Every kind of function that may be async, and how `await` binds.
// out: 30
// out: 1
// out: 12
// out: [1, 2]
// out: leaving 2
// out: some(1.5)
// out: leaving 0
// out: none
// out: -5
// out: false
// out: true
// out: hello
import std.io
import std.time

interface Source {
    async fn next() -> int
    async fn two() -> int { return await self.next() + await self.next() }
}

class Ticker implements Source {
    count: int = 0

    async fn next() -> int {
        await time.after(1)
        self.count += 1
        return self.count
    }

    static async fn make() -> Ticker { return new Ticker() }
}

class Loud extends Ticker {
    override async fn next() -> int { return await super.next() * 10 }
}

enum Delay {
    brief
    async fn pass() -> string { return "passed {self}" }
}

unique class Only {
    static async fn make() -> Only { return new Only() }
}

async fn echo<T>(move value: T) -> T { return move value }
async fn find(key: int) -> Option<int> { return if key > 0 { some(key) } else { none } }
async fn greet() { io.println("hello") }

async fn chained(key: int) -> Option<float> {
    defer io.println("leaving {key}")
    return some(await find(await find(key)? + 1)? as float / 2)
}

async fn branch(early: bool) -> int {
    async let job: int = echo(5)
    if early { return await job }
    return -await job
}

async fn main() {
    let source: Source = new Loud()
    io.println(await source.two())
    async let made: Source = Ticker.make()
    io.println(await (await made).next())
    io.println((await Delay.brief.pass()).len())
    let only: Only = await Only.make()
    async let list: List<int> = echo([1, 2])
    io.println(await list)
    io.println(await chained(2))
    io.println(await chained(0))
    io.println(await branch(true) + await branch(false) * 2)
    for i: int in [1, 2] {
        async let each: int = echo(i)
        let hit: bool = i == 2 && await each == 2
        io.println(hit)
    }
    match await find(3) {
        some(_) => { await greet() }
        none => {}
    }
}
