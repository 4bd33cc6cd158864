// exit: 3
// err: runtime panic at 5:12: byte slice 0..5 out of range (len 4)
fn main() {
    let b: Bytes = new Bytes(4)
    b.slice(0, 5)
}
