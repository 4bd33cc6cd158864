//! The program's descriptors, which it may also name by number.
//!
//! 1. A [`Descriptor`] stands for one opening. Once closed it never touches its number again, so a
//!    wait or an owner that outlives it cannot meet whatever gets the number next.
//! 2. A number is the program's if it is in [`TABLE`], or was inherited. All that Rust opens is
//!    closed on `exec`, which is how the runtime's own descriptors differ from inherited ones.
//! 3. No system call blocks. A call that should waits for the poller, and tries again.

use std::io::{self, ErrorKind};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::sync::{Arc, Mutex};

use hotframe_runtime::clock::{Nanos, nanos_from_millis};
use hotframe_runtime::heap::{NewResource, Resource};
use hotframe_runtime::native::{Native, TicketRef};
use hotframe_runtime::poller::{self, Direction, Watch};
use hotframe_runtime::sync::lock;
use hotframe_runtime::{Context, Ticket, natives, output};
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::{FdFlags, fcntl_getfd};
use rustix::stdio::raw_stdout;
use socket2::Socket;

use crate::failure::{closed, invalid, record};

pub fn natives() -> Vec<Native> {
    natives![
        descriptor_of,
        descriptor_number,
        descriptor_keep_open,
        descriptor_close,
        descriptor_set_nonblocking,
        descriptor_set_timeouts,
        descriptor_probe,
        descriptor_is_awaited,
        descriptor_park,
        descriptor_unpark,
    ]
    .into()
}

/// By number.
static TABLE: Mutex<Vec<Option<Descriptor>>> = Mutex::new(Vec::new());

/// Empty once it is closed.
#[derive(Clone, Default)]
pub struct Descriptor(Arc<Mutex<Option<Open>>>);

struct Open {
    /// Made by the first wait. Declared first, so that it is dropped while the number is still open.
    watch: Option<Watch>,
    socket: Socket,
    is_nonblocking: bool,
    /// By direction, as is the next.
    timeouts: [Option<Nanos>; 2],
    is_awaited: [bool; 2],
}

/// How long a call waits for its descriptor.
#[derive(Clone, Copy)]
pub enum Patience {
    /// As the descriptor's mode and timeouts say.
    AsSet,
    /// In milliseconds, or for ever if negative.
    For(i64),
}

impl Open {
    fn new(socket: Socket) -> Self {
        Self {
            watch: None,
            socket,
            is_nonblocking: false,
            timeouts: [None; 2],
            is_awaited: [false; 2],
        }
    }

    /// Makes a call that does not block. If it would have, the watch knows.
    fn attempt<T>(
        &mut self,
        cx: &Context,
        direction: Direction,
        call: impl FnOnce(&Socket) -> io::Result<T>,
    ) -> io::Result<T> {
        let watch = match &mut self.watch {
            Some(watch) => watch,
            none => none.insert(Watch::new(cx, self.socket.as_raw_fd())?),
        };
        watch.attempt(direction, || call(&self.socket))
    }
}

impl Descriptor {
    pub fn adopt(socket: impl Into<OwnedFd>) -> Self {
        Self::enter(&mut lock(&TABLE), socket.into())
    }

    fn enter(table: &mut Vec<Option<Self>>, descriptor: OwnedFd) -> Self {
        let number = descriptor.as_raw_fd() as usize;
        table.resize(table.len().max(number + 1), None);
        let open = Open::new(descriptor.into());
        table[number].insert(Self(Arc::new(Mutex::new(Some(open))))).clone()
    }

    /// What a number means now: a closed descriptor, if it is not the program's.
    #[expect(unsafe_code, reason = "an inherited descriptor is only a number")]
    pub fn of(number: i64) -> Self {
        let Ok(number @ 0..) = RawFd::try_from(number) else { return Self::default() };
        let mut table = lock(&TABLE);
        if let Some(Some(known)) = table.get(number as usize) {
            return known.clone();
        }
        // SAFETY: asking for the flags of a number has no effect, whether or not it is open.
        match fcntl_getfd(unsafe { BorrowedFd::borrow_raw(number) }) {
            Ok(flags) if !flags.contains(FdFlags::CLOEXEC) => {
                // SAFETY: it is open, and by rule 2 has no owner.
                Self::enter(&mut table, unsafe { OwnedFd::from_raw_fd(number) })
            }
            _ => Self::default(),
        }
    }

    fn open<T>(&self, operation: impl FnOnce(&mut Open) -> io::Result<T>) -> io::Result<T> {
        lock(&self.0).as_mut().ok_or_else(closed).and_then(operation)
    }

    /// For a call that never waits.
    pub fn with<T>(&self, call: impl FnOnce(&Socket) -> io::Result<T>) -> io::Result<T> {
        self.open(|open| call(&open.socket))
    }

    /// Repeats a call until it would not block, or until patience runs out.
    pub fn persist<T>(
        &self,
        cx: &Context,
        direction: Direction,
        patience: Patience,
        mut call: impl FnMut(&Socket) -> io::Result<T>,
    ) -> io::Result<T> {
        let (timeout, first) = self.open(|open| {
            let timeout = match patience {
                Patience::AsSet if open.is_nonblocking => Some(0),
                Patience::AsSet => open.timeouts[direction as usize],
                Patience::For(millis) => (millis >= 0).then(|| nanos_from_millis(millis)),
            };
            Ok((timeout, call(&open.socket)))
        })?;
        if timeout == Some(0) || !would_block(&first) {
            return first;
        }
        let deadline = timeout.map(|timeout| cx.world.clock.after(timeout));
        loop {
            let outcome = self.open(|open| open.attempt(cx, direction, &mut call));
            if !would_block(&outcome) {
                return outcome;
            }
            let cancel = |ticket: TicketRef| self.cancel_wait(direction, ticket);
            if !self.ready(cx, direction, true).block_until(cx, deadline, cancel) {
                return Err(ErrorKind::TimedOut.into());
            }
        }
    }

    fn ready(&self, cx: &Context, direction: Direction, blocks: bool) -> Ticket {
        match lock(&self.0).as_ref().and_then(|open| open.watch.as_ref()) {
            Some(watch) => watch.ready(cx, direction, blocks),
            None => poller::make_closed_ticket(cx),
        }
    }

    fn cancel_wait(&self, direction: Direction, ticket: TicketRef) {
        if let Some(Open { watch: Some(watch), .. }) = &*lock(&self.0) {
            watch.cancel_wait(direction, ticket);
        }
    }

    fn set_awaited(&self, writes: bool, is_awaited: bool) {
        if let Some(open) = &mut *lock(&self.0) {
            open.is_awaited[usize::from(writes)] = is_awaited;
        }
    }

    /// Ends every wait on it.
    pub fn close(&self) -> io::Result<()> {
        let mut table = lock(&TABLE);
        let open = lock(&self.0).take().ok_or_else(closed)?;
        table[open.socket.as_raw_fd() as usize] = None;
        Ok(())
    }
}

fn would_block<T>(outcome: &io::Result<T>) -> bool {
    outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
}

/// A descriptor as guest code holds it.
#[derive(Default)]
pub struct Held {
    pub descriptor: Descriptor,
    closes_on_drop: Mutex<bool>,
}

impl Resource for Held {}

impl Held {
    /// Records the outcome of opening a descriptor.
    pub fn owner(opened: io::Result<Self>) -> NewResource<Self> {
        NewResource(record(opened).unwrap_or_default())
    }

    pub fn new(socket: impl Into<OwnedFd>) -> Self {
        Self { descriptor: Descriptor::adopt(socket), closes_on_drop: true.into() }
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        if *lock(&self.closes_on_drop) {
            // It may have been closed already, by number.
            let _ = self.descriptor.close();
        }
    }
}

fn descriptor_of(_: &Context, number: i64) -> NewResource<Held> {
    NewResource(Held { descriptor: Descriptor::of(number), closes_on_drop: false.into() })
}

/// -1 if it is closed.
fn descriptor_number(_: &Context, held: &Held) -> i64 {
    held.descriptor.with(|socket| Ok(socket.as_raw_fd().into())).unwrap_or(-1)
}

/// Leaves closing to whoever has the number.
fn descriptor_keep_open(_: &Context, held: &Held) {
    *lock(&held.closes_on_drop) = false;
}

/// Can fail.
fn descriptor_close(_: &Context, held: &Held) -> bool {
    if held.descriptor.with(|socket| Ok(socket.as_raw_fd())).ok() == Some(raw_stdout()) {
        output::flush_blocking();
    }
    record(held.descriptor.close()).is_some()
}

/// Can fail.
fn descriptor_set_nonblocking(_: &Context, held: &Held, is_on: bool) -> bool {
    record(held.descriptor.open(|open| {
        open.is_nonblocking = is_on;
        Ok(())
    }))
    .is_some()
}

/// In milliseconds, with zero for none. Can fail.
fn descriptor_set_timeouts(_: &Context, held: &Held, read: i64, write: i64) -> bool {
    record(held.descriptor.open(|open| {
        if read < 0 || write < 0 {
            return Err(invalid("a timeout cannot be negative"));
        }
        open.timeouts = [read, write].map(|millis| (millis > 0).then(|| nanos_from_millis(millis)));
        Ok(())
    }))
    .is_some()
}

/// Would block unless it is ready now. Fails otherwise if it is closed, or cannot be watched.
fn descriptor_probe(cx: &Context, held: &Held, writes: bool) -> bool {
    let wanted = if writes { PollFlags::OUT } else { PollFlags::IN };
    let probe = |socket: &Socket| {
        let poll =
            || rustix::event::poll(&mut [PollFd::new(socket, wanted)], Some(&Timespec::default()));
        match rustix::io::retry_on_intr(poll)? {
            0 => Err(ErrorKind::WouldBlock.into()),
            _ => Ok(()),
        }
    };
    record(held.descriptor.open(|open| open.attempt(cx, Direction::of(writes), probe))).is_some()
}

fn descriptor_is_awaited(_: &Context, held: &Held, writes: bool) -> bool {
    lock(&held.descriptor.0).as_ref().is_some_and(|open| open.is_awaited[usize::from(writes)])
}

/// Settles when another probe is worth making.
fn descriptor_park(cx: &Context, held: &Held, writes: bool) -> Ticket {
    held.descriptor.set_awaited(writes, true);
    held.descriptor.ready(cx, Direction::of(writes), false)
}

/// Follows each `descriptor_park`, whether its wait ended or was cancelled.
fn descriptor_unpark(_: &Context, held: &Held, writes: bool, ticket: TicketRef) {
    held.descriptor.set_awaited(writes, false);
    held.descriptor.cancel_wait(Direction::of(writes), ticket);
}
