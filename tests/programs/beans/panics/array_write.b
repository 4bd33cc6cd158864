// err: runtime panic at 5:12: array index 2 out of range (len 2)
// exit: 3
fn main() {
    var grid: [[int; 2]; 1] = [[1, 2]]
    grid[0][2] = 3
}
