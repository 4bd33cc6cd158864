// Sockets by their numbers. They stay open until `close`.

import library.socket

pub fn listen(host: string, port: int, backlog: int) -> Result<int> {
    return number(socket.listen(host, port, backlog, false))
}

pub fn connect(host: string, port: int, millis: int) -> Result<int> { return number(socket.connect(host, port, millis)) }
pub fn accept(fd: int, millis: int) -> Result<int> { return number(socket.accept_within(named(fd), millis)) }
pub fn udp_bind(host: string, port: int) -> Result<int> { return number(socket.bind_datagrams(host, port)) }

pub fn send(fd: int, bytes: Bytes, offset: int) -> Result<int> { return socket.write(named(fd), bytes, offset) }
pub fn send_text(fd: int, text: string, offset: int) -> Result<int> { return socket.write_text(named(fd), text, offset) }

pub fn recv(fd: int, most: int) -> Result<Bytes> { return socket.read(named(fd), most) }
pub fn recv_exact(fd: int, count: int) -> Result<Bytes> { return socket.read_exact(named(fd), count) }
pub fn recv_to_end(fd: int, limit: int) -> Result<Bytes> { return socket.read_to_end(named(fd), limit) }

pub fn close(fd: int) -> Result<bool> { return socket.close(named(fd)) }
pub fn shutdown(fd: int, how: int) -> Result<bool> { return socket.shutdown(named(fd), how) }
pub fn set_nonblocking(fd: int, is_on: bool) -> Result<bool> { return socket.set_nonblocking(named(fd), is_on) }

pub fn set_timeouts(fd: int, read_millis: int, write_millis: int) -> Result<bool> {
    return socket.set_timeouts(named(fd), read_millis, write_millis)
}

fn named(fd: int) -> Resource { return native.descriptor_of(fd) }

fn number(opened: Result<Resource>) -> Result<int> {
    let descriptor: Resource = opened?
    native.descriptor_keep_open(descriptor)
    return ok(native.descriptor_number(descriptor))
}
