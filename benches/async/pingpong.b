// Two children send a number to and fro over loopback, waiting on readiness. Usage: pingpong.b ROUNDS
import std.io
import std.net
import std.os

async fn rally(move stream: net.TcpStream, serves: bool, rounds: int) -> Result<int> {
    stream.set_nodelay(true)?
    let ball: Bytes = new Bytes(1)
    var total: int = 0
    for round: int in 0..rounds {
        if serves { stream.write(ball)? }
        await net.readable(stream.poll_handle())
        stream.read_into(ball)?
        total += ball.get(0)
        ball.set(0, ball.get(0) + 1)
        if !serves { stream.write(ball)? }
    }
    return ok(total)
}

async fn play(rounds: int) -> Result<int> {
    let listener: net.TcpListener = net.TcpListener.bind("127.0.0.1", 0)?
    let near: net.TcpStream = net.TcpStream.connect("127.0.0.1", listener.port()?)?
    let far: net.TcpStream = listener.accept()?
    async let server: Result<int> = rally(move near, true, rounds)
    async let receiver: Result<int> = rally(move far, false, rounds)
    return ok(await server? + await receiver?)
}

async fn main() {
    let total: Result<int> = await play(os.args()[0].to_int().expect("ROUNDS"))
    io.println(total.expect("the rally broke off"))
}
