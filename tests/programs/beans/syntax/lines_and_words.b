// Where statements end, and the words that are special only in position.
// out: 15
// out: PADDED
// out: 6
// out: 3
package main

import std.io

/* outer /* inner */ still outer */
struct Words {
    weak: int, unique: int; send: int
    package: int
}

fn priv(abstract: int, singleton: int,) -> int { return abstract + singleton }

fn main() {
    let words: Words = Words {
        weak: 1,
        unique: 2,
        send: 3,
        package: 4,
    }
    let partial: int = priv(
        words.weak,
        words.unique,
    ) +
        words.send * words.package
    io.println(partial)
    let text: string = " padded "
        .trim()
        .to_upper()
    if text == "" { io.println("empty") }
    else { io.println(text); io.println(text.len()) }
    let grid: List<List<int>> = [[1], [2, 3]]
    if (Words { weak: 1, unique: 2, send: 3, package: 4 }) == words { io.println(grid[1][1]) }
}
