// exit: 3
// err: runtime panic at 5:14: insert at 3 out of range (len 2)
fn main() {
    let xs: List<int> = [1, 2]
    xs.insert(3, 0)
}
