// exit: 3
// err: runtime panic at 5:13: arena handle 0 out of range (len 0)
fn main() {
    let arena: Arena<int> = new Arena(4)
    arena.at(0)
}
