// exit: 3
// err: runtime panic at 4:15: negative repeat count -2
fn main() {
    "a".repeat(-2)
}
