// refuse: 'falls' must return int
// refuse: 'panics' must return string
// refuse: this closure must return int
// refuse: 'defer' belongs at the top level
// refuse: '?' is not allowed inside defer
// refuse: '?' needs a function that returns Option
// refuse: main must be 'fn main()'
fn falls(flag: bool) -> int { // E0402
    if flag { return 1 }
}

fn panics() -> string { panic("no") } // E0402
fn conditional() -> int { for true { return 1 } } // E0402
fn breaks() -> int { for { break } } // E0402

fn closure() {
    let f: fn() -> int = fn() -> int {} // E0402
}

fn defers(text: string) -> Result<int> {
    if true { defer closure() } // E0403
    defer text.to_int()? // E0403
    text.find("x")? // E0300
    return ok(text?) // E0303
}

fn defaults(a: int = 1, b: int) {} // E0208
fn computed(a: int = 1 + 1) {} // E0307
fn owning(move a: int = 1) {} // E0208
fn main(count: int) {} // E0207
