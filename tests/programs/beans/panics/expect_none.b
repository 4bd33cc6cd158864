// exit: 3
// err: runtime panic at 5:20: needed one
fn main() {
    let none_yet: Option<int> = none
    none_yet.expect("needed one")
}
