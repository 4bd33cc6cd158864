// A task keeps its receiver and arguments alive.
// out: [ww, calm, x, other]
// out: 4
import std.io
import std.time

interface Source {
    async fn next() -> string
}

class Slow implements Source {
    word: string
    fn init(word: string) { self.word = word }

    async fn next() -> string {
        await time.after(1)
        return self.word
    }

    static async fn count(words: List<string>) -> int {
        await time.after(1)
        return words.len()
    }
}

enum Mood {
    calm

    async fn name() -> string { return "{self}" }
}

async fn same<T>(value: T) -> T {
    await time.after(0)
    return value
}

async fn main() {
    var source: Source = new Slow("w".repeat(2))
    async let word: string = source.next()
    source = new Slow("other")
    async let count: int = Slow.count("a b c".split(" "))
    async let mood: string = Mood.calm.name()
    let parts: List<string> = [await word, await mood, await same("x"), await source.next()]
    io.println(parts)
    io.println(await count + await same(1))
}
