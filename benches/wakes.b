// Times one child's wake while others are parked, each on a socket of its own.
// Usage: hotframe run benches/wakes.b
import std.io
import std.net
import std.time

fn open() -> net.UdpSocket { return net.UdpSocket.bind("127.0.0.1", 0).expect("a socket") }

async fn park(count: int) -> bool {
    let quiet: net.UdpSocket = open()
    if count == 1 { return await net.readable(quiet.poll_handle()) }
    async let others: bool = park(count - 1)
    return await net.readable(quiet.poll_handle())
}

// It runs once its parent is parked.
async fn ring(bell: net.UdpSocket, address: net.Address) -> bool { return bell.send_to(new Bytes(1), address).is_ok() }

async fn nanos_per_socket_wake(wakes: int) -> int {
    let bell: net.UdpSocket = open()
    let address: net.Address = bell.local_address().expect("an address")
    let start: int = time.monotonic_nanos()
    for i: int in 0..wakes {
        async let rung: bool = ring(bell, address)
        await net.readable(bell.poll_handle())
        bell.recv_from(1).expect("a datagram")
    }
    return (time.monotonic_nanos() - start) / wakes
}

async fn nanos_per_timer_wake(wakes: int) -> int {
    let start: int = time.monotonic_nanos()
    for i: int in 0..wakes { await time.after(0) }
    return (time.monotonic_nanos() - start) / wakes
}

async fn main() {
    io.println("parked  socket wake  timer wake")
    for parked: int in [10, 10000, 10, 10000] {
        async let crowd: bool = park(parked)
        await time.after(1)
        let by_socket: int = await nanos_per_socket_wake(100000)
        let by_timer: int = await nanos_per_timer_wake(1000000)
        io.println("{parked:6} {by_socket:9} ns {by_timer:8} ns")
    }
}
