// exit: 3
// err: runtime panic at 4:22: character range -1..2 out of range (len 3)
fn main() {
    "abc".count_chars(-1, 2)
}
