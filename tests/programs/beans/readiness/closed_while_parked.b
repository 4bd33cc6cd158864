// out: false
// out: false
// out: false
// out: false
import std.io
import std.net
import std.sock
import std.thread
import std.time

fn quiet() -> net.UdpSocket { return net.UdpSocket.bind("127.0.0.1", 0).expect("bind") }

async fn by_method(socket: net.UdpSocket) -> bool { return socket.close().is_ok() }
async fn by_drop(move socket: net.UdpSocket) -> bool { return true }
async fn by_number(fd: int) -> bool { return sock.close(fd).is_ok() }

async fn by_thread(fd: int) -> bool {
    thread.spawn(fn() -> bool {
        time.sleep_millis(5)
        return sock.close(fd).is_ok()
    }).detach()
    return true
}

async fn main() {
    let a: net.UdpSocket = quiet()
    async let first: bool = by_method(a)
    io.println(await net.readable(a.poll_handle()))

    let b: net.UdpSocket = quiet()
    let fd: int = b.poll_handle()
    async let second: bool = by_drop(move b)
    io.println(await net.readable(fd))

    let c: net.UdpSocket = quiet()
    async let third: bool = by_number(c.poll_handle())
    io.println(await net.readable(c.poll_handle()))

    let d: net.UdpSocket = quiet()
    async let fourth: bool = by_thread(d.poll_handle())
    io.println(await net.readable(d.poll_handle()))
}
