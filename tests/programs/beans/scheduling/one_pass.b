// Of the children that are ready together, the target runs first, and the rest only if it stays pending.
// flags: --virtual-time
// out: c
// out: main
// out: a
// out: b
// out: d
import std.io
import std.time

async fn step(name: string) -> int {
    await time.after(10)
    io.println(name)
    return 0
}

async fn main() {
    async let a: int = step("a")
    async let b: int = step("b")
    async let c: int = step("c")
    async let d: int = step("d")
    await time.after(1)
    time.sleep_millis(100)
    await c
    io.println("main")
    await time.after(1)
}
