// out: timeout
// out: ok timeout ok
// out: ok timeout ok
// out: 3 3 ok
// out: a
// out: bcd
// out: ef
// out: ok closed closed closed
// out: true
// out: ok 0
import std.io
import std.net
import std.sock

fn kind<T>(move outcome: Result<T>) -> string { return match outcome { ok(_) => "ok", err(e) => e.kind } }

fn main() {
    let door: net.TcpListener = net.TcpListener.bind("127.0.0.1", 0).expect("bind")
    io.println(kind(sock.accept(door.poll_handle(), 0)))
    let near: int = sock.connect("127.0.0.1", door.port().expect("port"), -1).expect("connect")
    let far: int = sock.accept(door.poll_handle(), -1).expect("accept")
    io.println("{kind(sock.set_timeouts(far, 1, 0))} {kind(sock.recv(far, 1))} {kind(sock.set_timeouts(far, 0, 0))}")
    io.println("{kind(sock.set_nonblocking(far, true))} {kind(sock.recv(far, 1))} {kind(sock.set_nonblocking(far, false))}")
    io.println("{sock.send(near, Bytes.from("-abc"), 1).or(-1)} {sock.send_text(near, "--def", 2).or(-1)} {kind(sock.shutdown(near, 1))}")
    io.println(sock.recv(far, 1).expect("recv").to_string())
    io.println(sock.recv_exact(far, 3).expect("exact").to_string())
    io.println(sock.recv_to_end(far, 9).expect("rest").to_string())
    io.println("{kind(sock.close(near))} {kind(sock.close(near))} {kind(sock.recv(near, 1))} {kind(sock.close(-1))}")

    // New sockets get the lowest free number.
    io.println(sock.listen("127.0.0.1", 0, 1).or(-1) == near)
    io.println("{kind(sock.close(0))} {sock.udp_bind("127.0.0.1", 0).or(-1)}")
}
