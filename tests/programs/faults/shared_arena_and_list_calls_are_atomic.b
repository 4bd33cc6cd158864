// `Arena.add` gives the handle of its own value, and `last` finds an item in a list that always has one.
// out: 0 0
import std.io
import std.thread

class Store {
    static arena: Arena<int> = new Arena<int>(4)
    static items: List<int> = [0]
}

fn count_errors(id: int) -> int {
    var error_count: int = 0
    for round: int in 0..10000 {
        if Store.arena.at(Store.arena.add(id)) != id { error_count += 1 }
        if Store.items.last().is_none() { error_count += 1 }
        Store.items.push(id)
        Store.items.pop()
    }
    return error_count
}

fn main() {
    let other: Thread<int> = thread.spawn(fn() -> int { return count_errors(1) })
    io.println("{count_errors(2)} {other.join()}")
}
