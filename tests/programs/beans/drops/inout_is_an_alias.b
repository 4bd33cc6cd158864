// An `inout` parameter is the caller's variable: what it held dies as it is assigned, and a closure
// that shares the variable sees each write.
// out: drop old
// out: replaced
// out: 1
// out: 11
// out: drop new
import std.io
class Noisy {
    name: string
    fn init(name: string) { self.name = name }
    fn deinit() { io.println("drop {self.name}") }
}
fn replace(inout x: Noisy) {
    x = new Noisy("new")
    io.println("replaced")
}
fn bump(inout n: int, look: fn()) {
    n += 1
    look()
}
fn main() {
    var x: Noisy = new Noisy("old")
    replace(inout x)
    var n: int = 0
    bump(inout n, fn() {
        io.println(n)
        n += 10
    })
    io.println(n)
}
