// Binary trees of `async let` children. Usage: children.b DEPTH ROUNDS
import std.io
import std.os

async fn fork(depth: int, label: int) -> int {
    if depth == 0 { return label }
    async let left: int = fork(depth - 1, label * 2)
    async let right: int = fork(depth - 1, label * 2 + 1)
    return (await left * 2 + await right) & 0xfffff
}

async fn main() {
    let depth: int = os.args()[0].to_int().expect("DEPTH")
    let rounds: int = os.args()[1].to_int().expect("ROUNDS")
    var total: int = 0
    for round: int in 0..rounds {
        total += await fork(depth, round)
    }
    io.println(total)
}
