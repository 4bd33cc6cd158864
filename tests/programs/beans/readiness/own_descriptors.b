// The runtime's descriptors take no low number, and a program can neither await nor close them.
// out: false
// out: 0
// out: 0
import std.io
import std.net
import std.sock
import std.time

async fn main() {
    sock.close(0)
    await time.after(1)
    io.println(await net.writable(0))
    io.println(sock.udp_bind("127.0.0.1", 0).or(-1))
    var found: int = 0
    for fd: int in 56..59 {
        if await net.writable(fd) || await net.readable(fd) || sock.close(fd).is_ok() { found += 1 }
    }
    await time.after(1)
    io.println(found)
}
