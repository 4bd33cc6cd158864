// flags: --virtual-time
// out: 5000
// out: 1
import std.io
import std.time

async fn fan(count: int) -> int {
    if count == 1 {
        await time.after(50)
        return 1
    }
    async let left: int = fan(count / 2)
    async let right: int = fan(count - count / 2)
    return await left + await right
}

async fn main() {
    io.println(await fan(5000))
    io.println(time.monotonic_millis() / 50)
}
