import library.socket

pub async fn readable(fd: int) -> bool { return await ready(native.descriptor_of(fd), false) }
pub async fn writable(fd: int) -> bool { return await ready(native.descriptor_of(fd), true) }

async fn ready(descriptor: Resource, writes: bool) -> bool {
    if native.descriptor_is_awaited(descriptor, writes) {
        native.panic("async runtime: two awaits are parked on one descriptor")
    }
    for !native.descriptor_probe(descriptor, writes) {
        if !native.would_block() { return false }
        await park(descriptor, writes)
    }
    return true
}

async fn park(descriptor: Resource, writes: bool) {
    let ticket: Future<int> = native.descriptor_park(descriptor, writes)
    defer native.descriptor_unpark(descriptor, writes, ticket)
    native.wait(ticket)
}

pub class Address {
    pub host: string
    pub port: int

    pub fn init(host: string, port: int) {
        self.host = host
        self.port = port
    }

    pub static fn resolve(host: string, port: int) -> Result<List<Address>> {
        let hosts: string = socket.outcome("resolve {host}", native.net_resolve(host, port))?
        let addresses: List<Address> = []
        for found: string in hosts.lines() { addresses.push(new Address(found, port)) }
        return ok(move addresses)
    }

    pub fn to_string() -> string {
        return if self.is_ipv6() { "[{self.host}]:{self.port}" } else { "{self.host}:{self.port}" }
    }

    pub fn is_ipv6() -> bool { return self.host.contains(":") }
    pub fn is_loopback() -> bool { return native.net_is_loopback(self.host) }
}

fn found_address() -> Address { return new Address(native.net_found_host(), native.net_found_port()) }

pub class Datagram {
    pub from: Address
    pub data: Bytes

    fn init(from: Address, move data: Bytes) {
        self.from = from
        self.data = move data
    }
}

// Dropping the descriptor closes it.
unique class Socket implements Send {
    descriptor: Resource

    fn init(descriptor: Resource) { self.descriptor = descriptor }

    pub fn close() -> Result<bool> { return socket.close(self.descriptor) }
    pub fn set_nonblocking(is_on: bool) -> Result<bool> { return socket.set_nonblocking(self.descriptor, is_on) }
    pub fn local_address() -> Result<Address> { return self.address(false) }
    pub fn poll_handle() -> int { return native.descriptor_number(self.descriptor) }

    fn address(of_peer: bool) -> Result<Address> {
        native.net_find_address(self.descriptor, of_peer)
        return socket.outcome("address", found_address())
    }
}

// Goes straight after the operation.
fn unless_blocked<T>(move outcome: Result<T>) -> Result<Option<T>> {
    if native.would_block() { return ok(none) }
    return ok(some(outcome?))
}

fn check_timeout(millis: int) -> Result<bool> {
    return if millis < 0 { err("negative timeout {millis}", "invalid") } else { ok(true) }
}

pub unique class TcpListener extends Socket {
    pub static fn bind(host: string, port: int) -> Result<TcpListener> {
        return TcpListener.bind_with_backlog(host, port, 128)
    }

    pub static fn bind_with_backlog(host: string, port: int, backlog: int) -> Result<TcpListener> {
        return ok(new TcpListener(socket.listen(host, port, backlog, false)?))
    }

    pub static fn bind_reuse_port(host: string, port: int) -> Result<TcpListener> {
        return ok(new TcpListener(socket.listen(host, port, 128, true)?))
    }

    pub fn port() -> Result<int> { return ok(self.local_address()?.port) }

    pub fn accept() -> Result<TcpStream> {
        return socket.outcome("accept", new TcpStream(native.net_accept(self.descriptor)))
    }

    pub fn accept_timeout(millis: int) -> Result<TcpStream> {
        check_timeout(millis)?
        return ok(new TcpStream(socket.accept_within(self.descriptor, millis)?))
    }

    pub fn try_accept() -> Result<Option<TcpStream>> { return unless_blocked(self.accept()) }
}

pub unique class TcpStream extends Socket {
    pub static fn connect(host: string, port: int) -> Result<TcpStream> {
        return ok(new TcpStream(socket.connect(host, port, -1)?))
    }

    pub static fn connect_timeout(host: string, port: int, millis: int) -> Result<TcpStream> {
        check_timeout(millis)?
        return ok(new TcpStream(socket.connect(host, port, millis)?))
    }

    pub fn read(most: int) -> Result<Bytes> { return socket.read(self.descriptor, most) }
    pub fn read_exact(count: int) -> Result<Bytes> { return socket.read_exact(self.descriptor, count) }
    pub fn read_to_end(limit: int) -> Result<Bytes> { return socket.read_to_end(self.descriptor, limit) }

    pub fn read_into(buffer: Bytes) -> Result<int> {
        return socket.outcome("read", native.net_receive_into(self.descriptor, buffer.data, buffer.count))
    }

    pub fn write(bytes: Bytes) -> Result<int> { return self.write_from(bytes, 0) }
    pub fn write_from(bytes: Bytes, offset: int) -> Result<int> { return socket.write(self.descriptor, bytes, offset) }

    pub fn write_all(bytes: Bytes) -> Result<int> {
        var sent: int = self.write(bytes)?
        for sent < bytes.len() { sent += self.write_from(bytes, sent)? }
        return ok(sent)
    }

    pub fn write_text(text: string) -> Result<int> {
        var sent: int = socket.write_text(self.descriptor, text, 0)?
        for sent < text.len() { sent += socket.write_text(self.descriptor, text, sent)? }
        return ok(sent)
    }

    pub fn try_read_into(buffer: Bytes) -> Result<Option<int>> { return unless_blocked(self.read_into(buffer)) }

    pub fn try_write_from(bytes: Bytes, offset: int) -> Result<Option<int>> {
        return unless_blocked(self.write_from(bytes, offset))
    }

    pub fn peer_address() -> Result<Address> { return self.address(true) }
    pub fn shutdown_read() -> Result<bool> { return socket.shutdown(self.descriptor, 0) }
    pub fn shutdown_write() -> Result<bool> { return socket.shutdown(self.descriptor, 1) }

    pub fn set_nodelay(is_on: bool) -> Result<bool> {
        return socket.outcome("set_nodelay", native.net_set_no_delay(self.descriptor, is_on))
    }

    pub fn set_timeouts(read_millis: int, write_millis: int) -> Result<bool> {
        return socket.set_timeouts(self.descriptor, read_millis, write_millis)
    }
}

pub unique class UdpSocket extends Socket {
    pub static fn bind(host: string, port: int) -> Result<UdpSocket> {
        return ok(new UdpSocket(socket.bind_datagrams(host, port)?))
    }

    pub fn port() -> Result<int> { return ok(self.local_address()?.port) }

    pub fn send_to(bytes: Bytes, to: Address) -> Result<int> {
        return socket.outcome("send", native.net_send_to(self.descriptor, bytes.to_string(), to.host, to.port))
    }

    pub fn recv_from(most: int) -> Result<Datagram> {
        let data: string = socket.outcome("receive", native.net_receive_from(self.descriptor, most))?
        return ok(new Datagram(found_address(), Bytes.from(data)))
    }

    pub fn set_timeouts(read_millis: int, write_millis: int) -> Result<bool> {
        return socket.set_timeouts(self.descriptor, read_millis, write_millis)
    }

    pub fn join_multicast(group: string) -> Result<bool> {
        return socket.outcome("join {group}", native.net_set_membership(self.descriptor, group, true))
    }

    pub fn leave_multicast(group: string) -> Result<bool> {
        return socket.outcome("leave {group}", native.net_set_membership(self.descriptor, group, false))
    }
}
