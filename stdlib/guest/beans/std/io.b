pub fn print<T>(value: T) { native.print(native.text(value), "") }
pub fn println<T>(value: T) { native.print(native.text(value), "\n") }
pub fn eprint<T>(value: T) { native.eprint(native.text(value), "") }
pub fn eprintln<T>(value: T) { native.eprint(native.text(value), "\n") }

pub fn read_line() -> Option<string> {
    let line: string = native.input_line()
    return if has_failed() { none } else { some(line) }
}

pub fn read_all() -> string {
    let rest: string = native.input_rest()
    return if has_failed() { "" } else { rest }
}

// Any failure but the end of the input is a panic.
fn has_failed() -> bool {
    if !native.failed() { return false }
    if !native.was_not_found() { native.panic("cannot read standard input: {native.failure_text()}") }
    return true
}
