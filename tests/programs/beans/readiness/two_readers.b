// exit: 3
// err: async runtime: two awaits are parked on one descriptor
import std.net

async fn main() {
    let quiet: net.UdpSocket = net.UdpSocket.bind("127.0.0.1", 0).expect("bind")
    async let second: bool = net.readable(quiet.poll_handle())
    await net.readable(quiet.poll_handle())
}
