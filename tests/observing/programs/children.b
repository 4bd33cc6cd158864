import std.io
import std.time

async fn leaf(ms: int) -> int {
    await time.after(ms)
    return ms
}

async fn parent() -> int {
    async let quick: int = leaf(5)
    async let forgotten: int = leaf(3600000)
    let slow: int = await leaf(20)
    return slow + await quick
}

async fn main() {
    let total: int = await parent()
    io.println(total)
}
