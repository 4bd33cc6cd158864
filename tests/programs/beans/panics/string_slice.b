// exit: 3
// err: runtime panic at 4:16: slice 1..4 out of range (len 3)
fn main() {
    "abc".slice(1, 4)
}
