// out: dropped 1000000
import std.io

class Node {
    static dropped: int = 0
    next: Option<Node>
    fn init(next: Option<Node>) { self.next = next }
    fn deinit() { Node.dropped += 1 }
}

fn main() {
    var head: Option<Node> = none
    for turn: int in 0..1000000 { head = some(new Node(head)) }
    head = none
    io.println("dropped {Node.dropped}")
}
