// Echoes what its clients send, on one thread, and ends when the last has gone.
// Usage: hotframe run examples/echo_server.b [PORT] [CLIENTS]
import std.io
import std.net
import std.os

async fn send_all(client: net.TcpStream, data: Bytes) -> Result<int> {
    var sent: int = 0
    for sent < data.len() {
        await net.writable(client.poll_handle())
        sent += client.try_write_from(data, sent)?.or(0)
    }
    return ok(sent)
}

async fn echo(move client: net.TcpStream) -> Result<int> {
    client.set_nonblocking(true)?
    var total: int = 0
    for await net.readable(client.poll_handle()) {
        let data: Bytes = client.read(16384)?
        if data.len() == 0 { break }
        total += await send_all(client, data)?
    }
    return ok(total)
}

// Each call takes one client, and starts a child to take the next. If accepting fails, the `?`
// leaves no child behind.
async fn serve(door: net.TcpListener, clients: int) -> Result<int> {
    if clients <= 0 { return ok(0) }
    await net.readable(door.poll_handle())
    let client: net.TcpStream = door.accept()?
    async let others: Result<int> = serve(door, clients - 1)
    let echoed: Result<int> = await echo(move client)
    let count: int = echoed.recover(fn(failure: Error) -> int {
        io.eprintln("lost a client: {failure.msg}")
        return 0
    })
    return ok(count + await others?)
}

async fn run(args: List<string>) -> Result<int> {
    let port: int = args.get(0).or("7878").to_int()?
    let clients: int = args.get(1).or("1000").to_int()?
    let door: net.TcpListener = net.TcpListener.bind("127.0.0.1", port)?
    io.println("listening on port {door.port()?}")
    return await serve(door, clients)
}

async fn main() {
    match await run(os.args()) {
        ok(total) => { io.println("echoed {total} bytes") }
        err(failure) => {
            io.eprintln(failure.msg)
            os.exit(1)
        }
    }
}
