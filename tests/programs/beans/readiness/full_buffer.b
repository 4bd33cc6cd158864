// out: 20000000
import std.io
import std.net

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

async fn drain(line: Line) -> int {
    var total: int = 0
    for await net.readable(line.near.poll_handle()) {
        let count: int = line.near.read(65536).expect("read").len()
        if count == 0 { break }
        total += count
    }
    return total
}

async fn main() {
    let line: Line = new Line()
    line.far.set_nonblocking(true)
    async let total: int = drain(line)
    let data: Bytes = new Bytes(20000000)
    var sent: int = 0
    for sent < data.len() && await net.writable(line.far.poll_handle()) {
        sent += line.far.try_write_from(data, sent).expect("write").or(0)
    }
    line.far.shutdown_write()
    io.println(await total)
}
