// A field may get its first value late. Only reading it before that is an error.
// err: runtime panic at 22:27: field 'count' is read before it is assigned
// exit: 3
// out: 7
// out: long ends
import std.io

class Late {
    count: int
    row: [int; 1]
    name: string

    fn init(name: string) {
        if name.len() > 2 { self.count = name.len() }
        self.name = name
    }

    fn deinit() { io.println("{self.name} ends") }

    // The right side comes first.
    fn bump() {
        self.count = self.count + 1
    }
}

fn main() {
    var late: Late = new Late("long")
    late.bump()
    late.count += 1
    late.row = [1]
    late.row[0] += late.count
    io.println(late.row[0])
    late = new Late("no")
    late.bump()
}
