// exit: 3
// err: runtime panic at 4:18: byte index 3 out of range (len 3)
fn main() {
    "abc".byte_at(3)
}
