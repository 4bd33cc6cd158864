// exit: 3
// err: runtime panic at 4:20: negative size -1
fn main() {
    let b: Bytes = new Bytes(-1)
}
