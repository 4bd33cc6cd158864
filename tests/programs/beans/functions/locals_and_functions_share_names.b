// A local that cannot be called hides no function.
// out: 3 1 ok(2) err(e)
import std.io

fn total(n: int) -> int { return n + 1 }
fn byte(n: int) -> byte { return n as byte }

fn relay(result: Result<int, string>) -> Result<int, string> {
    return match result { ok(ok) => ok(ok + 1), err(err) => err(err) }
}

fn main() {
    let total: int = total(1)
    io.println("{total(total)} {byte(257)} {relay(ok(1))} {relay(err("e"))}")
}
