// err: runtime panic at 5:11: divide by zero
// exit: 3
fn main() {
    var count: u8 = 4
    count /= count - 4
}
