// A socket whose number was closed and reused leaves the newcomer alone.
// out: true closed
// out: ok
import std.io
import std.net
import std.sock

fn kind<T>(move outcome: Result<T>) -> string { return match outcome { ok(_) => "ok", err(e) => e.kind } }

fn main() {
    var number: int = -1
    if true {
        let old: net.UdpSocket = net.UdpSocket.bind("127.0.0.1", 0).expect("bind")
        number = old.poll_handle()
        sock.close(number)
        io.println("{sock.udp_bind("127.0.0.1", 0).or(-1) == number} {kind(old.port())}")
    }
    io.println(kind(sock.close(number)))
}
