// A hash map with integer keys: inserts, looks up and removes. Usage: maps.b OPERATIONS KEYS
import std.io
import std.os

fn main() {
    let operations: int = os.args()[0].to_int().expect("OPERATIONS")
    let keys: int = os.args()[1].to_int().expect("KEYS")
    let stock: Map<int, int> = {}
    var seed: int = 1
    var found: int = 0
    for i: int in 0..operations {
        seed = (seed * 1103515245 + 12345) & 0x7fffffff
        let key: int = (seed >> 8) % keys * 7
        match i % 4 {
            0 => { stock[key] = i & 1023 }
            1 => { stock.remove(key) }
            _ => { found += stock.get(key).or(0) }
        }
    }
    var held: int = 0
    for key: int, amount: int in stock {
        held += key + amount
    }
    io.println("{stock.len()} {found} {held}")
}
