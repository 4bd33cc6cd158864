// out: 6 5
// out: 1 4 ok
// out: h 2 el lo world
// out: ! |bye||eof
// out: invalid invalid invalid invalid
// out: reset ok
// out: 127.0.0.1 true
// out: ok closed closed closed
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

fn text(move read: Result<Bytes>) -> string { return match read { ok(bytes) => bytes.to_string(), err(e) => e.kind } }

fn main() {
    let line: Line = new Line()
    io.println("{line.near.write_text("hello ").or(-1)} {line.near.write_from(Bytes.from("a world"), 2).or(-1)}")
    io.println("{line.near.write(Bytes.from("!")).or(-1)} {line.near.write_all(Bytes.from(" bye")).or(-1)} {kind(line.near.set_nodelay(true))}")
    line.near.shutdown_write()
    let buffer: Bytes = new Bytes(2)
    io.println("{text(line.far.read(1))} {line.far.read_into(buffer).or(-1)} {buffer.to_string()} {text(line.far.read_exact(8))}")
    io.println("{text(line.far.read_to_end(2))}|{text(line.far.read_to_end(100))}|{text(line.far.read(1))}|{text(line.far.read_exact(1))}")
    io.println("{text(line.far.read(0))} {text(line.far.read_exact(-1))} {kind(line.far.read_into(new Bytes(0)))} {kind(line.far.write_from(buffer, 3))}")
    io.println("{kind(line.near.write_text("late"))} {kind(line.far.shutdown_read())}")

    let here: net.Address = line.near.local_address().expect("local")
    io.println("{here.host} {here.to_string() == line.far.peer_address().expect("peer").to_string()}")
    io.println("{kind(line.near.close())} {kind(line.near.close())} {text(line.near.read(1))} {kind(line.near.local_address())}")
}
