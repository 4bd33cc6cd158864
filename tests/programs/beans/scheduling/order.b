// flags: --virtual-time
// out: b
// out: direct
// out: a
// out: d starts
// out: outer c
// out: inner c
// out: e
// out: d ends
// out: target starts
// out: inner
// out: f
// out: target ends
// out: late starts
// out: early starts
// out: middle starts
// out: early ends
// out: middle ends
// out: late ends
// out: 5
// out: g
// out: end
import std.io
import std.time

async fn plain(name: string) -> int {
    io.println(name)
    return 1
}

async fn slow(name: string, millis: int) -> int {
    io.println("{name} starts")
    await time.after(millis)
    io.println("{name} ends")
    return 1
}

async fn nest() -> int {
    async let inner: int = plain("inner")
    return await slow("target", 10)
}

async fn main() {
    // Children that never suspend run as they are awaited.
    if true {
        async let a: int = plain("a")
        async let b: int = plain("b")
        async let never: int = plain("never")
        await b
        await plain("direct")
        await a
    }
    // A pending target goes first. Then come the others, outer scopes first, shadowed ones too.
    async let c: int = plain("outer c")
    if true {
        async let c: int = plain("inner c")
        async let d: int = slow("d", 10)
        async let e: int = plain("e")
        await d
    }
    // A callee's own children come before its caller's.
    async let f: int = plain("f")
    await nest()

    // Waking goes by the clock, whichever is awaited.
    async let late: int = slow("late", 30)
    async let early: int = slow("early", 10)
    async let middle: int = slow("middle", 20)
    io.println(await late + await early + await middle + await c + await f)

    // Even a wait of no time is pending once.
    async let g: int = plain("g")
    await time.after(-1)
    io.println("end")
}
