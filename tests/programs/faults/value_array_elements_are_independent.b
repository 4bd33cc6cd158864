// Each thread writes only its own elements, while it also copies the whole arrays. No write is lost,
// and a copy never changes.
// out: 0 0
// out: 10000 10000
// out: 10000 10000
// out: 10000 10000
// out: label 9999, label 9999
import std.io
import std.thread

struct Entry { label: string }

class Stats {
    static counts: [int; 2] = [0, 0]
    static grid: [[int; 2]; 2] = [[0, 0], [0, 0]]
    static entries: [Entry; 2] = [Entry { label: "" }, Entry { label: "" }]
    static current: Stats = new Stats()
    totals: [int; 2] = [0, 0]
}

fn count_changed_copies(id: int) -> int {
    var changed_count: int = 0
    for i: int in 0..10000 {
        Stats.counts[id] += 1
        let copy: [[int; 2]; 2] = Stats.grid
        Stats.grid[1][id] += 1
        if copy[1][id] != i { changed_count += 1 }
        Stats.current.totals[id] = i + 1
        Stats.entries[id] = Entry { label: "label {i}" }
    }
    return changed_count
}

fn main() {
    let worker: Thread<int> = thread.spawn(fn() -> int { return count_changed_copies(1) })
    io.println("{count_changed_copies(0)} {worker.join()}")
    io.println("{Stats.counts[0]} {Stats.counts[1]}")
    io.println("{Stats.grid[1][0]} {Stats.grid[1][1]}")
    io.println("{Stats.current.totals[0]} {Stats.current.totals[1]}")
    io.println("{Stats.entries[0].label}, {Stats.entries[1].label}")
}
