// out: root
// out: nobody
// out: root dies, and its child sees some(nobody)
// out: true
// out: leaf dies, and its child sees none
import std.io

class Node {
    name: string
    weak parent: Option<Node> = none
    child: Option<Node> = none

    fn init(name: string) { self.name = name }
    fn up() -> string { return match self.parent { some(node) => node.name, none => "nobody" } }

    fn deinit() {
        io.println("{self.name} dies, and its child sees {self.child.map(fn(it: Node) -> string { return it.up() })}")
    }
}

fn main() {
    let leaf: Node = new Node("leaf")
    if true {
        let root: Node = new Node("root")
        root.child = some(leaf)
        leaf.parent = some(root)
        io.println(leaf.up())
        leaf.parent = none
        io.println(leaf.up())
        leaf.parent = some(root)
    }
    io.println(leaf.parent.is_none())
}
