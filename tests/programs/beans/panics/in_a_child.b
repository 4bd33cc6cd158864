// out: before
// exit: 3
// err: runtime panic at 10:14: divide by zero
import std.io
import std.time

async fn divide(by: int) -> int {
    defer io.println("never")
    await time.after(1)
    return 1 / by
}

async fn main() {
    async let child: int = divide(0)
    io.println("before")
    await time.after(60000)
}
