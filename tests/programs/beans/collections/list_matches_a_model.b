// Random changes at every index, checked against a string that holds one letter for each item.
import std.io

fn main() {
    let list: List<string> = []
    var model: string = ""
    var seed: int = 7
    for step: int in 0..4000 {
        seed = (seed * 1103515245 + 12345) & 0x7fffffff
        let letter: string = "abcdefghijklmnopqrstuvwxyz".slice(step % 26, step % 26 + 1)
        let length: int = model.len()
        let index: int = if step % 3 == 0 { 0 } else { (seed >> 16) % (length + 1) }
        let after: string = model.last(length - index - 1)
        match if index == length { 0 } else { (seed >> 8) % 8 } {
            0 | 1 => {
                list.insert(index, letter)
                model = model.first(index) + letter + model.last(length - index)
            }
            2 => {
                list.push(letter)
                model = model + letter
            }
            3 | 4 => {
                if list.remove(index) != model.slice(index, index + 1) { panic("removed another item") }
                model = model.first(index) + after
            }
            5 => {
                list.pop()
                model = model.first(length - 1)
            }
            6 => {
                list[index] = letter
                model = model.first(index) + letter + after
            }
            _ => {
                list.reserve(length + index)
                list.reverse()
                if list.first() != some(model.last(1)) { panic("reversed wrongly") }
                list.reverse()
            }
        }
        if list.join("") != model || list.clone() != model.chars() { panic("step {step} differs") }
    }
    io.println("equal")
}
// out: equal
