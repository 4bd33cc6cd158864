// out: cancelled parks
// out: reader parks
// out: draining
// out: true
// out: reader wakes: true
import std.io
import std.net
import std.time

// Both ends of a connection over the loopback.
class Line {
    near: net.TcpStream
    far: net.TcpStream

    fn init() {
        let door: net.TcpListener = net.TcpListener.bind("127.0.0.1", 0).expect("bind")
        self.near = net.TcpStream.connect("127.0.0.1", door.port().expect("port")).expect("connect")
        self.far = door.accept().expect("accept")
    }
}

async fn hear(name: string, fd: int) -> bool {
    io.println("{name} parks")
    let ready: bool = await net.readable(fd)
    io.println("{name} wakes: {ready}")
    return ready
}

async fn drain(line: Line, count: int) -> bool {
    io.println("draining")
    return line.near.read_exact(count).is_ok()
}

async fn main() {
    let line: Line = new Line()
    let fd: int = line.far.poll_handle()
    if true {
        async let cancelled: bool = hear("cancelled", fd)
        await time.after(1)
    }
    line.far.set_nonblocking(true)
    var sent: int = 0
    let block: Bytes = new Bytes(65536)
    for {
        let count: int = line.far.write(block).or(0)
        if count == 0 { break }
        sent += count
    }

    // A reader and a writer share the descriptor.
    async let reader: bool = hear("reader", fd)
    async let drained: bool = drain(line, sent)
    await time.after(1)
    io.println(await net.writable(fd))
    line.near.write_text("x")
    await reader
}
