// flags: --virtual-time
// err: to the side 5
// out: 1[true]
// out: [] true none none []
// out: 3600002 3600
// out: true
// out: [0, 1, 2] true true
// out: invalid ok invalid
import std.io
import std.os
import std.random
import std.time

fn kind<T>(move outcome: Result<T>) -> string { return match outcome { ok(_) => "ok", err(e) => e.kind } }

fn main() {
    io.print(1)
    io.println([true])
    io.eprint("to the side ")
    io.eprintln(5)
    io.println("{os.args()} {os.env("PATH").is_some()} {os.env("NO SUCH VARIABLE")} {io.read_line()} [{io.read_all()}]")

    let start: int = time.monotonic_millis()
    let wall: int = time.wall_millis()
    time.sleep_millis(3600000)
    time.sleep_nanos(2000000)
    time.sleep_millis(-5)
    io.println("{time.monotonic_millis() - start} {(time.wall_millis() - wall) / 1000}")
    io.println(time.wall_nanos() > time.monotonic_nanos())

    let seen: Map<int, bool> = {}
    for i: int in 0..500 { seen[random.below(3).expect("below")] = true }
    let drawn: List<int> = seen.keys()
    drawn.sort()
    io.println("{drawn} {random.u64().or(0) != random.u64().or(0)} {random.bytes(32).expect("bytes") != new Bytes(32)}")
    io.println("{kind(random.bytes(-1))} {kind(random.bytes(0))} {kind(random.below(0))}")
}
