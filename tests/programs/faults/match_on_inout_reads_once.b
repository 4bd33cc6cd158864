// Another thread overwrites a variable, through a closure, while a function that has it as an
// `inout` parameter matches on it. Each match sees one stored value.
// out: 0 torn reads
import std.io
import std.thread

class Order { items: List<int> = [1, 2, 3] }
enum Event { note(text: string), placed(order: Order) }

class Hooks {
    static overwrite: fn() = fn() {}
    static has_started: bool = false
    static is_done: bool = false
}

fn is_torn(inout event: Event) -> bool {
    return match event {
        note(text) => text != "note",
        placed(order) => order.items.len() != 3,
    }
}

fn main() {
    let order: Order = new Order()
    var event: Event = Event.placed(order)
    Hooks.overwrite = fn() {
        event = Event.note("note")
        event = Event.placed(order)
    }
    let writer: Thread<int> = thread.spawn(fn() -> int {
        let overwrite: fn() = Hooks.overwrite
        Hooks.has_started = true
        for !Hooks.is_done { overwrite() }
        return 0
    })
    for !Hooks.has_started {}
    var torn_count: int = 0
    for i: int in 0..100000 {
        if is_torn(inout event) { torn_count += 1 }
    }
    Hooks.is_done = true
    writer.join()
    io.println("{torn_count} torn reads")
}
