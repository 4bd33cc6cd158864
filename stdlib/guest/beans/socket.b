// What `std.net`, `std.sock` and `std.poll` have in common.

// Goes straight after a native that can fail.
fn outcome<T>(action: string, move value: T) -> Result<T> {
    if native.failed() { return err("{action}: {native.failure_text()}", native.socket_error_kind()) }
    return ok(move value)
}

fn listen(host: string, port: int, backlog: int, shares_port: bool) -> Result<Resource> {
    return outcome("listen on {host}:{port}", native.net_listen(host, port, backlog, shares_port))
}

fn connect(host: string, port: int, millis: int) -> Result<Resource> {
    return outcome("connect to {host}:{port}", native.net_connect(host, port, millis))
}

fn bind_datagrams(host: string, port: int) -> Result<Resource> {
    return outcome("bind to {host}:{port}", native.net_bind_datagrams(host, port))
}

fn accept_within(listener: Resource, millis: int) -> Result<Resource> {
    return outcome("accept", native.net_accept_within(listener, millis))
}

fn read(stream: Resource, most: int) -> Result<Bytes> {
    return outcome("read", Bytes.from(native.net_receive(stream, most)))
}

fn read_to_end(stream: Resource, limit: int) -> Result<Bytes> {
    let bytes: Bytes = new Bytes(0)
    for {
        let part: string = outcome("read", native.net_receive(stream, limit - bytes.len()))?
        bytes.append_string(part)
        if part.is_empty() || bytes.len() == limit { return ok(move bytes) }
    }
}

fn read_exact(stream: Resource, count: int) -> Result<Bytes> {
    let bytes: Bytes = read_to_end(stream, count)?
    if bytes.len() < count { return err("read: the stream ended after {bytes.len()} of {count} bytes", "eof") }
    return ok(move bytes)
}

fn write(stream: Resource, bytes: Bytes, offset: int) -> Result<int> {
    return outcome("write", native.net_send(stream, bytes.data, bytes.count, offset))
}

fn write_text(stream: Resource, text: string, offset: int) -> Result<int> {
    return outcome("write", native.net_send_text(stream, text, offset))
}

fn shutdown(stream: Resource, how: int) -> Result<bool> { return outcome("shutdown", native.net_shutdown(stream, how)) }
fn close(socket: Resource) -> Result<bool> { return outcome("close", native.descriptor_close(socket)) }

fn set_nonblocking(socket: Resource, is_on: bool) -> Result<bool> {
    return outcome("set_nonblocking", native.descriptor_set_nonblocking(socket, is_on))
}

fn set_timeouts(socket: Resource, read_millis: int, write_millis: int) -> Result<bool> {
    return outcome("set_timeouts", native.descriptor_set_timeouts(socket, read_millis, write_millis))
}
