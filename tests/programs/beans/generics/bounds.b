// out: 3 b true 0.5 true
// out: 2
// out: [200] none 2.5
// out: some(ADA) some(3) none pile
// out: right(r) 2
import std.io

class Pile<T> {
    items: List<T> = []
    static fn of(item: T) -> Pile<T> {
        let pile: Pile<T> = new()
        pile.add(item)
        return pile
    }
    static fn kind() -> string { return "pile" }
    fn add(item: T) { self.items.push(item) }
    fn top() -> Option<T> { return self.items.last() }
}

class Names extends Pile<string> {
    override fn add(item: string) { super.add(item.to_upper()) }
}

enum Either<L, R> {
    left(value: L)
    right(value: R)
}

enum Chain<T> {
    end
    link(head: T, tail: Chain<T>)

    fn len() -> int { return match self { end => 0, link(_, tail) => tail.len() + 1 } }
}

fn top<T implements Order & Clone>(xs: List<T>) -> T {
    var best: T = xs[0]
    for x: T in xs {
        if x >= best { best = x }
    }
    return best
}

fn tally<K implements Eq & Hash>(keys: List<K>) -> Map<K, int> {
    let counts: Map<K, int> = {}
    for key: K in keys { counts[key] = counts.get(key).or(0) + 1 }
    return move counts
}

fn same<T implements Order>(a: T, b: T) -> bool { return a == b }
fn keep<T>(move value: T) -> T { return move value }
fn nothing<T>() -> Option<T> { return none }
fn either<T>(first: Option<T>, fallback: T) -> T { return first.or(fallback) }

fn main() {
    io.println("{top([1, 3, 2])} {top(["b", "ab"])} {top([false, true])} {top([0.5])} {same(1, 1)}")
    io.println(tally([some(1), none, some(1)])[some(1)])
    let list: List<u8> = keep([200])
    let empty: Option<string> = nothing()
    io.println("{keep(move list)} {empty} {either(none, 2.5)}")
    let names: Pile<string> = new Names()
    names.add("ada")
    io.println("{names.top()} {Pile.of(3).top()} {new Pile<bool>().top()} {Pile.kind()}")
    let side: Either<int, string> = Either.right("r")
    io.println("{side} {Chain.link(1, Chain.link(2, Chain.end)).len()}")
}
