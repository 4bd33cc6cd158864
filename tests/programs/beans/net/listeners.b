// out: in_use timeout invalid
// out: invalid invalid invalid
// out: true timeout
// out: invalid
// out: ok
// out: refused
// out: ok
// out: ok closed closed
import std.io
import std.net

fn kind<T>(move outcome: Result<T>) -> string { return match outcome { ok(_) => "ok", err(e) => e.kind } }

fn main() {
    let door: net.TcpListener = net.TcpListener.bind_with_backlog("127.0.0.1", 0, 4).expect("bind")
    let port: int = door.port().expect("port")
    io.println("{kind(net.TcpListener.bind("127.0.0.1", port))} {kind(door.accept_timeout(1))} {kind(door.accept_timeout(-1))}")
    io.println("{kind(net.TcpListener.bind("", 0))} {kind(net.TcpListener.bind("127.0.0.1", 65536))} {kind(net.TcpListener.bind("127.0.0.1", -1))}")
    door.set_nonblocking(true)
    io.println("{door.try_accept().expect("try").is_none()} {kind(door.accept())}")
    io.println(kind(net.TcpStream.connect_timeout("127.0.0.1", port, -1)))
    let caller: net.TcpStream = net.TcpStream.connect_timeout("127.0.0.1", port, 60000).expect("connect")
    io.println(kind(door.accept_timeout(60000)))

    // The caller keeps its own port, on which nothing listens.
    io.println(kind(net.TcpStream.connect("127.0.0.1", caller.local_address().expect("local").port)))

    let first: net.TcpListener = net.TcpListener.bind_reuse_port("127.0.0.1", 0).expect("bind")
    io.println(kind(net.TcpListener.bind_reuse_port("127.0.0.1", first.port().expect("port"))))
    io.println("{kind(door.close())} {kind(door.port())} {kind(door.try_accept())}")
}
