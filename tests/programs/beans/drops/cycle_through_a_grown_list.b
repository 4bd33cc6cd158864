// Growing moves a list's items to an array that no store has been made into.
import std.io

class Node { links: List<Node> = [] }

fn tie() -> int {
    let node: Node = new Node()
    node.links.push(node)
    node.links.reserve(100)
    return node.links[0].links.len()
}

fn main() {
    var links: int = 0
    for _: int in 0..3000 { links += tie() }
    io.println(links)
}
// out: 3000
