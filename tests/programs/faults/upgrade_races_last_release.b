// An upgrade that races the last release gives a live object or none, and each object dies once.
// out: 0 wrong reads, 10000 destroyed
import std.io
import std.thread

class Item {
    static destroyed: AtomicInt = new AtomicInt(0)
    name: string = "x".repeat(20)

    fn deinit() {
        self.name = "dead"
        Item.destroyed.add_and_get(1)
    }
}

class Registry {
    static current: Registry = new Registry()
    static is_done: bool = false
    weak item: Option<Item> = none
}

fn is_dead() -> bool {
    return match Registry.current.item { some(item) => item.name.len() != 20, none => false }
}

fn publish_item() {
    let item: Item = new Item()
    Registry.current.item = some(item)
}

fn main() {
    let reader: Thread<int> = thread.spawn(fn() -> int {
        var wrong_count: int = 0
        for !Registry.is_done {
            if is_dead() { wrong_count += 1 }
        }
        return wrong_count
    })
    for i: int in 0..10000 { publish_item() }
    Registry.is_done = true
    let wrong_count: int = reader.join()
    io.println("{wrong_count} wrong reads, {Item.destroyed.load()} destroyed")
}
