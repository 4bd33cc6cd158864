// exit: 3
// err: runtime panic at 5:14: u32 read at 1 out of range (len 4)
fn main() {
    let b: Bytes = new Bytes(4)
    b.get_u32(1)
}
