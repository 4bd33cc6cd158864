// Each loop builds 20 MB from 50,000 pieces. Copying the string for each piece would not end.
// out: or: 20000000
// out: match: 20049999
// out: interpolated field: 20000000
// out: match statement: 20000000
// out: if: 20000000
// out: static: 20000000
import std.io

class Holder {
    static log: Option<string> = none
    text: Option<string> = none
}

fn main() {
    let piece: string = "x".repeat(400)
    var text: Option<string> = none
    for i: int in 0..50000 { text = some(text.or("") + piece) }
    io.println("or: {text.or("").len()}")

    text = none
    for i: int in 0..50000 { text = match text { some(old) => some(old + "," + piece), none => some(piece) } }
    io.println("match: {text.or("").len()}")

    let holder: Holder = new Holder()
    for i: int in 0..50000 { holder.text = some("{holder.text.or("")}{piece}") }
    io.println("interpolated field: {holder.text.or("").len()}")

    holder.text = none
    for i: int in 0..50000 {
        match holder.text {
            some(old) => { holder.text = some(old + piece) }
            none => { holder.text = some(piece) }
        }
    }
    io.println("match statement: {holder.text.or("").len()}")

    var plain: string = ""
    for i: int in 0..100000 { plain = if i % 2 == 0 { plain + piece } else { plain } }
    io.println("if: {plain.len()}")

    for i: int in 0..50000 { Holder.log = some(Holder.log.or("") + piece) }
    io.println("static: {Holder.log.or("").len()}")
}
