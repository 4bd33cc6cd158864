import std.io

fn main() {
    let items: List<int> = [3, 1, 2]
    items.sort_by_key(fn(item: int) -> int {
        io.println("called")
        items.remove(0)
        return item
    })
}
// out: called
// err: list changed during sort (length 3 -> 2)
// exit: 3
