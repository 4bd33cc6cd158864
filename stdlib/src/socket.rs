//! Axle's TCP sockets. No native here blocks: one that would fails, and guest code then waits for
//! `socket_ready` and tries again.

use std::io::{self, ErrorKind, Read};
use std::net::{Shutdown, SocketAddr};
use std::os::fd::AsRawFd;
use std::sync::Mutex;

use hotframe_runtime::heap::{NewResource, Resource, Str, Text};
use hotframe_runtime::native::{Native, TicketRef};
use hotframe_runtime::poller::{self, Direction, Watch};
use hotframe_runtime::sync::lock;
use hotframe_runtime::{Context, Ticket, natives};
use mio::net::{TcpListener, TcpStream};
use rustix::net::{RecvFlags, SendFlags, recv, send};

use crate::failure::{closed, invalid, record};
use crate::job::Job;
use crate::limits::{BACKLOG, MAX_SOCKET_LINE_BYTES, MAX_WHOLE_BYTES};
use crate::read_buffer::ReadBuffer;
use crate::string::clamped;
use crate::{connecting, lookup};

pub fn natives() -> Vec<Native> {
    natives![
        socket_new,
        socket_listen,
        socket_accept,
        socket_start_connect,
        socket_finish_connect,
        socket_abandon_connect,
        socket_read,
        socket_read_exact,
        socket_read_line,
        socket_write,
        socket_ready,
        socket_cancel_wait,
        socket_set_no_delay,
        socket_shutdown_write,
        socket_peer,
        socket_port,
        socket_close,
    ]
    .into()
}

/// The `demand` of a read that needs a whole line. Any other is a count of bytes. Guest code has the
/// same constant.
const WHOLE_LINE: i64 = 0;

struct Socket(Mutex<State>);

impl Resource for Socket {}

#[derive(Default)]
struct State {
    phase: Phase,
    buffer: ReadBuffer,
    peer: Option<SocketAddr>,
    /// Whether small writes are held back to be merged, by Nagle's algorithm.
    delays: bool,
    /// The demand of every waiting reader, if they all have the same.
    common_demand: Option<i64>,
}

#[derive(Default)]
enum Phase {
    #[default]
    Unconnected,
    Connecting(Watched<TcpStream>),
    Connected(Watched<TcpStream>),
    Listening(Watched<TcpListener>),
    Closed,
}

struct Watched<S> {
    /// Declared first, so that it is dropped while the descriptor is still open.
    watch: Watch,
    source: S,
}

impl<S: AsRawFd> Watched<S> {
    fn new(cx: &Context, source: S) -> io::Result<Self> {
        Ok(Self { watch: Watch::new(cx, source.as_raw_fd())?, source })
    }
}

impl Read for &Watched<TcpStream> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        // `recv` and `send` bypass the C library, whose wrappers pay for thread cancellation.
        self.watch.read(bytes.len(), || Ok(recv(&self.source, bytes, RecvFlags::empty())?.0))
    }
}

impl Phase {
    fn watch(&self) -> Option<&Watch> {
        match self {
            Self::Connecting(stream) | Self::Connected(stream) => Some(&stream.watch),
            Self::Listening(listener) => Some(&listener.watch),
            Self::Unconnected | Self::Closed => None,
        }
    }

    /// The failure of an operation that needs another phase.
    fn refusal(&self) -> io::Error {
        match self {
            Self::Closed => closed(),
            Self::Connected(_) => invalid("it is already connected"),
            Self::Connecting(_) => invalid("it is still connecting"),
            Self::Unconnected | Self::Listening(_) => invalid("it is not connected"),
        }
    }
}

impl Socket {
    fn new(state: Option<State>) -> NewResource<Self> {
        NewResource(Self(Mutex::new(state.unwrap_or_default())))
    }

    fn connected<T>(
        &self,
        operation: impl FnOnce(&Watched<TcpStream>) -> io::Result<T>,
    ) -> Option<T> {
        record(match &lock(&self.0).phase {
            Phase::Connected(stream) => operation(stream),
            other => Err(other.refusal()),
        })
    }

    /// The poller knows nothing of buffered bytes, so a read that changes them notifies other readers.
    fn read(
        &self,
        cx: &Context,
        operation: impl FnOnce(&Watched<TcpStream>, &mut ReadBuffer) -> io::Result<Text>,
    ) -> Text {
        let State { phase, buffer, common_demand, .. } = &mut *lock(&self.0);
        let Phase::Connected(stream) = phase else {
            return record(Err(phase.refusal())).unwrap_or(Text::EMPTY);
        };
        let old_length = buffer.unread().len();
        let text = record(operation(stream, buffer));
        let has_progressed = text.is_some() || buffer.unread().len() != old_length;
        if has_progressed && stream.watch.has_waiters(Direction::Read) {
            match common_demand {
                Some(_) => stream.watch.notify_one(Direction::Read),
                None => stream.watch.notify_all(Direction::Read),
            }
            cx.drain_inbox();
        }
        text.unwrap_or(Text::EMPTY)
    }
}

fn socket_new(_: &Context) -> NewResource<Socket> {
    Socket::new(None)
}

/// Listens on one of a lookup's addresses. Can fail.
fn socket_listen(cx: &Context, lookup: &Job, index: i32) -> NewResource<Socket> {
    Socket::new(record(lookup::address(lookup, index).and_then(|address| {
        let socket = connecting::listen(address, BACKLOG, false)?;
        let listener = Watched::new(cx, TcpListener::from_std(socket.into()))?;
        Ok(State { phase: Phase::Listening(listener), ..State::default() })
    })))
}

/// Can fail.
fn socket_accept(cx: &Context, socket: &Socket) -> NewResource<Socket> {
    let accepted = match &lock(&socket.0).phase {
        Phase::Listening(Watched { watch, source }) => {
            watch.attempt_fairly(Direction::Read, || connecting::accept(source))
        }
        other => Err(other.refusal()),
    };
    Socket::new(record(accepted.and_then(|(stream, peer)| {
        // On a connection that is already reset, the first read will say so.
        let _ = stream.set_nodelay(true);
        let phase = Phase::Connected(Watched::new(cx, stream)?);
        Ok(State { phase, peer: Some(peer), ..State::default() })
    })))
}

/// Starts to connect to one of a lookup's addresses. Can fail.
fn socket_start_connect(cx: &Context, socket: &Socket, lookup: &Job, index: i32) {
    let state = &mut *lock(&socket.0);
    let started = match &state.phase {
        Phase::Unconnected => lookup::address(lookup, index).and_then(connecting::start),
        other => Err(other.refusal()),
    };
    if let Some(stream) = record(started.and_then(|stream| Watched::new(cx, stream))) {
        state.phase = Phase::Connecting(stream);
    }
}

/// Can fail, and would block while the handshake lasts.
fn socket_finish_connect(_: &Context, socket: &Socket) {
    let state = &mut *lock(&socket.0);
    let peer = match &state.phase {
        Phase::Connecting(Watched { watch, source }) => {
            watch.attempt(Direction::Write, || connecting::finish(source))
        }
        other => Err(other.refusal()),
    };
    if let Some(peer) = record(peer)
        && let Phase::Connecting(stream) = std::mem::take(&mut state.phase)
    {
        let _ = stream.source.set_nodelay(!state.delays);
        state.phase = Phase::Connected(stream);
        state.peer = Some(peer);
    }
}

/// Ends a handshake that has failed or been cancelled.
fn socket_abandon_connect(_: &Context, socket: &Socket) {
    let phase = &mut lock(&socket.0).phase;
    if matches!(phase, Phase::Connecting(_)) {
        *phase = Phase::Unconnected;
    }
}

/// Gives the empty string at the end. Can fail.
fn socket_read(cx: &Context, socket: &Socket, most: i64) -> Text {
    socket.read(cx, |mut stream, buffer| {
        if most <= 0 {
            return Err(invalid(format!("{most} is not a positive number of bytes")));
        }
        buffer.fill_to(1, &mut stream)?;
        Ok(buffer.take(cx, buffer.unread().len().min(most as usize)))
    })
}

/// Can fail.
fn socket_read_exact(cx: &Context, socket: &Socket, count: i64) -> Text {
    socket.read(cx, |mut stream, buffer| {
        if !(0..=MAX_WHOLE_BYTES as i64).contains(&count) {
            return Err(invalid(format!("a read takes 0 to {MAX_WHOLE_BYTES} bytes, not {count}")));
        }
        if !buffer.fill_to(count as usize, &mut stream)? {
            let cause = format!("it ended after {} of {count} bytes", buffer.unread().len());
            return Err(io::Error::new(ErrorKind::UnexpectedEof, cause));
        }
        Ok(buffer.take(cx, count as usize))
    })
}

/// Can fail. At the end, the next line is not found.
fn socket_read_line(cx: &Context, socket: &Socket) -> Text {
    socket.read(cx, |mut stream, buffer| {
        buffer.line(cx, &mut stream, MAX_SOCKET_LINE_BYTES)?.ok_or(ErrorKind::NotFound.into())
    })
}

/// Writes some of the text from an offset on, and says how much. Can fail.
fn socket_write(_: &Context, socket: &Socket, text: Str, from: i64) -> i64 {
    let rest = &text[clamped(from, i64::MAX, text.len())];
    let written = socket.connected(|Watched { watch, source }| {
        watch.attempt_fairly(Direction::Write, || Ok(send(source, rest, SendFlags::empty())?))
    });
    written.unwrap_or_default() as i64
}

/// Settles when an operation that would have blocked is worth trying again. `demand` is what a
/// read needs, which another reader may have buffered since.
fn socket_ready(
    cx: &Context,
    socket: &Socket,
    is_write: bool,
    demand: i64,
    is_in_async_fn: bool,
) -> Ticket {
    let State { phase, buffer, common_demand, .. } = &mut *lock(&socket.0);
    let Some(watch) = phase.watch() else { return poller::make_closed_ticket(cx) };
    if !is_write {
        let is_buffered = match demand {
            WHOLE_LINE => buffer.has_whole_line(),
            count => buffer.unread().len() as i64 >= count,
        };
        if is_buffered {
            return poller::make_ready_ticket(cx);
        }
        let is_common = *common_demand == Some(demand) || !watch.has_waiters(Direction::Read);
        *common_demand = is_common.then_some(demand);
    }
    watch.ready(cx, Direction::of(is_write), !is_in_async_fn || cx.is_only_chain())
}

fn socket_cancel_wait(_: &Context, socket: &Socket, is_write: bool, ticket: TicketRef) {
    if let Some(watch) = lock(&socket.0).phase.watch() {
        watch.cancel_wait(Direction::of(is_write), ticket);
    }
}

/// Takes effect now, or when the socket connects.
fn socket_set_no_delay(_: &Context, socket: &Socket, is_on: bool) {
    lock(&socket.0).delays = !is_on;
    socket.connected(|stream| stream.source.set_nodelay(is_on));
}

/// Can fail.
fn socket_shutdown_write(_: &Context, socket: &Socket) {
    socket.connected(|stream| stream.source.shutdown(Shutdown::Write));
}

/// `host:port`, or the empty string if the socket has never been connected.
fn socket_peer(cx: &Context, socket: &Socket) -> Text {
    lock(&socket.0).peer.map_or(Text::EMPTY, |peer| Text::new(cx, peer.to_string().as_bytes()))
}

/// The port that a socket listens on, or zero.
fn socket_port(_: &Context, socket: &Socket) -> i32 {
    let Phase::Listening(listener) = &lock(&socket.0).phase else { return 0 };
    listener.source.local_addr().map_or(0, |address| address.port().into())
}

/// Wakes whatever waits on the socket.
fn socket_close(cx: &Context, socket: &Socket) {
    let mut state = lock(&socket.0);
    state.phase = Phase::Closed;
    state.buffer = ReadBuffer::default();
    drop(state);
    cx.drain_inbox();
}
