// exit: 3
// err: runtime panic at 6:14: send on closed channel
fn main() {
    let line: Channel<int> = new Channel(1)
    line.close()
    line.send(1)
}
