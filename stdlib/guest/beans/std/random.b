pub fn bytes(count: int) -> Result<Bytes> {
    if count < 0 { return err("negative count {count} of random bytes", "invalid") }
    let drawn: Bytes = new Bytes(count)
    native.bytes_randomise(drawn.data)
    return outcome(move drawn)
}

pub fn u64() -> Result<int> { return outcome(native.random_word()) }

pub fn below(bound: int) -> Result<int> {
    if bound <= 0 { return err("the bound {bound} is not positive", "invalid") }
    for {
        let drawn: int = u64()? & 0x7fff_ffff_ffff_ffff
        let value: int = drawn % bound
        // The last run of `bound` numbers is cut short, and would favour the small ones.
        if drawn - value + (bound - 1) >= 0 { return ok(value) }
    }
}

fn outcome<T>(move value: T) -> Result<T> {
    if native.failed() { return err("no random bytes: {native.failure_text()}", "io") }
    return ok(move value)
}
