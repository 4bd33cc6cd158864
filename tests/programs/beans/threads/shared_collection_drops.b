// A shared collection is unlocked before it drops a value, so a `deinit` may use it.
import std.io
import std.thread

class Global {
    static list: List<Probe> = []
    static map: Map<int, Probe> = {}
}

class Probe {
    fn deinit() { io.println("{Global.list.clone().len()} {Global.map.keys().len()}") }
}

fn main() {
    thread.spawn(fn() -> int { return Global.list.len() + Global.map.len() }).join()
    for i: int in 0..2 { Global.list.push(new Probe()) }
    Global.list[0] = new Probe()
    Global.list.remove(0)
    Global.list.clear()
    for key: int in [0, 1, 0] { Global.map[key] = new Probe() }
    Global.map.insert(1, new Probe())
    Global.map.remove(0)
    Global.map.clear()
}
// out: 2 0
// out: 1 0
// out: 0 0
// out: 0 2
// out: 0 2
// out: 0 1
// out: 0 0
