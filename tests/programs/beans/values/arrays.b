// An array is copied by value, wherever it is held.
// out: index 1
// out: 9 7 1 2 3 false true
// out: 100 9
// out: 9,7,3,-1
// out: 44 0 4 3 3
// out: 0 2 2 false
// out: 1 50 7 2
// out: 1 0
// out: -1 0
// out: some(b)
import std.io

struct Board { cells: [int; 3], turn: int = 0 }

class Holder {
    row: [int; 2] = [1, 2]
    static shared: [int; 2] = [0, 0]

    fn stash(row: [int; 2]) -> int {
        self.row[0] = 50
        return row[0]
    }
}

fn changed(row: [int; 3]) -> [int; 3] {
    var copy: [int; 3] = row
    copy[0] = 100
    return copy
}

fn zero(inout row: [int; 3]) { row[2] = 0 }

fn loud(n: int) -> int {
    io.println("index {n}")
    return n
}

fn main() {
    var a: [int; 3] = [1, 2, 3]
    let b: [int; 3] = a
    a[0] = 9
    a[loud(1)] += 5
    io.println("{a[0]} {a[1]} {b[0]} {b[1]} {a.len()} {a == b} {b == [1, 2, 3]}")
    io.println("{changed(a)[0]} {a[0]}")
    for x: int in a {
        a[2] = -1
        io.print("{x},")
    }
    io.println(a[2])
    var grid: [[u8; 2]; 2] = [[1, 2], [3, 4]]
    let before: [[u8; 2]; 2] = grid
    let row: [u8; 2] = grid[1]
    grid[1][0] *= 100
    grid[0] = grid[1]
    grid[0][1] = 0
    io.println("{grid[0][0]} {grid[0][1]} {grid[1][1]} {before[1][0]} {row[0]}")
    var board: Board = Board { cells: b }
    let saved: List<Board> = [board]
    board.cells[1] = 0
    io.println("{board.cells[1]} {saved[0].cells[1]} {b[1]} {board == saved[0]}")
    let holder: Holder = new Holder()
    let old: [int; 2] = holder.row
    holder.row[1] = 7
    io.println("{holder.stash(holder.row)} {holder.row[0]} {holder.row[1]} {old[1]}")
    let start: [int; 2] = Holder.shared
    Holder.shared[0] += 1
    io.println("{Holder.shared[0]} {start[0]}")
    let peek: fn() -> [int; 3] = fn() -> [int; 3] { return a }
    let seen: [int; 3] = peek()
    zero(inout a)
    io.println("{seen[2]} {peek()[2]}")
    let names: Map<[int; 3], string> = {b: "b"}
    io.println(names.get([1, 2, 3]))
}
