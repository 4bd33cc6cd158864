// What these see is unspecified, but they must be safe.
// out: w1
import std.io

fn main() {
    let words: List<string> = []
    for i: int in 0..40 { words.push("w{40 - i}") }
    words.sort_by(fn(a: string, b: string) -> bool {
        words.reverse()
        return a < b
    })
    words.sort_by_key(fn(word: string) -> int {
        words.push(word)
        words.pop()
        return word.len()
    })
    for word: string in words {
        words.clear()
        io.println(word)
    }
}
