// refuse: captures 'plain', and main.Plain is not Send
// refuse: returns a main.Plain, which is not Send
// refuse: must list it in 'move(count)'
// refuse: needs 'move job'
// refuse: a memory order is written literally
// refuse: an atomic load cannot release
// refuse: an atomic store cannot acquire
import std.thread

class Plain {}
unique class Parcel implements Send {}

fn main() {
    let plain: Plain = new Plain()
    thread.spawn(fn() { plain == plain }) // E0803
    thread.spawn(fn() -> Plain { return new Plain() }) // E0803
    var count: int = 0
    thread.spawn(fn() -> int { return count }) // E0803
    let list: List<int> = []
    thread.spawn(fn() -> int { return list.len() }) // E0803
    let shared: Shared<Parcel> = new Shared(new Parcel())
    thread.spawn(fn() { shared.downgrade() }) // E0803
    let parcel: Parcel = new Parcel()
    let lock: Mutex<List<int>> = new Mutex([])
    let job: send fn() -> Parcel = fn() move(parcel) -> Parcel {
        lock.with_lock(fn(held: List<int>) { held.push(1) })
        return if parcel == parcel { new Parcel() } else { new Parcel() }
    }
    thread.spawn(job) // E0801
    let local: fn() = fn() {}
    thread.spawn(local) // E0300
    let flag: Atomic<bool> = new Atomic<bool>(false)
    let order: MemoryOrder = MemoryOrder.relaxed
    flag.load(order) // E0307
    flag.load(MemoryOrder.release) // E0303
    flag.store(true, MemoryOrder.acq_rel) // E0303
    flag.fetch_add(true, MemoryOrder.relaxed) // E0305
    new Atomic<string>("a") // E0305
}
