// exit: 3
// err: runtime panic at 4:24: a number
fn main() {
    "x".to_int().expect("a number")
}
