// Cancelling a child drops its socket, which ends another child's wait.
// out: false
import std.io
import std.net
import std.time

async fn hold(move socket: net.UdpSocket) -> int { return 0 }

async fn main() {
    let socket: net.UdpSocket = net.UdpSocket.bind("127.0.0.1", 0).expect("bind")
    async let waiter: bool = net.readable(socket.poll_handle())
    await time.after(1)
    if true {
        async let holder: int = hold(move socket)
    }
    io.println(await waiter)
}
