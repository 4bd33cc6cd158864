// out: 3 5 some(9) none true
// out: false true 31 true false
// out: 0 [ann, bob, dee] some(31)
// out: [z, m, a] [10, 3, 20]
// out: z 10
// out: m 3
// out: a 22
// out: 10 2999
import std.io

struct Cell {
    x: int
    y: int
}

fn main() {
    let ages: Map<string, int> = {"ann": 31, "bob": 4}
    ages["cy"] = 9
    ages.set("bob", 5)
    io.println("{ages.len()} {ages["bob"]} {ages.get("cy")} {ages.get("dee")} {ages.contains_key("ann")}")
    io.println("{ages.insert("ann", 1)} {ages.insert("dee", 1)} {ages["ann"]} {ages.remove("cy")} {ages.remove("cy")}")
    let copy: Map<string, int> = ages.clone()
    ages.clear()
    ages.reserve(1000)
    let keys: List<string> = copy.keys()
    keys.sort()
    io.println("{ages.len()} {keys} {copy.values().max()}")

    let order: OrderedMap<string, int> = {"z": 1, "a": 2, "m": 3}
    order["z"] = 10
    order.remove("a")
    order["a"] = 20
    io.println("{order.keys()} {order.clone().values()}")
    for key: string, value: int in order {
        order["a"] = order["a"] + 1
        order.insert("z", 0)
        order.remove("absent")
        io.println("{key} {value}")
    }

    let grid: Map<Cell, int> = {}
    for i: int in 0..3000 { grid[Cell { x: i % 50, y: i / 50 }] = i }
    for i: int in 0..2990 { grid.remove(Cell { x: i % 50, y: i / 50 }) }
    io.println("{grid.len()} {grid[Cell { x: 49, y: 59 }]}")
}
