// The collector runs no `deinit`, and clears the weak fields that aim into a cycle.
// out: true
// out: true
// out: true
import std.io

class Noisy {
    name: string
    fn init(name: string) { self.name = name }
    fn deinit() { io.println("drop {self.name}") }
}

class Node {
    peers: List<Node> = []
    by_name: Map<string, Node> = {}
    callback: Option<fn() -> int> = none
    owned: Noisy = new Noisy("owned")
    fn deinit() { io.println("deinit") }
}

class Watcher {
    weak target: Option<Node> = none
}

fn tangle(way: int) -> Node {
    let node: Node = new Node()
    match way {
        0 => { node.peers.push(node) }
        1 => { node.by_name["self"] = node }
        _ => { node.callback = some(fn() -> int { return node.peers.len() }) }
    }
    return node
}

fn main() {
    for way: int in 0..3 {
        let watcher: Watcher = new Watcher()
        watcher.target = some(tangle(way))
        var made: int = 0
        for watcher.target.is_some() && made < 1000000 {
            tangle(way)
            made += 1
        }
        io.println(watcher.target.is_none())
    }
}
