// out: [253, 254, 255]
// out: 6
// out: [5, 3, 2] 8
// out: 0178
// out: b=2
// out: a=1
// out: 1
// out: 2.5
// out: inner
// out: 1
import std.io

fn grow(inout n: int) { n += 1 }

fn first_square_over(limit: int) -> int {
    var n: int = 0
    for {
        for { break }
        if n * n > limit { return n }
        n += 1
    }
}

fn main() {
    var seen: List<int> = []
    for i: u8 in 253..=255 { seen.push(i as int) }
    for i: int in 3..3 { seen.push(i) }
    io.println(seen)
    var end: int = 3
    for i: int in 0..end { grow(inout end) }
    io.println(end)
    seen = []
    for end > 0 {
        end -= 1
        if end == 4 { continue }
        if end == 1 { break }
        seen.push(end)
    }
    io.println("{seen} {first_square_over(50)}")
    let calls: List<fn() -> int> = []
    for i: int in 0..2 { calls.push(fn() -> int { return i }) }
    for x: int in [7, 8] { calls.push(fn() -> int { return x }) }
    for call: fn() -> int in calls { io.print(call()) }
    io.println("")
    let ages: OrderedMap<string, u8> = {"b": 2, "a": 1}
    for name: string, age: u8 in ages { io.println("{name}={age}") }
    for x: float in [1, 2.5] { io.println(x) }
    let x: int = 1
    if true {
        let x: string = "inner"
        io.println(x)
    }
    io.println(x)
}
