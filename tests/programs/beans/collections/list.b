// out: [7, 4, 1, 2, 9, 8] 6 false true 7
// out: 4 some(8) [7, 1, 2, 9]
// out: some(7) some(9) some(2) none none some(1) some(9)
// out: none none none none none
// out: true false some(3) none 7+1+2+9
// out: [9, 2, 1, 7] [7, 1, 2, 9] [2, 1] [] false
// out: [1, 2, 7, 9] true
// out: []
// out: [Fig, apple, pear]
// out: cfiloruxbehknqtwzadgjmpsvy 26
// out: adgjmpsvybehknqtwzcfilorux
// out: [[1], [2]] [1] [[2]]
import std.io

struct Entry {
    rank: int
    name: string
}

fn names(entries: List<Entry>) -> string {
    var text: string = ""
    for entry: Entry in entries { text = "{text}{entry.name}" }
    return text
}

fn main() {
    let xs: List<int> = [3, 1, 2]
    let empty: List<int> = []
    xs.push(9)
    xs.insert(0, 7)
    xs.insert(5, 8)
    xs[1] = 4
    io.println("{xs} {xs.len()} {xs.is_empty()} {empty.is_empty()} {xs[0]}")
    io.println("{xs.remove(1)} {xs.pop()} {xs}")
    io.println("{xs.first()} {xs.last()} {xs.get(2)} {xs.get(4)} {xs.get(-1)} {xs.min()} {xs.max()}")
    io.println("{empty.first()} {empty.last()} {empty.pop()} {empty.min()} {empty.max()}")
    io.println("{xs.contains(2)} {xs.contains(5)} {xs.index_of(9)} {xs.index_of(5)} {xs.join("+")}")
    let copy: List<int> = xs.clone()
    xs.reverse()
    xs.reserve(100)
    io.println("{xs} {copy} {xs.slice(1, 3)} {xs.slice(4, 4)} {xs == copy}")
    xs.sort()
    copy.sort_by(fn(a: int, b: int) -> bool { return a < b })
    io.println("{xs} {xs == copy}")
    xs.clear()
    io.println(xs)

    let words: List<string> = ["pear", "Fig", "apple"]
    words.sort()
    io.println(words)

    let entries: List<Entry> = []
    for name: string in "abcdefghijklmnopqrstuvwxyz".chars() { entries.push(Entry { rank: entries.len() % 3, name: name }) }
    var calls: int = 0
    entries.sort_by_key(fn(entry: Entry) -> int {
        calls += 1
        return -entry.rank
    })
    io.println("{names(entries)} {calls}")
    entries.sort_by(fn(a: Entry, b: Entry) -> bool { return a.rank < b.rank })
    io.println(names(entries))

    let rows: List<List<int>> = [[1], []]
    rows[1].push(2)
    io.println("{rows} {rows.remove(0)} {rows}")
}
