// out: 2 1
import std.io

fn settle<T>(outcome: Result<T, string>, fallback: T) -> T { return outcome.or(fallback) }

fn size_with<K implements Eq & Hash>(move seen: Map<K, bool>, key: K) -> int {
    seen[key] = true
    return seen.len()
}

fn main() {
    io.println("{settle(err("lost"), 2)} {size_with({}, "a")}")
}
