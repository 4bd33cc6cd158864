// exit: 3
// err: runtime panic at 5:10: byte index 4 out of range (len 4)
fn main() {
    let b: Bytes = new Bytes(4)
    b.set(4, 0)
}
