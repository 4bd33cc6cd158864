// refuse: use of moved value 'gone'
// refuse: value 'gone' was already moved
// refuse: value 'partly' may have been moved
// refuse: use of moved value 'partly'
// refuse: can't move borrowed binding 'lent'
// refuse: can't move borrowed binding 'seen'
// refuse: can't move outer value 'outer' from a loop or escaping closure
// refuse: never uses it
// refuse: 'move' is not allowed inside defer
// refuse: needs 'move list' because List<int> is move-only
// refuse: needs 'move bag' because main.Bag is move-only
// refuse: cannot move a field or index yet
// refuse: can't erase move-only ownership
// refuse: 'copies' may copy its 'T'
// refuse: 'get' would copy a List<int>, which is move-only
// refuse: 'get_self' may copy its 'self', and main.Leaf is move-only
import std.io

interface Shape {}
unique class Only implements Shape {}
class Heir extends Only {}
struct Bag { items: List<int> }
enum Slot<T> { empty, full(value: T) }

fn consume(move list: List<int>) {}
fn copies<T>(value: T) {}
fn conjures<T>() -> Option<T> { return none }

fn states(flag: bool) {
    let gone: List<int> = []
    consume(move gone)
    gone.len() // E0800
    consume(move gone) // E0800
    var partly: List<int> = []
    if flag { consume(move partly) }
    partly.len() // E0800
    partly = []
    if flag { consume(move partly) } else { consume(move partly) }
    partly.len() // E0800
    let n: int = 1
    let m: int = move n
    io.println(n) // E0800
}

fn borrowed(lent: List<int>, rows: List<List<int>>, held: Option<List<int>>) {
    consume(move lent) // E0801
    for row: List<int> in rows { consume(move row) } // E0801
    match held {
        some(list) => consume(move list) // E0801
        none => {}
    }
    let seen: List<int> = []
    let peek: fn() = fn() { seen.len() }
    consume(move seen) // E0801
    let outer: List<int> = []
    for outer.len() > 0 { consume(move outer) } // E0801
    let steal: fn() = fn() { consume(move outer) } // E0801
    let idle: List<int> = []
    let ignores: fn() = fn() move(idle) {} // E0801
    idle.len() // E0800
    let last: List<int> = []
    defer consume(move last) // E0801
    let needed: List<int> = []
    defer needed.len()
    consume(move needed) // E0801
}

fn owning(list: List<int>, bag: Bag, rows: List<List<int>>, heir: Heir) -> List<int> {
    let a: List<int> = list // E0801
    let b: Bag = bag // E0801
    let c: Heir = heir // E0801
    consume(list) // E0801
    rows.push(list) // E0801
    rows[0] = list // E0801
    let d: List<List<int>> = [list] // E0801
    let e: Option<List<int>> = some(list) // E0801
    e.expect("it is there") // E0801
    let f: Slot<Bytes> = Slot.empty
    let g: Slot<Bytes> = f // E0801
    let h: List<int> = bag.items // E0801
    let i: List<int> = rows[0] // E0801
    consume(move bag.items) // E0801
    let j: Shape = new Only() // E0801
    copies(list) // E0801
    let k: Option<Bytes> = conjures() // E0801
    return if true { list } else { [] } // E0801
}

fn elements(rows: List<List<int>>, named: Map<string, Bytes>, boxed: Box<Bytes>) {
    rows.get(0) // E0801
    rows.clone() // E0801
    named["a"].len() // E0801
    named.values() // E0801
    boxed.get() // E0801
}

unique class Builder { fn touch() -> Self { return self } }
unique class SubBuilder extends Builder {
    fn get_base() -> Builder { return super.touch() } // E0801
    fn touch_base() -> Self { return super.touch() }
}

fn chain_receivers(flag: bool, builder: Builder, move owned: Builder) {
    let a: Builder = (if flag { builder } else { new Builder() }).touch() // E0801
    let b: Builder = (match flag { true => new Builder(), false => builder }).touch() // E0801
    let c: Builder = (if flag { move owned } else { new Builder() }).touch().touch()
}

interface Node {
    fn get_self() -> Node { return self }
    fn get_self_indirectly() -> Node { return self.touch().get_self() }
    fn register(nodes: List<Node>) { nodes.push(self.touch()) }
    fn touch() -> Self { return self }
}
class Parent { fn get_parent() -> Parent { return self } }
class Registered { fn init(all: List<Registered>) { all.push(self) } }
unique class Leaf extends Parent implements Node {}
unique class RegisteredLeaf extends Registered {}
class CopyableLeaf extends Parent implements Node {}
fn get_node<T implements Node>(move node: T) -> Node { return node.get_self() }

fn call_inherited_methods(leaf: Leaf, copyable: CopyableLeaf) {
    leaf.get_self() // E0801
    leaf.get_self_indirectly() // E0801
    leaf.register([]) // E0801
    leaf.get_parent() // E0801
    new RegisteredLeaf([]) // E0801
    get_node(new Leaf()) // E0801
    leaf.touch()
    copyable.get_self()
    get_node(copyable)
}
