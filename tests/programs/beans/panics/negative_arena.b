// exit: 3
// err: runtime panic at 4:29: negative arena capacity -4
fn main() {
    let arena: Arena<int> = new Arena(-4)
}
