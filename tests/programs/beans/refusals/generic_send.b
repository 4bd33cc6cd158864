// A generic `unique class` is Send only if its type arguments are.
// refuse: main.Envelope<main.Counter> is not Send
// refuse: is not Sync, which the bound
// refuse: cannot become a main.Parcel
import std.thread

class Counter { total: int = 0 }
interface Job extends Send {}
interface View extends Sync {}

unique class Envelope<T> implements Send { items: List<T> = [] }
unique class Sealed extends Envelope<Counter> {}
unique class Task<T> implements Job, View { items: List<T> = [] }
unique class Parcel implements Send {}
unique class Packed<T> extends Parcel { items: List<T> = [] }
class Plain implements Job {}

fn require_send<T implements Send>(move value: T) {}
fn require_job<T implements Job>(move value: T) {}
fn require_view<T implements View>(move value: T) {}
fn inspect(parcel: Parcel) {}
fn forward<T>(move envelope: Envelope<T>) { require_send(move envelope) } // E0305
fn forward_send<T implements Send>(move envelope: Envelope<T>) { require_send(move envelope) }

fn main() {
    let envelope: Envelope<Counter> = new Envelope()
    thread.spawn(fn() move(envelope) -> int { return envelope.items.len() }) // E0803
    require_send(new Envelope<Envelope<Counter>>()) // E0305
    require_send(new Sealed()) // E0305
    require_send(new Task<Counter>()) // E0305
    require_send(new Mutex(new Envelope<Counter>())) // E0305
    require_job(new Task<Counter>()) // E0305
    require_job(new Plain()) // E0305
    require_view(new Task<Counter>()) // E0305
    let parcel: Parcel = new Packed<Counter>() // E0803

    require_send(new Envelope<List<int>>())
    require_job(new Task<string>())
    inspect(new Packed<Counter>())
    let numbers: Parcel = new Packed<int>()
}
