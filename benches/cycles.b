// Makes ever more garbage cycles, and prints the most memory that the process has held.
// Usage: hotframe run benches/cycles.b
import std.fs
import std.io
import std.time

class Node {
    peers: List<Node> = []
}

fn peak_memory() -> string {
    for line: string in fs.read("/proc/self/status").or("").lines() {
        if line.starts_with("VmHWM:") { return line.replace("VmHWM:", "").trim() }
    }
    return "unknown"
}

fn main() {
    io.println("    cycles  per cycle  peak memory")
    for cycles: int in [100_000, 1_000_000, 10_000_000, 30_000_000] {
        let start: int = time.monotonic_nanos()
        for i: int in 0..cycles {
            let left: Node = new Node()
            let right: Node = new Node()
            left.peers.push(right)
            right.peers.push(left)
        }
        io.println("{cycles:10} {(time.monotonic_nanos() - start) / cycles:7} ns {peak_memory():12}")
    }
}
