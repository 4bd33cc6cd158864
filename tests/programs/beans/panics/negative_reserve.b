// exit: 3
// err: runtime panic at 5:15: negative reserve capacity -3
fn main() {
    let xs: List<int> = [1, 2]
    xs.reserve(-3)
}
