// out: 12000000
// out: true
import std.io
import std.net
import std.random
import std.thread

fn main() {
    let door: net.TcpListener = net.TcpListener.bind("127.0.0.1", 0).expect("bind")
    let port: int = door.port().expect("port")
    let server: Thread<int> = thread.spawn(fn() move(door) -> int {
        let all: Bytes = door.accept().expect("accept").read_to_end(100000000).expect("read")
        return all.crc32(0, all.len())
    })
    let data: Bytes = random.bytes(12000000).expect("random")
    io.println(net.TcpStream.connect("127.0.0.1", port).expect("connect").write_all(data).or(-1))
    io.println(server.join() == data.crc32(0, data.len()))
}
