// exit: 3
// err: runtime panic at 5:14: i64 write at 0 out of range (len 4)
fn main() {
    let b: Bytes = new Bytes(4)
    b.put_i64(0, 0)
}
