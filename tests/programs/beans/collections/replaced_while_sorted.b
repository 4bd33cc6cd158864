// A callback that keeps the length loses no item, and brings no removed item back.
import std.io

fn main() {
    let rows: List<List<int>> = [[3], [1], [2]]
    let removed: List<List<int>> = []
    rows.sort_by(fn(a: List<int>, b: List<int>) -> bool {
        if removed.is_empty() {
            removed.push(rows.remove(0))
            rows.push([0])
        }
        return a[0] < b[0]
    })
    io.println("{rows} {removed}")

    let numbers: List<int> = [3, 1, 2]
    numbers.sort_by_key(fn(n: int) -> int {
        numbers[1] = 9
        return n
    })
    io.println(numbers)
}
// out: [[1], [2], [0]] [[3]]
// out: [2, 3, 9]
