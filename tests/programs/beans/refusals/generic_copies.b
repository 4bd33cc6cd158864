// Generic code that can duplicate its `T` takes no move-only argument.
// refuse: 'peek' may copy its 'T', and List<int> is move-only
// refuse: copied here
interface Source<T> { fn produce() -> T }
interface Named { fn name() -> string }
unique class Token implements Named { fn name() -> string { return "token" } }

class Slot<T> {
    item: T
    fn init(move item: T) { self.item = move item }
    fn peek() -> T { return self.item }
    fn peek_indirectly() -> Option<T> { return some(self.peek()) }
    fn store(item: T) { self.item = item }
    fn getter() -> fn() -> T { return fn() -> T { return self.item } }
    fn copy_from(other: Slot<T>) { self.item = other.item }

    fn replace_sometimes(move item: T, flag: bool) -> T {
        let old: T = self.item
        if flag { self.item = move item }
        return move old
    }

    fn replace_after(move item: T, observe: fn()) -> T {
        let old: T = self.item
        observe()
        self.item = move item
        return move old
    }

    fn take_both(other: Slot<T>, move a: T, move b: T) -> List<T> {
        let both: List<T> = [self.item, other.item]
        self.item = move a
        other.item = move b
        return move both
    }
}

class Holder<T> {
    item: T
    fn init(item: T) { self.item = item }
}

class Heir extends Slot<List<int>> {}

class Spring<T> implements Source<T> {
    item: T
    fn init(move item: T) { self.item = move item }
    fn produce() -> T { return self.item }
}

class Leaky<T> {
    item: T
    sink: fn(Option<T>)
    fn init(move item: T, sink: fn(Option<T>)) {
        self.item = move item
        self.sink = sink
    }
    fn deinit() { self.sink(some(self.item)) }
}

class Pile<T> {
    items: List<T> = []
    table: Map<int, T> = {}
    fn top() -> Option<T> { return self.items.last() }
    fn at(index: int) -> T { return self.items[index] }
    fn lookup() -> Option<T> { return self.table.get(0) }
    fn values() -> List<T> { return self.table.values() }
    fn snapshot() -> List<T> { return self.items.clone() }
    static fn twice(move item: T) -> List<T> { return [item, item] }

    fn gather() -> List<T> {
        let gathered: List<T> = []
        for item: T in self.items { gathered.push(item) }
        return move gathered
    }

    fn take_two(i: int, j: int, move a: T, move b: T) -> List<T> {
        let both: List<T> = [self.items[i], self.items[j]]
        self.items[i] = move a
        self.items[j] = move b
        return move both
    }

    fn restore_elsewhere(move item: T) -> T {
        var index: int = 0
        let old: T = self.items[index]
        index += 1
        self.items[index] = move item
        return move old
    }
}

struct Pair<T> {
    left: T
    right: T
    fn first() -> T { return self.left }
}

enum Maybe<T> {
    nothing
    just(value: T)
    fn to_option() -> Option<T> { return match self { just(value) => some(value), nothing => none } }
}

class Tools {
    fn twice<T>(move item: T) -> Pair<T> { return Pair { left: item, right: item } }
}

fn twice<T>(move item: T) -> List<T> { return [item, move item] }
fn forward<U>(move item: U) -> List<U> { return twice(move item) }
fn repeat_item<T>(move item: T) -> List<T> {
    let items: List<T> = []
    for i: int in 0..2 { items.push(item) }
    return move items
}
fn repeat_items<T>(move source: List<T>) -> List<T> {
    let items: List<T> = []
    for i: int in 0..2 { for item: T in source { items.push(item) } }
    return move items
}
fn factory<T>(move item: T) -> fn() -> T { return fn() move(item) -> T { return item } }
fn deferred<T>(move item: T, move sink: List<T>) -> T {
    defer sink.push(item)
    return item
}
fn erase<T implements Named>(move item: T) -> Named { return move item }
fn cloned<T>(move item: T) -> List<T> { return [item.clone(), move item] }
fn unshare<T>(move shared: Shared<T>) -> T { return shared.get() }
fn filter_twice<T>(move option: Option<T>) -> List<Option<T>> {
    return [option.filter(fn(item: T) -> bool { return true }), move option]
}
fn bind_twice<T>(move option: Option<T>) -> List<Option<T>> {
    return match option { some(item) => [move option, some(item)], none => [] }
}
fn as_key<K implements Eq & Hash>(move key: K) {
    let table: Map<K, int> = {}
    table[key] = 1
}
fn wrap_in_list<T>(move item: T) { twice([move item]) } // E0801

fn classes(slot: Slot<List<int>>, heir: Heir, numbers: List<int>) {
    slot.peek() // E0801
    slot.peek_indirectly() // E0801
    slot.store(numbers) // E0801
    slot.getter() // E0801
    slot.copy_from(slot) // E0801
    slot.replace_sometimes([1], false) // E0801
    slot.replace_after([1], fn() {}) // E0801
    slot.take_both(slot, [1], [2]) // E0801
    heir.peek() // E0801
    new Holder(numbers) // E0801
    new Leaky<List<int>>([1], fn(item: Option<List<int>>) {}) // E0801
    let source: Source<List<int>> = new Spring<List<int>>([1]) // E0801
    source.produce()
}

fn containers(pile: Pile<List<int>>, buffers: Pile<Bytes>) {
    pile.top() // E0801
    pile.at(0) // E0801
    pile.lookup() // E0801
    pile.values() // E0801
    pile.gather() // E0801
    pile.take_two(0, 0, [1], [2]) // E0801
    pile.restore_elsewhere([1]) // E0801
    Pile.twice([1]) // E0801
    pile.snapshot()
    buffers.snapshot() // E0801
}

fn values(pair: Pair<List<int>>, maybe: Maybe<List<int>>, shared: Shared<Bytes>) {
    pair.first() // E0801
    maybe.to_option() // E0801
    new Tools().twice([1]) // E0801
    twice([1]) // E0801
    forward([1]) // E0801
    repeat_item([1]) // E0801
    repeat_items([[1]]) // E0801
    factory([1]) // E0801
    deferred([1], [[2]]) // E0801
    erase(new Token()) // E0801
    cloned(new Token()) // E0801
    unshare(shared) // E0801
    filter_twice(some([1])) // E0801
    bind_twice(some([1])) // E0801
    as_key([1]) // E0801
}

fn copyable(slot: Slot<int>, pile: Pile<string>) {
    slot.peek()
    pile.gather()
    forward(1)
    let source: Source<int> = new Spring<int>(1)
    source.produce()
}

unique class Owner<T> {
    item: T
    fn init(move item: T) { self.item = move item }
    fn touch() -> Self { return self }
    fn get() -> T { return self.item }
}

fn chain_receivers(owner: Owner<List<int>>) {
    owner.touch().get() // E0801
    owner.touch().touch().get() // E0801
}

unique class Guard<T> {
    item: Option<T> = none
    fn get() -> Option<T> { return self.item }
    fn deinit() {}
}
unique class SubGuard<T> extends Guard<T> { extra: Option<T> = none }
unique class Resource<T> { item: Option<T> = none }
unique class GuardedResource<T> extends Resource<T> { fn deinit() {} }

fn read_guard<T>(move guard: Guard<T>) -> Option<T> { return guard.item }
fn read_subclass<T>(move guard: SubGuard<T>) -> Option<T> { return guard.extra }
fn read_base<T>(move resource: Resource<T>) -> Option<T> { return resource.item }

fn read_before_destructors() {
    new Guard<List<int>>().get() // E0801
    read_guard(new Guard<List<int>>()) // E0801
    read_subclass(new SubGuard<List<int>>()) // E0801
    read_base(new Resource<List<int>>()) // E0801
}

unique class Mailbox<T> {
    item: Option<T> = none
    fn receive(move item: Option<T>) {}
    fn inspect(items: List<T>, move item: T) {}
    fn modify(inout items: List<T>, move item: T) {}
}

fn borrow_and_move<T>(move items: List<T>) { new Mailbox<T>().inspect(items, items[0]) }
fn borrow_receiver_and_move<T>(move mailbox: Mailbox<T>) { mailbox.receive(mailbox.item) }
fn borrow_either_and_move<T>(flag: bool, move a: List<T>, move b: List<T>) {
    new Mailbox<T>().inspect(if flag { a } else { b }, a[0])
}
fn modify_and_move<T>(move source: List<T>) {
    var items: List<T> = move source
    new Mailbox<T>().modify(inout items, items[0])
}

fn overlap_arguments() {
    borrow_and_move([[1]]) // E0801
    borrow_receiver_and_move(new Mailbox<List<int>>()) // E0801
    borrow_either_and_move(true, [[1]], [[2]]) // E0801
    modify_and_move([[1]]) // E0801
}

class Ring<T> {
    slots: List<Option<T>> = []
    head: int = 0

    fn clear_after_advancing() -> Option<T> {
        let item: Option<T> = self.slots[self.head % 4]
        self.head += 1
        self.slots[self.head % 4] = none
        return item
    }

    fn clear_other_operator(i: int) -> Option<T> {
        let item: Option<T> = self.slots[i + 1]
        self.slots[i - 1] = none
        return item
    }

    fn clear_other_operand(i: int) -> Option<T> {
        let item: Option<T> = self.slots[i + 1]
        self.slots[i + 2] = none
        return item
    }

    fn gather_halves() -> List<Option<T>> {
        let items: List<Option<T>> = []
        for i: int in 0..4 { items.push(self.slots[i / 2]) }
        self.slots.clear()
        return move items
    }
}

fn compute_indices(ring: Ring<List<int>>) {
    ring.clear_after_advancing() // E0801
    ring.clear_other_operator(1) // E0801
    ring.clear_other_operand(1) // E0801
    ring.gather_halves() // E0801
}
