//! TCP and UDP on the program's descriptors. All of it can fail, and blocks the thread as the
//! descriptor's mode says.

use std::cell::Cell;
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Shutdown, SocketAddr};

use hotframe_runtime::heap::{Bytes, NewResource, Str, Text};
use hotframe_runtime::native::Native;
use hotframe_runtime::poller::{self, Direction};
use hotframe_runtime::{Context, natives, output};
use rustix::net::{RecvFlags, SendFlags};
use socket2::{Socket, Type};

use super::bytes::part;
use super::descriptor::{Held, Patience};
use crate::failure::{invalid, record};
use crate::read_buffer::with_landing;
use crate::string::clamped;
use crate::{connecting, lookup};

pub fn natives() -> Vec<Native> {
    natives![
        net_resolve,
        net_is_loopback,
        net_listen,
        net_connect,
        net_accept,
        net_accept_within,
        net_bind_datagrams,
        net_receive,
        net_receive_into,
        net_receive_from,
        net_send,
        net_send_text,
        net_send_to,
        net_shutdown,
        net_set_no_delay,
        net_set_membership,
        net_find_address,
        net_found_host,
        net_found_port,
    ]
    .into()
}

thread_local! {
    /// The address that goes with the last native's result. Guest code asks straight afterwards.
    static FOUND: Cell<Option<SocketAddr>> = const { Cell::new(None) };
}

fn addresses(host: Str, port: i64) -> io::Result<Vec<SocketAddr>> {
    if host.is_empty() {
        return Err(invalid("the host is empty"));
    }
    output::flush();
    lookup::resolve(&String::from_utf8_lossy(&host), port)
}

/// Tries each of a host's addresses. If none will do, the first says why.
fn at_any<T>(
    cx: &Context,
    host: Str,
    port: i64,
    attempt: impl Fn(SocketAddr) -> io::Result<T>,
) -> io::Result<T> {
    poller::open(cx)?;
    let mut failure = None;
    for address in addresses(host, port)? {
        match attempt(address) {
            Ok(done) => return Ok(done),
            Err(error) => failure.get_or_insert(error),
        };
    }
    Err(failure.unwrap_or_else(|| ErrorKind::NotFound.into()))
}

/// One address on each line.
fn net_resolve(cx: &Context, host: Str, port: i64) -> Text {
    let found = record(addresses(host, port)).unwrap_or_default();
    let lines: String = found.iter().map(|address| format!("{}\n", address.ip())).collect();
    Text::new(cx, lines.as_bytes())
}

fn net_is_loopback(_: &Context, host: Str) -> bool {
    let address = String::from_utf8_lossy(&host).parse::<IpAddr>();
    address.map_or(*host == *b"localhost", |address| address.to_canonical().is_loopback())
}

fn net_listen(cx: &Context, host: Str, port: i64, backlog: i64, shares: bool) -> NewResource<Held> {
    let backlog = backlog.clamp(0, i32::MAX.into()) as i32;
    let listen = |address| connecting::listen(address, backlog, shares).map(Held::new);
    Held::owner(at_any(cx, host, port, listen))
}

fn net_connect(cx: &Context, host: Str, port: i64, millis: i64) -> NewResource<Held> {
    Held::owner(at_any(cx, host, port, |address| {
        let stream = Held::new(connecting::start(address)?);
        stream.descriptor.persist(
            cx,
            Direction::Write,
            Patience::For(millis),
            connecting::finish,
        )?;
        Ok(stream)
    }))
}

fn accept(cx: &Context, listener: &Held, patience: Patience) -> NewResource<Held> {
    let accepted = listener.descriptor.persist(cx, Direction::Read, patience, connecting::accept);
    Held::owner(accepted.map(|(stream, _)| Held::new(stream)))
}

fn net_accept(cx: &Context, listener: &Held) -> NewResource<Held> {
    accept(cx, listener, Patience::AsSet)
}

fn net_accept_within(cx: &Context, listener: &Held, millis: i64) -> NewResource<Held> {
    accept(cx, listener, Patience::For(millis))
}

fn net_bind_datagrams(cx: &Context, host: Str, port: i64) -> NewResource<Held> {
    Held::owner(at_any(cx, host, port, |address| {
        let socket = connecting::unbound(address, Type::DGRAM)?;
        socket.bind(&address.into())?;
        Ok(Held::new(socket))
    }))
}

fn receive<T>(
    cx: &Context,
    held: &Held,
    most: i64,
    mut call: impl FnMut(&Socket) -> rustix::io::Result<T>,
) -> Option<T> {
    record(held.descriptor.persist(cx, Direction::Read, Patience::AsSet, |socket| match most {
        ..=0 => Err(invalid(format!("{most} is not a positive number of bytes"))),
        _ => Ok(call(socket)?),
    }))
}

/// Gives the empty string at the end.
fn net_receive(cx: &Context, held: &Held, most: i64) -> Text {
    let read = |socket: &Socket| {
        with_landing(most as usize, |room| {
            let (count, _) = rustix::net::recv(socket, &mut *room, RecvFlags::DONTWAIT)?;
            Ok(Text::new(cx, &room[..count]))
        })
    };
    receive(cx, held, most, read).unwrap_or(Text::EMPTY)
}

fn net_receive_into(cx: &Context, held: &Held, mut bytes: Bytes, most: i64) -> i64 {
    let room = part(&mut bytes, 0, most);
    let read = |socket: &Socket| rustix::net::recv(socket, &mut *room, RecvFlags::DONTWAIT);
    receive(cx, held, most, read).map_or(0, |(count, _)| count as i64)
}

/// Finds the sender's address.
fn net_receive_from(cx: &Context, held: &Held, most: i64) -> Text {
    let read = |socket: &Socket| {
        with_landing(most as usize, |room| {
            let (count, _, sender) =
                rustix::net::recvfrom(socket, &mut *room, RecvFlags::DONTWAIT)?;
            FOUND.set(sender.and_then(|sender| sender.try_into().ok()));
            Ok(Text::new(cx, &room[..count]))
        })
    };
    receive(cx, held, most, read).unwrap_or(Text::EMPTY)
}

/// Sends some of the bytes from an offset on, and says how many.
fn send(cx: &Context, held: &Held, bytes: &[u8], offset: i64) -> i64 {
    let rest = clamped(offset, i64::MAX, bytes.len());
    let sent = held.descriptor.persist(cx, Direction::Write, Patience::AsSet, |socket| {
        if rest.start as i64 != offset {
            return Err(invalid(format!("offset {offset} out of range (len {})", bytes.len())));
        }
        Ok(rustix::net::send(socket, &bytes[rest.clone()], SendFlags::DONTWAIT)?)
    });
    record(sent).unwrap_or_default() as i64
}

fn net_send(cx: &Context, held: &Held, mut bytes: Bytes, length: i64, offset: i64) -> i64 {
    send(cx, held, part(&mut bytes, 0, length), offset)
}

fn net_send_text(cx: &Context, held: &Held, text: Str, offset: i64) -> i64 {
    send(cx, held, &text, offset)
}

fn net_send_to(cx: &Context, held: &Held, text: Str, host: Str, port: i64) -> i64 {
    let sent = at_any(cx, host, port, |address| {
        let send = |socket: &Socket| socket.send_to(&text, &address.into());
        held.descriptor.persist(cx, Direction::Write, Patience::AsSet, send)
    });
    record(sent).unwrap_or_default() as i64
}

fn net_shutdown(_: &Context, held: &Held, how: i64) -> bool {
    record(held.descriptor.with(|socket| match how {
        0 => socket.shutdown(Shutdown::Read),
        1 => socket.shutdown(Shutdown::Write),
        2 => socket.shutdown(Shutdown::Both),
        _ => Err(invalid("0 ends reading, 1 writing, and 2 both")),
    }))
    .is_some()
}

fn net_set_no_delay(_: &Context, held: &Held, is_on: bool) -> bool {
    record(held.descriptor.with(|socket| socket.set_tcp_nodelay(is_on))).is_some()
}

fn net_set_membership(_: &Context, held: &Held, group: Str, joins: bool) -> bool {
    let group = String::from_utf8_lossy(&group).parse().ok().filter(IpAddr::is_multicast);
    record(held.descriptor.with(|socket| match (group, joins) {
        (Some(IpAddr::V4(group)), true) => socket.join_multicast_v4(&group, &interface(socket)?),
        (Some(IpAddr::V4(group)), false) => socket.leave_multicast_v4(&group, &interface(socket)?),
        (Some(IpAddr::V6(group)), true) => socket.join_multicast_v6(&group, 0),
        (Some(IpAddr::V6(group)), false) => socket.leave_multicast_v6(&group, 0),
        (None, _) => Err(invalid("it is not a multicast address")),
    }))
    .is_some()
}

/// The one that a socket is bound to, or else the system's choice.
fn interface(socket: &Socket) -> io::Result<Ipv4Addr> {
    let bound = socket.local_addr()?.as_socket_ipv4().map(|address| *address.ip());
    Ok(bound.filter(|bound| !bound.is_multicast()).unwrap_or(Ipv4Addr::UNSPECIFIED))
}

fn net_find_address(_: &Context, held: &Held, of_peer: bool) {
    let address =
        held.descriptor.with(if of_peer { Socket::peer_addr } else { Socket::local_addr });
    FOUND.set(record(address.and_then(|address| connecting::internet(&address))));
}

fn net_found_host(cx: &Context) -> Text {
    FOUND.get().map_or(Text::EMPTY, |found| Text::new(cx, found.ip().to_string().as_bytes()))
}

fn net_found_port(_: &Context) -> i64 {
    FOUND.get().map_or(0, |found| found.port().into())
}
