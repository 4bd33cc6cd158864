// exit: 3
// err: runtime panic at 5:7: modulo by zero
fn main() {
    var n: int = 7
    n %= "".len()
}
