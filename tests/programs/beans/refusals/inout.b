// refuse: a closure cannot capture the inout parameter 'a'
// refuse: needs 'inout v'
// refuse: is passed twice in one call
// refuse: only the direct fields of a 'var' local struct can be assigned
// refuse: a list or map index has no compound assignment
struct Point {
    x: int
    fn peek() { self.x = 1 } // E0400
    inout fn bump() { self.x += 1 }
}

struct Line { from: Point }
class Owner { n: int = 0 }

fn add(inout a: int, inout b: int) {
    let f: fn() = fn() { a += 1 } // E0802
}

fn plain(n: int) { n = 1 } // E0400

fn main() {
    var v: int = 0
    var w: int = 0
    let fixed: int = 0
    add(v, inout w) // E0802
    add(inout v, inout v) // E0802
    add(inout fixed, inout w) // E0400
    add(inout new Owner().n, inout w) // E0802
    plain(inout v) // E0802
    let f: fn(int, int) = add // E0203
    let g: fn(int) = fn(inout n: int) {} // E0208
    let point: Point = Point { x: 1 }
    point.x = 2 // E0400
    point.bump() // E0400
    var line: Line = Line { from: point }
    line.from.x = 2 // E0400
    let row: [int; 1] = [1]
    row[0] = 2 // E0400
    let list: List<int> = [1]
    list[0] += 1 // E0400
}
