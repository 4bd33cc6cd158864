//! The one `mio::Poll`, and the descriptors that it watches.
//!
//! mio reports edges. Each direction of a descriptor counts them, and remembers the count from
//! before the last call that would have blocked. A wait goes to sleep only if the two are equal,
//! so an edge that comes just after `WouldBlock` is never lost. Tokens are never reused, so an
//! event for a closed descriptor finds nobody.
//!
//! An edge notifies one waiter, and each call that does not block notifies the next. So the cost of
//! an edge does not depend on how many are waiting.

use std::cell::Cell;
use std::io::{self, ErrorKind};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Duration;

use mio::event::Event;
use mio::unix::SourceFd;
use mio::{Events, Interest, Poll, Registry, Token};
use rustc_hash::FxHashMap;

use crate::clock::Nanos;
use crate::limits::{EVENTS_PER_POLL, FIRST_OWN_DESCRIPTOR, MAX_READY_STREAK, SHORT_READ_TRUST};
use crate::native::TicketRef;
use crate::sync::lock;
use crate::waiting::{WaitQueue, WaitSource, Waiter};
use crate::{Context, Frame, Reason, Ticket, scheduler};

const INTERRUPT: Token = Token(0);

/// What a ticket from [`Watch::ready`] settles with.
const TRY_AGAIN: i64 = 0;
const CLOSED: i64 = 1;

thread_local! {
    /// The last read that left room, if this thread has used no other descriptor since.
    static SHORT_READ: Cell<Option<ShortRead>> = const { Cell::new(None) };
}

#[derive(Clone, Copy)]
struct ShortRead {
    token: Token,
    /// The count from before the read.
    edges: u64,
    at: Nanos,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Read,
    Write,
}

impl Direction {
    const ALL: [Self; 2] = [Self::Read, Self::Write];

    pub fn of(is_write: bool) -> Self {
        if is_write { Self::Write } else { Self::Read }
    }
}

/// A descriptor's place in the poller. It must be closed or dropped before the descriptor is.
pub struct Watch {
    descriptor: RawFd,
    token: Token,
    source: Arc<Source>,
}

struct Source {
    weak_self: Weak<Self>,
    poller: &'static Poller,
    sides: [Side; 2],
    /// It has been seen to hold an end, an error or urgent data, at which a read stops short.
    has_barrier: AtomicBool,
    /// By direction. `None` once the watch is closed.
    waiters: Mutex<Option<[WaitQueue; 2]>>,
}

struct Side {
    edges: AtomicU64,
    /// The count of edges from before the last call that would have blocked.
    exhausted: AtomicU64,
    /// How many calls in a row have not had to wait.
    streak: AtomicU32,
    /// The length of its wait queue. Written under the lock of `waiters`.
    waiter_count: AtomicUsize,
}

impl Side {
    fn is_ready(&self) -> bool {
        self.edges.load(Acquire) != self.exhausted.load(Acquire)
    }
}

impl Source {
    /// Applies `update` to a wait queue, and keeps the counts of waiters. Returns `None` if the watch
    /// is closed.
    fn update_queue<T>(
        &self,
        direction: Direction,
        update: impl FnOnce(&mut WaitQueue, &Side) -> T,
    ) -> Option<T> {
        let mut waiters = lock(&self.waiters);
        let queue = &mut waiters.as_mut()?[direction as usize];
        let side = &self.sides[direction as usize];
        let old_length = queue.len();
        let result = update(queue, side);
        if queue.len() != old_length {
            side.waiter_count.store(queue.len(), Relaxed);
            self.poller.waits.fetch_add(queue.len().wrapping_sub(old_length), Relaxed);
        }
        Some(result)
    }

    fn add_edge(&self, direction: Direction) {
        self.update_queue(direction, |queue, side| {
            side.edges.fetch_add(1, AcqRel);
            queue.notify_one()
        });
    }
}

impl WaitSource for Source {
    fn recheck(&self) {
        for direction in Direction::ALL {
            self.update_queue(direction, |queue, side| queue.recheck(side.is_ready()));
        }
    }
}

impl Watch {
    pub fn new(cx: &Context, descriptor: RawFd) -> io::Result<Self> {
        let poller = cx.world.scheduler.poller.open()?;
        let token = Token(poller.next_token.fetch_add(1, Relaxed));
        let side = |_| Side {
            edges: 1.into(),
            exhausted: 0.into(),
            streak: 0.into(),
            waiter_count: 0.into(),
        };
        let waiters = Mutex::new(Some(Default::default()));
        let source = Arc::new_cyclic(|weak_self| Source {
            weak_self: Weak::clone(weak_self),
            poller,
            sides: std::array::from_fn(side),
            has_barrier: false.into(),
            waiters,
        });
        let mut sources = lock(&poller.sources);
        let interest = Interest::READABLE | Interest::WRITABLE;
        #[cfg(target_os = "linux")]
        let interest = interest | Interest::PRIORITY;
        poller.registry.register(&mut SourceFd(&descriptor), token, interest)?;
        sources.insert(token, Arc::clone(&source));
        Ok(Self { descriptor, token, source })
    }

    /// Makes a call that does not block, and notes whether it would have.
    pub fn attempt<T>(
        &self,
        direction: Direction,
        call: impl FnOnce() -> io::Result<T>,
    ) -> io::Result<T> {
        let side = &self.source.sides[direction as usize];
        let edges = side.edges.load(Acquire);
        SHORT_READ.set(SHORT_READ.get().filter(|read| read.token == self.token));
        let outcome = call();
        if outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
            side.exhausted.fetch_max(edges, AcqRel);
            side.streak.store(0, Relaxed);
        } else if self.has_waiters(direction) {
            self.notify_one(direction);
        }
        outcome
    }

    /// As [`attempt`](Self::attempt), but now and then asks for a wait that ends at once. A task
    /// on a descriptor that is always ready would otherwise never give up its thread.
    pub fn attempt_fairly<T>(
        &self,
        direction: Direction,
        call: impl FnOnce() -> io::Result<T>,
    ) -> io::Result<T> {
        let side = &self.source.sides[direction as usize];
        if side.streak.fetch_add(1, Relaxed) < MAX_READY_STREAK {
            return self.attempt(direction, call);
        }
        side.streak.store(0, Relaxed);
        side.edges.fetch_add(1, AcqRel);
        Err(ErrorKind::WouldBlock.into())
    }

    /// Reads a stream fairly. A read that has just left some of its `room` has emptied the stream,
    /// so the next one waits without asking. That is one system call in three for a server.
    pub fn read(&self, room: usize, read: impl FnOnce() -> io::Result<usize>) -> io::Result<usize> {
        let (token, clock) = (self.token, &scheduler::world().clock);
        self.attempt_fairly(Direction::Read, || {
            let edges = self.source.sides[Direction::Read as usize].edges.load(Acquire);
            if let Some(last) = SHORT_READ.take()
                && last.edges == edges
                && !self.source.has_barrier.load(Relaxed)
                && clock.real() - last.at < SHORT_READ_TRUST
            {
                return Err(ErrorKind::WouldBlock.into());
            }
            let count = read()?;
            let is_short = (1..room).contains(&count) && !clock.is_virtual();
            SHORT_READ.set(is_short.then(|| ShortRead { token, edges, at: clock.real() }));
            Ok(count)
        })
    }

    /// The ticket settles when another attempt may succeed, or the watch is closed. `is_exclusive`
    /// is as for [`Waiter::with_ticket`].
    pub fn ready(&self, cx: &Context, direction: Direction, is_exclusive: bool) -> Ticket {
        let ticket = self.source.update_queue(direction, |queue, side| {
            if side.is_ready() {
                return make_ready_ticket(cx);
            }
            let (ticket, waiter) = Waiter::with_ticket(cx, Reason::Io, is_exclusive);
            queue.push_back(&self.source.weak_self, waiter);
            ticket
        });
        ticket.unwrap_or_else(|| make_closed_ticket(cx))
    }

    /// For a wait from [`ready`](Self::ready) that no attempt will follow.
    pub fn cancel_wait(&self, direction: Direction, ticket: TicketRef) {
        let key = ticket.wait_key();
        self.source.update_queue(direction, |queue, side| queue.cancel(key, side.is_ready()));
    }

    /// It is exact if the caller holds the lock under which it calls [`ready`](Self::ready).
    #[inline]
    pub fn has_waiters(&self, direction: Direction) -> bool {
        self.source.sides[direction as usize].waiter_count.load(Relaxed) > 0
    }

    /// Acts as an edge does, for data that the system no longer knows of.
    pub fn notify_one(&self, direction: Direction) {
        self.source.add_edge(direction);
    }

    pub fn notify_all(&self, direction: Direction) {
        self.source.update_queue(direction, |queue, _| queue.notify_all());
    }

    /// Stops watching, and ends every wait.
    pub fn close(&self) {
        let poller = self.source.poller;
        let mut waiters = lock(&self.source.waiters);
        let Some(queues) = waiters.take() else { return };
        for mut list in queues.map(|mut queue| queue.notify_all()) {
            let waiter_count = list.len();
            std::iter::from_fn(|| list.pop_front()).for_each(|waiter| waiter.wake_with(CLOSED));
            poller.waits.fetch_sub(waiter_count, Relaxed);
        }
        // It fails only if the descriptor has been closed, which has the same effect.
        let _ = poller.registry.deregister(&mut SourceFd(&self.descriptor));
        drop(waiters);
        lock(&poller.sources).remove(&self.token);
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.close();
    }
}

/// A ticket for a wait whose retry may succeed at once.
pub fn make_ready_ticket(cx: &Context) -> Ticket {
    Ticket::settled(cx, Reason::Io, TRY_AGAIN)
}

/// A ticket for a wait on a descriptor that is closed.
pub fn make_closed_ticket(cx: &Context) -> Ticket {
    Ticket::settled(cx, Reason::Io, CLOSED)
}

/// Whether a settled ticket is from a watch that was closed.
pub(crate) fn was_closed(ticket: Frame) -> bool {
    Reason::of(ticket) == Reason::Io && ticket.result_word() == Some(CLOSED as u64)
}

/// Opens the poller now, so that doing so later cannot sway which number a descriptor gets.
pub fn open(cx: &Context) -> io::Result<()> {
    cx.world.scheduler.poller.open().map(drop)
}

/// Opens descriptors with numbers that leave the low ones to the program, which can see them.
pub fn aside<T>(open: impl FnOnce() -> T) -> T {
    let plug = || rustix::io::fcntl_dupfd_cloexec(io::stderr(), 0).ok();
    let is_low = |plug: &OwnedFd| plug.as_raw_fd() < FIRST_OWN_DESCRIPTOR;
    let _plugs: Vec<_> = std::iter::from_fn(plug).take_while(is_low).collect();
    open()
}

/// The poller, which a program that never waits does not pay for.
#[derive(Default)]
pub(crate) struct LazyPoller {
    poller: OnceLock<Poller>,
    opening: Mutex<()>,
}

impl LazyPoller {
    pub fn get(&self) -> Option<&Poller> {
        self.poller.get()
    }

    pub fn open(&self) -> io::Result<&Poller> {
        let _opening = lock(&self.opening);
        match self.get() {
            Some(poller) => Ok(poller),
            // Under a tight limit on descriptors, any numbers will do.
            None => aside(Poller::new)
                .or_else(|_| Poller::new())
                .map(|poller| self.poller.get_or_init(|| poller)),
        }
    }
}

pub(crate) struct Poller {
    poll: Mutex<(Poll, Events)>,
    registry: Registry,
    interrupts: mio::Waker,
    sources: Mutex<FxHashMap<Token, Arc<Source>>>,
    next_token: AtomicUsize,
    /// How many tickets are queued on descriptors.
    waits: AtomicUsize,
}

/// What one poll found, not yet passed on.
#[must_use]
#[derive(Default)]
pub(crate) struct ReadyEvents(Vec<(Arc<Source>, [bool; 2])>);

impl Poller {
    fn new() -> io::Result<Self> {
        let poll = Poll::new()?;
        let registry = poll.registry().try_clone()?;
        let interrupts = mio::Waker::new(&registry, INTERRUPT)?;
        Ok(Self {
            poll: Mutex::new((poll, Events::with_capacity(EVENTS_PER_POLL))),
            registry,
            interrupts,
            sources: Mutex::default(),
            next_token: (INTERRUPT.0 + 1).into(),
            waits: 0.into(),
        })
    }

    pub fn has_waits(&self) -> bool {
        self.waits.load(Relaxed) > 0
    }

    /// Ends the current or the next [`poll`](Self::poll).
    pub fn interrupt(&self) {
        // It fails only for a descriptor that is closed, which this one never is.
        let _ = self.interrupts.wake();
    }

    pub fn poll(&self, timeout: Option<Duration>) -> ReadyEvents {
        let (poll, events) = &mut *lock(&self.poll);
        // A signal is the only cause of failure, and the caller looks again whatever it gets.
        if poll.poll(events, timeout).is_err() {
            return ReadyEvents::default();
        }
        let sources = lock(&self.sources);
        let found = |event: &Event| {
            let source = sources.get(&event.token())?;
            let has_barrier = event.is_read_closed() || event.is_error() || event.is_priority();
            if has_barrier {
                source.has_barrier.store(true, Relaxed);
            }
            let readable = event.is_readable() || has_barrier;
            let writable = event.is_writable() || event.is_write_closed() || event.is_error();
            Some((Arc::clone(source), [readable, writable]))
        };
        ReadyEvents(events.iter().filter_map(found).collect())
    }

    /// Wakes whatever waits for the descriptors that a poll found ready.
    pub fn deliver(&self, ready_events: ReadyEvents) {
        for (source, is_ready) in ready_events.0 {
            let directions = Direction::ALL.into_iter().filter(|&it| is_ready[it as usize]);
            directions.for_each(|direction| source.add_edge(direction));
        }
    }
}

impl ReadyEvents {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
