// Generic code that only moves its `T` in and out works for a move-only argument.
import std.io

interface Sink<T> { fn accept(move item: T) }
interface Source<T> { fn produce() -> Option<T> }
interface Named { fn name() -> string }
unique class Token implements Named { fn name() -> string { return "token" } }

class Stack<T> implements Sink<T>, Source<T> {
    items: List<T> = []
    fn accept(move item: T) { self.items.push(move item) }
    fn produce() -> Option<T> { return self.items.pop() }
    fn peek() -> Option<T> { return self.items.last() }
    fn visit(action: fn(T)) { for item: T in self.items { action(item) } }
    fn contains(item: T) -> bool { return self.items.contains(item) }

    fn swap(i: int, j: int) {
        let item: T = self.items[i]
        self.items[i] = self.items[j]
        self.items[j] = item
    }

    fn drain() -> List<T> {
        let drained: List<T> = []
        for item: T in self.items { drained.push(item) }
        self.items.clear()
        return move drained
    }
}

class Cell<T> {
    item: Option<T>
    fn init(move item: T) { self.item = some(item) }

    fn replace(move item: T) -> Option<T> {
        let old: Option<T> = self.item
        self.item = some(move item)
        return old
    }

    fn remove() -> Option<T> {
        match self.item {
            some(item) => {
                self.item = none
                return some(item)
            }
            none => { return none }
        }
    }
}

class Registry<T> {
    entries: Map<string, T> = {}
    fn put(key: string, move value: T) { self.entries[key] = move value }

    fn remove(key: string) -> Option<T> {
        let value: Option<T> = self.entries.get(key)
        self.entries.remove(key)
        return value
    }
}

struct Pair<T> {
    left: T
    right: T
    fn first() -> T { return self.left }
}

fn identity<T>(move item: T) -> T { return item }
fn choose<T>(flag: bool, move a: T, move b: T) -> T { return if flag { a } else { b } }
fn flip<T>(move pair: Pair<T>) -> Pair<T> { return Pair { left: pair.right, right: pair.left } }
fn unbox<T>(move box: Box<T>) -> T { return box.get() }
fn get_name<T implements Named>(move item: T) -> string { return item.name() }
fn unwrap<T>(move option: Option<T>, move fallback: T) -> T {
    return match option { some(item) => item, none => fallback }
}
fn rewrap<T>(move option: Option<T>) -> Option<List<T>> { return some([option?]) }
fn concatenate<T>(move a: List<T>, move b: List<T>) -> List<T> {
    for item: T in b { a.push(item) }
    return move a
}
async fn delay<T>(move item: T) -> T { return item }
async fn relay<T>(move item: T) -> T {
    async let child: T = delay(move item)
    return await child
}

unique class Owner<T> {
    item: T
    fn init(move item: T) { self.item = move item }
    fn touch() -> Self { return self }
    fn get() -> T { return self.item }
}

unique class Guard<T> {
    item: Option<T>
    fn init(move item: T) { self.item = some(move item) }
    fn deinit() {}
}

fn take_item<T>(move guard: Guard<T>) -> Option<T> {
    let item: Option<T> = guard.item
    guard.item = none
    return item
}

class Outbox<T> {
    item: Option<T> = none

    fn flush_into(stack: Stack<Option<T>>) {
        stack.items.push(self.item)
        self.item = none
    }
}

class Ring<T> {
    slots: List<Option<T>> = []
    head: int = 0

    fn swap_with_next(i: int) {
        let item: Option<T> = self.slots[i]
        self.slots[i] = self.slots[i + 1]
        self.slots[i + 1] = item
    }

    fn take_next() -> Option<T> {
        let item: Option<T> = self.slots[self.head % 2]
        self.slots[self.head % 2] = none
        self.head += 1
        return item
    }
}

class Counter {
    count: int = 0
    fn get_self() -> Counter { return self }
    fn get_next() -> Counter { return self }
    fn get_next_count() -> int { return self.get_next().count }

    fn increment() -> Self {
        self.count += 1
        return self
    }

    fn increment_twice() -> int {
        self.increment()
        if self.count > 0 { self.increment() }
        return self.count
    }
}

unique class UniqueCounter extends Counter {
    override fn get_next() -> Counter { return new Counter() }
}

async fn main() {
    let stack: Stack<List<int>> = new Stack()
    let sink: Sink<List<int>> = stack
    let source: Source<List<int>> = stack
    for n: int in 1..=3 { sink.accept([n]) }
    stack.swap(0, 2)
    stack.visit(fn(items: List<int>) { items.push(0) })
    io.println("{source.produce()} {stack.contains([3, 0])} {stack.drain()} {source.produce()}")

    let cell: Cell<List<int>> = new Cell([1])
    io.println("{cell.replace([2])} {cell.remove()} {cell.remove()}")

    let registry: Registry<List<int>> = new Registry()
    registry.put("a", [1])
    io.println("{registry.remove("a")} {registry.remove("a")}")

    io.println(flip(Pair { left: [1], right: [2] }).first())
    io.println("{identity([1])} {choose(false, [1], [2])} {unbox(new Box([3]))} {get_name(new Token())}")
    io.println("{unwrap(some([1]), [2])} {rewrap(some([1]))} {concatenate([[1]], [[2], [3]])}")
    io.println(await relay([4]))

    let owner: Owner<List<int>> = new Owner([2])
    io.println("{new Owner<List<int>>([1]).touch().get()} {(move owner).touch().touch().get()}")

    io.println(take_item(new Guard<List<int>>([5])))

    let outbox: Outbox<List<int>> = new Outbox()
    let flushed: Stack<Option<List<int>>> = new Stack()
    outbox.item = some([6])
    outbox.flush_into(flushed)
    io.println("{flushed.items} {outbox.item}")

    let ring: Ring<List<int>> = new Ring()
    ring.slots = [some([1]), some([2])]
    ring.swap_with_next(0)
    io.println("{ring.take_next()} {ring.take_next()} {ring.take_next()}")

    let counter: UniqueCounter = new UniqueCounter()
    io.println("{counter.increment().increment_twice()} {counter.get_next_count()}")
}
// out: some([1, 0]) true [[3, 0], [2, 0]] none
// out: some([1]) some([2]) none
// out: some([1]) none
// out: [2]
// out: [1] [2] [3] token
// out: [1] some([[1]]) [[1], [2], [3]]
// out: [4]
// out: [1] [2]
// out: some([5])
// out: [some([6])] none
// out: some([2]) some([1]) none
// out: 3 0
