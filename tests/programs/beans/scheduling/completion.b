// out: drop argument
// out: bye
// out: bye
// out: drop argument
// out: produced from source
// out: drop local
// out: block ends
// out: drop result
// out: end
// out: drop source
import std.io
import std.time

class Noisy {
    name: string
    fn init(name: string) { self.name = name }
    fn deinit() { io.println("drop {self.name}") }
}

async fn keep(move kept: Noisy) -> int { return 1 }

async fn host(wait: bool) -> int {
    defer io.println("bye")
    async let job: int = keep(new Noisy("argument"))
    if wait { return await job }
    return 0
}

async fn produce(lent: Noisy) -> Noisy {
    let local: Noisy = new Noisy("local")
    defer io.println("produced from {lent.name}")
    return new Noisy("result")
}

async fn main() {
    await host(true)
    await host(false)
    let source: Noisy = new Noisy("source")
    if true {
        async let unclaimed: Noisy = produce(source)
        await time.after(1)
        io.println("block ends")
    }
    io.println("end")
}
