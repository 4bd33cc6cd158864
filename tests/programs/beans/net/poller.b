// out: []
// out: [1 r=true w=false h=false e=false]
// out: [1 r=true w=false h=false e=false]
// out: [-2 r=true w=true h=false e=false]
// out: [3 r=false w=true h=false e=false]
// out: []
// out: [4 r=true w=false h=true e=false]
// out: ok ok ok
// out: []
// out: 2 11
// out: 1 2
// out: []
// out: invalid invalid
// out: invalid closed
// out: ok closed closed closed
import std.io
import std.net
import std.poll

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

fn show(poller: poll.Poller, millis: int) {
    let seen: List<string> = []
    for event: poll.Event in poller.wait(8, millis).expect("wait") {
        seen.push("{event.token} r={event.readable} w={event.writable} h={event.hangup} e={event.error}")
    }
    io.println(seen)
}

fn main() {
    let poller: poll.Poller = poll.Poller.open().expect("open")
    let line: Line = new Line()
    let fd: int = line.far.poll_handle()
    poller.add(fd, 1, poll.Interest.read_only())
    show(poller, 2)
    line.near.write_text("x")
    show(poller, -1)
    show(poller, 0)
    poller.add(fd, -2, poll.Interest.both())
    show(poller, 0)
    poller.modify(fd, 3, poll.Interest.write_only())
    show(poller, 0)
    line.far.read(1)
    poller.modify(fd, 4, new poll.Interest(true, false))
    show(poller, 0)
    line.near.shutdown_write()
    show(poller, -1)
    io.println("{kind(poller.remove(fd))} {kind(poller.remove(fd))} {kind(poller.remove(-1))}")
    show(poller, 0)

    poller.add(fd, 5, poll.Interest.both())
    poller.add(line.near.poll_handle(), 6, poll.Interest.both())
    let events: List<poll.Event> = [new poll.Event()]
    io.println("{poller.wait_into(8, 0, events).or(-1)} {events[0].token + events[1].token}")
    io.println("{poller.wait_into(1, 0, events).or(-1)} {events.len()}")
    line.far.close()
    line.near.close()
    show(poller, 0)

    io.println("{kind(poller.add(0, -9223372036854775808, poll.Interest.both()))} {kind(poller.add(0, 1, new poll.Interest(false, false)))}")
    io.println("{kind(poller.wait(0, 0))} {kind(poller.add(fd, 1, poll.Interest.both()))}")
    io.println("{kind(poller.close())} {kind(poller.close())} {kind(poller.wait(1, 0))} {kind(poller.wake())}")
}
