//! The system calls that make sockets and connections. None blocks.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::os::fd::AsFd;

use hotframe_runtime::children::raise_descriptor_limit;
use mio::net::TcpStream;
use rustix::io::Errno;
use socket2::{Domain, SockAddr, SockRef, Socket, Type};

use crate::failure::invalid;
use crate::limits::BACKLOG;

/// The errors of accept(2) that concern one pending connection, and not the listener.
const TRANSIENT_ACCEPT_ERRORS: &[Errno] = &[
    Errno::CONNABORTED,
    Errno::INTR,
    Errno::PERM,
    Errno::NETDOWN,
    Errno::PROTO,
    Errno::NOPROTOOPT,
    Errno::HOSTDOWN,
    Errno::HOSTUNREACH,
    Errno::OPNOTSUPP,
    Errno::NETUNREACH,
    Errno::SOCKTNOSUPPORT,
    Errno::PROTONOSUPPORT,
    Errno::TIMEDOUT,
    #[cfg(target_os = "linux")]
    Errno::NONET,
    #[cfg(target_os = "linux")]
    Errno::NOSR,
];

pub fn unbound(address: SocketAddr, kind: Type) -> io::Result<Socket> {
    raise_descriptor_limit();
    let socket = Socket::new(Domain::for_address(address), kind, None)?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}

pub fn listen(address: SocketAddr, backlog: i32, shares_port: bool) -> io::Result<Socket> {
    let socket = unbound(address, Type::STREAM)?;
    socket.set_reuse_address(true)?;
    if shares_port {
        socket.set_reuse_port(true)?;
    }
    socket.bind(&address.into())?;
    socket.listen(backlog)?;
    Ok(socket)
}

pub fn accept(listener: &impl AsFd) -> io::Result<(TcpStream, SocketAddr)> {
    let listener = SockRef::from(listener);
    let is_transient = |error: &io::Error| {
        Errno::from_io_error(error).is_some_and(|errno| TRANSIENT_ACCEPT_ERRORS.contains(&errno))
            // A datagram socket always gives `EOPNOTSUPP`.
            && listener.r#type().is_ok_and(|kind| kind != Type::DGRAM)
    };
    // Each transient error uses up a pending connection, so a longer run of them is permanent, as
    // when a security policy denies the call.
    let mut retries_left = BACKLOG;
    let (stream, peer) = loop {
        match listener.accept() {
            Err(error) if retries_left > 0 && is_transient(&error) => retries_left -= 1,
            result => break result?,
        }
    };
    stream.set_nonblocking(true)?;
    Ok((TcpStream::from_std(stream.into()), internet(&peer)?))
}

pub fn start(address: SocketAddr) -> io::Result<TcpStream> {
    raise_descriptor_limit();
    TcpStream::connect(address)
}

/// Gives the peer. Would block while the handshake lasts.
pub fn finish(stream: &impl AsFd) -> io::Result<SocketAddr> {
    let stream = SockRef::from(stream);
    // In this order, a refusal between the two calls is not taken for progress.
    let peer = stream.peer_addr().map_err(|_| ErrorKind::WouldBlock.into());
    internet(&stream.take_error()?.map_or(peer, Err)?)
}

pub fn internet(address: &SockAddr) -> io::Result<SocketAddr> {
    address.as_socket().ok_or_else(|| invalid("it is not an Internet socket"))
}
