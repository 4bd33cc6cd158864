// A subclass may reuse the names that another package, or `priv`, hides from it.
// out: 2 tick brass
// out: 2 tock brass
// out: 7 8
package main

import std.io
import namesakes.clock

class Watch extends clock.FastClock {
    gear: string = "brass"
    priv jewels: int = 7
    fn tick() -> string { return "tick" }
    fn count() -> int { return self.jewels }
}

class LoudWatch extends Watch {
    jewels: int = 8
    override fn tick() -> string { return "tock" }
}

fn main() {
    let watches: List<Watch> = [new Watch(), new LoudWatch()]
    for watch: Watch in watches {
        io.println("{watch.run()} {watch.tick()} {watch.gear}")
    }
    let loud: LoudWatch = new LoudWatch()
    io.println("{loud.count()} {loud.jewels}")
}
