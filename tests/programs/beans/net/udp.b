// out: 8
// out: 0
// out: 4
// out: [too l] true
// out: [] true
// out: [next] true
// out: timeout invalid invalid
// out: ok ok io
import std.io
import std.net

fn kind<T>(move outcome: Result<T>) -> string { return match outcome { ok(_) => "ok", err(e) => e.kind } }

fn main() {
    let left: net.UdpSocket = net.UdpSocket.bind("127.0.0.1", 0).expect("bind")
    let right: net.UdpSocket = net.UdpSocket.bind("127.0.0.1", 0).expect("bind")
    let target: net.Address = right.local_address().expect("local")
    for text: string in ["too long", "", "next"] { io.println(left.send_to(Bytes.from(text), target).or(-1)) }
    for turn: int in 0..3 {
        let got: net.Datagram = right.recv_from(5).expect("receive")
        io.println("[{got.data.to_string()}] {got.from.port == left.port().or(0)}")
    }
    right.set_timeouts(1, 0)
    io.println("{kind(right.recv_from(1))} {kind(right.recv_from(0))} {kind(right.join_multicast("127.0.0.1"))}")
    // A socket that is bound to the loopback joins there.
    io.println("{kind(right.join_multicast("239.1.2.3"))} {kind(right.leave_multicast("239.1.2.3"))} {kind(right.leave_multicast("239.1.2.3"))}")
}
