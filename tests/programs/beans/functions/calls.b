// Defaults, evaluation order, defers and `inout`.
// out: 6 -0.5 none, 12 1 some(x)
// out: 1 2 3 4 0 -5
// out: ba
// out: 1 2 2 13
// out: [9]
// out: second
// out: first sees 2
// out: 2
import std.io

fn scale(n: int, by: int = 2, shift: float = -0.5, label: Option<string> = none) -> string {
    return "{n * by} {shift} {label}"
}

fn loud(n: int) -> int {
    io.print("{n} ")
    return n
}

fn swap<T>(inout a: T, inout b: T) {
    let old: T = a
    a = b
    b = old
}

fn bump(inout n: int) -> int {
    n += 1
    return n
}

fn twice(inout n: int) -> int { return bump(inout n) + bump(inout n) }
fn replace(inout xs: List<int>) { xs = [9] }

fn deferred() -> int {
    var n: int = 1
    defer io.println("first sees {n}")
    defer io.println("second")
    n = 2
    if n == 2 { return n }
    defer io.println("never armed")
    return 0
}

fn main() {
    io.println("{scale(3)}, {scale(3, 4, 1, some("x"))}")
    io.println(loud(1) - loud(2) * [loud(3), loud(4)][loud(0)])
    var a: string = "a"
    var b: string = "b"
    swap(inout a, inout b)
    io.println("{a}{b}")
    var n: int = 1
    io.println("{n} {bump(inout n)} {n} {n + twice(inout n) + n}")
    var xs: List<int> = [1]
    replace(inout xs)
    io.println(xs)
    io.println(deferred())
}
