// out: awaited false
// out: after false
// out: target false
// out: before false
import std.io
import std.net
import std.time

fn quiet() -> net.UdpSocket { return net.UdpSocket.bind("127.0.0.1", 0).expect("bind") }

async fn hear(name: string, socket: net.UdpSocket) -> bool {
    let ready: bool = await net.readable(socket.poll_handle())
    io.println("{name} {ready}")
    return ready
}

async fn nested(name: string, socket: net.UdpSocket) -> bool {
    async let inner: bool = hear(name, socket)
    return await inner
}

async fn say(text: string) -> bool {
    io.println(text)
    return true
}

async fn close_later(sockets: List<net.UdpSocket>) -> bool {
    await time.after(1)
    for i: int in 0..sockets.len() { sockets[i].close() }
    return true
}

async fn main() {
    // Awaiting a dead wait does not suspend.
    if true {
        let socket: net.UdpSocket = quiet()
        async let dead: bool = nested("awaited", socket)
        await time.after(1)
        socket.close()
        async let bystander: bool = say("never")
        await dead
    }
    // The pass in which they die still reaches those after the closer, but not those before.
    let sockets: List<net.UdpSocket> = [quiet(), quiet(), quiet()]
    async let before: bool = nested("before", sockets[0])
    async let closer: bool = close_later(sockets)
    async let after: bool = nested("after", sockets[1])
    async let target: bool = hear("target", sockets[2])
    await target
    await before
}
