// Counts the words of some files on four threads, and lists the commonest.
// Usage: hotframe run examples/word_count.b FILE...
import std.fs
import std.io
import std.os
import std.thread

fn count_words(text: string) -> Map<string, int> {
    let counts: Map<string, int> = {}
    // `lines` leaves out a byte order mark.
    for line: string in text.lines() {
        for word: string in line.fold_case().split_whitespace() {
            counts[word] = counts.get(word).or(0) + 1
        }
    }
    return move counts
}

// Takes paths until there are no more. False if a file could not be read.
fn work(paths: Channel<string>, totals: Mutex<Map<string, int>>) -> bool {
    var is_complete: bool = true
    for {
        let next: Option<string> = paths.receive()
        if next.is_none() { return is_complete }
        match fs.read(next.expect("a path")) {
            ok(text) => {
                let counts: Map<string, int> = count_words(text)
                totals.with_lock(fn(all: Map<string, int>) {
                    for word: string, count: int in counts { all[word] = all.get(word).or(0) + count }
                })
            }
            err(failure) => {
                io.eprintln(failure.msg)
                is_complete = false
            }
        }
    }
}

fn report(totals: Map<string, int>) {
    let words: List<string> = totals.keys()
    words.sort()
    words.sort_by_key(fn(word: string) -> int { return -totals[word] })
    for rank: int in 0..10 {
        if rank < words.len() { io.println("{totals[words[rank]]:7} {words[rank]}") }
    }
}

fn main() {
    let paths: Channel<string> = new Channel(16)
    let totals: Mutex<Map<string, int>> = new Mutex({})
    let workers: List<Thread<bool>> = []
    for i: int in 0..4 { workers.push(thread.spawn(fn() -> bool { return work(paths, totals) })) }
    for path: string in os.args() { paths.send(path) }
    paths.close()

    var is_complete: bool = true
    for worker: Thread<bool> in workers { is_complete = worker.join() && is_complete }
    totals.with_lock(report)
    if !is_complete { os.exit(1) }
}
