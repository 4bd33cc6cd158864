// What the move checker accepts, and when each moved value dies.
// out: spend a
// out: a dies
// out: look b
// out: b dies
// out: spend maybe
// out: maybe dies
// out: look maybe
// out: maybe dies
// out: spend turn 0
// out: turn 0 dies
// out: end 0
// out: end 1
// out: turn 1 dies
// out: look c
// out: c dies
// out: [[5], [1]] copyable
import std.io

unique class Token {
    name: string
    fn init(name: string) { self.name = name }
    fn deinit() { io.println("{self.name} dies") }
}

struct Wallet { token: Token }

fn spend(move token: Token) { io.println("spend {token.name}") }
fn look(token: Token) { io.println("look {token.name}") }
fn fill(list: List<int>) { list.push(1) }

fn maybe(spends: bool) {
    let token: Token = new Token("maybe")
    if spends {
        spend(move token)
        return
    }
    look(token)
}

fn main() {
    var token: Token = new Token("a")
    spend(move token)
    token = new Token("b")
    look(move token)
    maybe(true)
    maybe(false)
    for i: int in 0..2 {
        let each: Token = new Token("turn {i}")
        if i == 0 { spend(move each) }
        io.println("end {i}")
    }
    token = new Token("c")
    let wallet: Wallet = Wallet { token: move token }
    let held: Option<Wallet> = some(move wallet)
    match held {
        some(inner) => look(inner.token)
        none => {}
    }
    (move held).expect("held")
    let rows: List<List<int>> = [[], []]
    rows[0].push(5)
    fill(rows[1])
    let text: string = "copyable"
    let other: string = move text
    io.println("{rows} {other}")
}
