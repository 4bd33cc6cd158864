// None of these suspends, so the child never runs.
// out: true true true
// out: true
// out: false
// out: false
// out: false
// out: false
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

async fn bystander() -> int {
    io.println("suspended")
    return 0
}

async fn main() {
    async let idle: int = bystander()
    let line: Line = new Line()
    line.near.write_text("x")
    line.far.read_exact(1)
    let writable: bool = await net.writable(line.far.poll_handle())
    line.near.write_text("yz")
    line.far.read_exact(1)
    let once: bool = await net.readable(line.far.poll_handle())
    let twice: bool = await net.readable(line.far.poll_handle())
    io.println("{writable} {once} {twice}")

    line.near.close()
    line.far.read_to_end(9)
    io.println(await net.readable(line.far.poll_handle()))

    let freed: int = line.far.poll_handle()
    line.far.close()
    let file: File = File.open("plain", "create").expect("create")
    for fd: int in [-1, freed, 1 << 32, 99999] {
        io.println(await net.readable(fd) || await net.writable(fd))
    }
}
