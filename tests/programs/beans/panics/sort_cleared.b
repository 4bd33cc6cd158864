import std.io

fn main() {
    let items: List<int> = [3, 1, 2]
    items.sort_by(fn(a: int, b: int) -> bool {
        io.println("called")
        items.clear()
        return a < b
    })
}
// out: called
// err: list changed during sort (length 3 -> 0)
// exit: 3
