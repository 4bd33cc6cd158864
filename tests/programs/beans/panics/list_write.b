// exit: 3
// err: runtime panic at 5:7: list index -1 out of range (len 2)
fn main() {
    let xs: List<int> = [1, 2]
    xs[-1] = 0
}
