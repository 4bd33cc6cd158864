// A singleton is built at the moment that an initialiser asks for it, or else after every field.
// out: first
// out: second
// out: asked
// out: third
// out: unasked
// out: 2 5
import std.io

fn note(text: string) -> int {
    io.println(text)
    return 1
}

fn perhaps(is_wanted: bool) -> int {
    return if is_wanted { Unasked.instance.count } else { 0 }
}

singleton class Unasked { count: int = note("unasked") }
singleton class Asked { count: int = note("asked") }

class Settings {
    static first: int = note("first") + perhaps(false)
    static second: int = note("second") + Asked.instance.count
    static third: int = note("third")
}

fn main() {
    Asked.instance.count += 4
    io.println("{Settings.second} {Asked.instance.count}")
}
