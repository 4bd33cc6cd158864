// exit: 3
// err: runtime panic at 5:5: map changed during iteration
fn main() {
    let m: Map<string, int> = {"a": 1}
    for key: string, value: int in m { m.reserve(1) }
}
