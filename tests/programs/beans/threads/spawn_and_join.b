// out: 42
// out: [a, b]
// out: parcel dropped
// out: 3
// out: done
import std.io
import std.thread

unique class Parcel implements Send {
    weight: int = 3
    fn deinit() { io.println("parcel dropped") }
}

fn main() {
    let base: int = 40
    let sum: Thread<int> = thread.spawn(fn() -> int { return base + 2 })
    io.println(sum.join())

    let words: List<string> = ["a"]
    let grown: Thread<List<string>> = thread.spawn(fn() move(words) -> List<string> {
        words.push("b")
        return words.clone()
    })
    io.println(grown.join())

    let parcel: Parcel = new Parcel()
    let weigh: send fn() -> int = fn() move(parcel) -> int { return parcel.weight }
    io.println(thread.spawn(move weigh).join())

    // The process ends with `main`.
    let silence: Channel<int> = new Channel(1)
    thread.spawn(fn() -> bool { return silence.receive().is_some() }).detach()
    io.println("done")
}
