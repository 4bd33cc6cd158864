package shed

pub fn open() -> string { return latch() }
fn latch() -> string { return "open" }

pub class Locked {
    code: int = 0
    fn init() {}
}
