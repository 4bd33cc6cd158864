// exit: 3
// err: runtime panic at 5:13: list slice 2..1 out of range (len 2)
fn main() {
    let xs: List<int> = [1, 2]
    xs.slice(2, 1)
}
