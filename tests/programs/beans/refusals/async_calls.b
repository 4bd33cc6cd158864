// refuse: 'tick' is async and can only be called from an async function
// refuse: async call must be awaited or started with 'async let'
// refuse: 'tick' is async and cannot be stored as a function value
// refuse: await needs a call to an async function
// refuse: await needs a direct call to an async function
// refuse: 'async let' needs a call to an async function
// refuse: 'async let' needs a direct call to an async function
// refuse: 'async let' needs a call to an async function as its initializer
// refuse: async let binding 'read' must be awaited
// refuse: async let binding 'twice' was already awaited
// refuse: value 'partly' may have been moved
// refuse: can't move outer value 'outer' from a loop or escaping closure
// refuse: await cannot be used inside a closure
// refuse: await is not allowed inside defer
// refuse: await is not allowed inside string interpolation
// refuse: await cannot suspend while a loop or match borrows a move-only value
// refuse: direct map iteration is not supported in async functions yet
import std.io

async fn tick(n: int = 0) -> int { return n }
fn plain() -> int { return 0 }
fn eager() -> int { return tick() } // E0810

async fn calls() {
    tick() // E0810
    await tick(tick()) // E0810
    await tick().abs() // E0810 E0811
    let f: fn(int) -> int = tick // E0810
    await plain() // E0811
    await 3 // E0811
    async let a: int = plain() // E0811
    async let b: int = 1 + 2 // E0811
    async let c: int // E0811
    async let d: string = tick() // E0300
}

async fn bindings(flag: bool) {
    async let read: int = tick()
    io.println(read) // E0811
    read = 2 // E0811
    async let twice: int = tick()
    await twice
    await twice // E0800
    io.println(twice) // E0800
    async let partly: int = tick()
    if flag { await partly }
    await partly // E0811 E0800
    async let outer: int = tick()
    for flag { await outer } // E0801
}

async fn places(rows: List<List<int>>, held: Option<Bytes>, ages: Map<string, int>) {
    let f: fn() -> int = fn() -> int { return await tick() } // E0811
    let g: fn() -> int = fn() -> int { return tick() } // E0810
    defer await tick() // E0811
    io.println("{await tick()}") // E0811
    for row: List<int> in rows { await tick() } // E0811
    match held {
        some(bytes) => await tick() // E0811
        none => await tick()
    }
    for name: string, age: int in ages {} // E0811
}
