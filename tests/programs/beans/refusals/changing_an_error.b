// An `Error` may be shared between threads, so it never changes.
// refuse: an 'Error' cannot be changed
fn main() {
    let failed: Result<int> = err("first", "io")
    match failed {
        ok(_) => {}
        err(error) => {
            error.msg = "second" // E0400
            error.kind += "!" // E0400
        }
    }
}
