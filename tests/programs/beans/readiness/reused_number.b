// out: true
// out: true
// out: false
// out: true
import std.io
import std.net
import std.time

fn quiet() -> net.UdpSocket { return net.UdpSocket.bind("127.0.0.1", 0).expect("bind") }

async fn ring(socket: net.UdpSocket) -> int {
    await time.after(2)
    return socket.send_to(new Bytes(1), socket.local_address().expect("local")).or(0)
}

async fn main() {
    let old: net.UdpSocket = quiet()
    let fd: int = old.poll_handle()
    async let dead: bool = net.readable(fd)
    await time.after(1)
    async let unpolled: bool = net.readable(fd)
    old.close()
    let successor: net.UdpSocket = quiet()
    io.println(successor.poll_handle() == fd)
    async let rung: int = ring(successor)
    io.println(await unpolled)
    io.println(await dead)

    // Cancelling a dead wait leaves the number free to be awaited.
    successor.recv_from(1)
    if true {
        async let doomed: bool = net.readable(fd)
        await time.after(1)
        successor.close()
    }
    let third: net.UdpSocket = quiet()
    async let rung_again: int = ring(third)
    io.println(third.poll_handle() == fd && await net.readable(fd))
}
