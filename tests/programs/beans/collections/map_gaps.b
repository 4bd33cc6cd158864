// Each loop crosses the same gaps, behind a pinned entry. Visiting them all takes 10^10 steps.
// out: [0]
import std.io

fn find_oldest(cache: OrderedMap<int, int>) -> int {
    for key: int, value: int in cache {
        if key != 0 { return key }
    }
    return 0
}

fn main() {
    let cache: OrderedMap<int, int> = {}
    for i: int in 0..250000 { cache[i] = i }
    for cache.len() > 1 { cache.remove(find_oldest(cache)) }
    io.println(cache.keys())
}
