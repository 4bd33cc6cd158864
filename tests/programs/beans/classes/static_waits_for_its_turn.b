// A static that an earlier initialiser might use starts early only if it is really used.
// out: first
// out: second
// out: asked
// out: third
// out: unasked
// out: 1 12 1 12 7
import std.io

fn note(text: string) -> int {
    io.println(text)
    return 1
}

fn perhaps(is_wanted: bool) -> int { return if is_wanted { Late.unasked } else { 0 } }

fn bump() -> int {
    Late.asked += 10
    Late.constant += 2
    return Late.asked
}

class Early {
    static first: int = note("first") + perhaps(false)
    static second: int = note("second") + bump()
    static third: int = note("third")
}

class Late {
    static unasked: int = note("unasked")
    static asked: int = note("asked")
    static constant: int = 5
}

fn main() {
    Late.asked += 1
    io.println("{Early.first} {Early.second} {perhaps(true)} {Late.asked} {Late.constant}")
}
