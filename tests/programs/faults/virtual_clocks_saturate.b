// The clocks stop at the largest `int`, and later sleeps still end.
// flags: --virtual-time
import std.io
import std.time

fn main() {
    for i: int in 0..10 {
        time.sleep_nanos(9223372036854775807)
        time.sleep_millis(9223372036854775807)
    }
    time.sleep_millis(1)
    io.println("{time.monotonic_nanos()} {time.wall_nanos()}")
}
// out: 9223372036854775807 9223372036854775807
