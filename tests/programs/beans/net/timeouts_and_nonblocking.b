// out: invalid ok timeout
// out: none timeout
// out: timeout
import std.io
import std.net

fn kind<T>(move outcome: Result<T>) -> string { return match outcome { ok(_) => "ok", err(e) => e.kind } }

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

fn main() {
    let line: Line = new Line()
    io.println("{kind(line.far.set_timeouts(-1, 0))} {kind(line.far.set_timeouts(2, 2))} {kind(line.far.read(1))}")
    line.far.set_nonblocking(true)
    let buffer: Bytes = new Bytes(65536)
    io.println("{line.far.try_read_into(buffer).expect("try")} {kind(line.far.read(1))}")
    for line.far.try_write_from(buffer, 0).expect("try").is_some() {}
    line.far.set_nonblocking(false)
    var outcome: string = "ok"
    for outcome == "ok" { outcome = kind(line.far.write_all(buffer)) }
    io.println(outcome)
}
