// Shifting all the items for each change at the front would move terabytes.
// out: 1000000 some(0) some(999999)
import std.io

fn main() {
    let deque: List<int> = []
    for i: int in 0..1000000 { deque.push(i) }
    for i: int in 0..150000 { deque.push(deque.remove(0)) }
    for i: int in 0..150000 { deque.insert(0, deque.pop().expect("an item")) }
    io.println("{deque.len()} {deque.first()} {deque.last()}")
}
