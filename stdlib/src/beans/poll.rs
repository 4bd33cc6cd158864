//! Pollers that the program owns. All but reading an event can fail.
//!
//! mio reports edges, and registering a descriptor again reports it again if it is still ready. So
//! doing that after each event makes the poller level-triggered.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::os::fd::{AsRawFd, RawFd};
use std::sync::Mutex;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use foldhash::HashMap;
use hotframe_runtime::clock::nanos_from_millis;
use hotframe_runtime::heap::{NewResource, Resource};
use hotframe_runtime::native::Native;
use hotframe_runtime::poller::{self, Direction, Watch};
use hotframe_runtime::sync::lock;
use hotframe_runtime::{Context, natives};
use mio::event::Event;
use mio::unix::SourceFd;
use mio::{Events, Interest, Poll, Token, Waker};

use super::descriptor::Descriptor;
use crate::failure::{closed, invalid, record};

pub fn natives() -> Vec<Native> {
    natives![
        poller_open,
        poller_set,
        poller_remove,
        poller_wait,
        poller_event_token,
        poller_event_flags,
        poller_handle,
        poller_wake,
        poller_close,
    ]
    .into()
}

const WAKE: Token = Token(usize::MAX);

/// An event's flags. Guest code has the same constants.
const READABLE: i64 = 1;
const WRITABLE: i64 = 2;
const HANGUP: i64 = 4;
const ERROR: i64 = 8;

/// By handle. No handle is used twice.
static WAKERS: Mutex<BTreeMap<i64, Waker>> = Mutex::new(BTreeMap::new());
static NEXT_HANDLE: AtomicI64 = AtomicI64::new(1);

/// Empty once it is closed.
struct Poller(Mutex<Option<Open>>);

impl Resource for Poller {}

struct Open {
    /// The runtime's own poller watches this one. Declared first, so that it is dropped first.
    watch: Watch,
    poll: Poll,
    handle: i64,
    registrations: HashMap<RawFd, Registration>,
    events: Events,
    /// The tokens and flags from the last wait.
    found: Vec<(i64, i64)>,
}

#[derive(Clone, Copy)]
struct Registration {
    token: i64,
    wanted: i64,
}

impl Registration {
    /// Reading is always watched, since a hangup comes with it.
    fn arm(self, poll: &Poll, number: RawFd, is_new: bool) -> io::Result<()> {
        let interest = match self.wanted & WRITABLE {
            0 => Interest::READABLE,
            _ => Interest::READABLE | Interest::WRITABLE,
        };
        let (source, token) = (&mut SourceFd(&number), Token(number as usize));
        match is_new {
            true => poll.registry().register(source, token, interest),
            false => poll.registry().reregister(source, token, interest),
        }
    }
}

fn flags(event: &Event) -> i64 {
    let flag = |flag, is_set| if is_set { flag } else { 0 };
    flag(READABLE, event.is_readable())
        | flag(WRITABLE, event.is_writable())
        | flag(HANGUP, event.is_read_closed())
        | flag(ERROR, event.is_error())
}

impl Open {
    fn new(cx: &Context) -> io::Result<Self> {
        poller::open(cx)?;
        let poll = Poll::new()?;
        let waker = Waker::new(poll.registry(), WAKE)?;
        let watch = Watch::new(cx, poll.as_raw_fd())?;
        let handle = NEXT_HANDLE.fetch_add(1, Ordering::Relaxed);
        lock(&WAKERS).insert(handle, waker);
        let (registrations, events) = (HashMap::default(), Events::with_capacity(1));
        Ok(Self { watch, poll, handle, registrations, events, found: Vec::new() })
    }

    /// Would block unless it finds an event, or has been woken.
    fn gather(&mut self) -> io::Result<()> {
        let Self { watch, poll, registrations, events, found, .. } = self;
        watch.attempt(Direction::Read, || {
            let mut is_woken = false;
            while found.is_empty() && !is_woken {
                poll.poll(events, Some(Duration::ZERO))?;
                if events.is_empty() {
                    return Err(ErrorKind::WouldBlock.into());
                }
                for event in events.iter() {
                    is_woken |= event.token() == WAKE;
                    let number = event.token().0 as RawFd;
                    let Some(registration) = registrations.get(&number) else { continue };
                    let flags = flags(event) & (registration.wanted | HANGUP | ERROR);
                    if flags != 0 {
                        found.push((registration.token, flags));
                        // It fails only if another thread has just closed the descriptor.
                        let _ = registration.arm(poll, number, false);
                    }
                }
            }
            Ok(())
        })
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        lock(&WAKERS).remove(&self.handle);
    }
}

impl Poller {
    fn attempt<T>(&self, operation: impl FnOnce(&mut Open) -> io::Result<T>) -> Option<T> {
        record(lock(&self.0).as_mut().ok_or_else(closed).and_then(operation))
    }

    fn found(&self, index: i64) -> (i64, i64) {
        lock(&self.0)
            .as_ref()
            .and_then(|open| open.found.get(index as usize).copied())
            .unwrap_or_default()
    }
}

fn poller_open(cx: &Context) -> NewResource<Poller> {
    NewResource(Poller(Mutex::new(record(Open::new(cx)))))
}

/// Replaces any registration of the descriptor.
fn poller_set(_: &Context, poller: &Poller, number: i64, token: i64, wanted: i64) -> bool {
    poller
        .attempt(|open| {
            if token == i64::MIN {
                return Err(invalid("the least int cannot be a token"));
            } else if wanted == 0 {
                return Err(invalid("an interest needs reading, writing or both"));
            }
            Descriptor::of(number).with(|socket| {
                let (number, registration) = (socket.as_raw_fd(), Registration { token, wanted });
                let arm = |is_new| registration.arm(&open.poll, number, is_new);
                arm(false).or_else(|_| arm(true))?;
                open.registrations.insert(number, registration);
                Ok(())
            })
        })
        .is_some()
}

fn poller_remove(_: &Context, poller: &Poller, number: i64) -> bool {
    poller
        .attempt(|open| {
            if let Ok(number) = RawFd::try_from(number)
                && open.registrations.remove(&number).is_some()
            {
                // It fails only if the descriptor has been closed, which has the same effect.
                let _ = open.poll.registry().deregister(&mut SourceFd(&number));
            }
            Ok(())
        })
        .is_some()
}

/// Blocks for at most `millis`, unless that is negative, and says how many events it found.
fn poller_wait(cx: &Context, poller: &Poller, most: i64, millis: i64) -> i64 {
    let deadline = (millis >= 0).then(|| cx.world.clock.after(nanos_from_millis(millis)));
    let found = poller.attempt(|open| {
        if most <= 0 {
            return Err(invalid(format!("{most} is not a positive number of events")));
        }
        let room = (most as usize).min(open.registrations.len() + 1);
        if open.events.capacity() != room {
            open.events = Events::with_capacity(room);
        }
        open.found.clear();
        while let Err(error) = open.gather() {
            let watch = &open.watch;
            let wait = || {
                watch
                    .ready(cx, Direction::Read, true)
                    .block_until(cx, deadline, |ticket| watch.cancel_wait(Direction::Read, ticket))
            };
            match error.kind() {
                ErrorKind::WouldBlock if millis == 0 || !wait() => break,
                ErrorKind::WouldBlock | ErrorKind::Interrupted => {}
                _ => return Err(error),
            }
        }
        Ok(open.found.len() as i64)
    });
    found.unwrap_or_default()
}

fn poller_event_token(_: &Context, poller: &Poller, index: i64) -> i64 {
    poller.found(index).0
}

fn poller_event_flags(_: &Context, poller: &Poller, index: i64) -> i64 {
    poller.found(index).1
}

/// Zero, which no poller has, if it is closed.
fn poller_handle(_: &Context, poller: &Poller) -> i64 {
    poller.attempt(|open| Ok(open.handle)).unwrap_or_default()
}

fn poller_wake(_: &Context, handle: i64) -> bool {
    record(lock(&WAKERS).get(&handle).ok_or_else(closed).and_then(Waker::wake)).is_some()
}

fn poller_close(_: &Context, poller: &Poller) -> bool {
    record(lock(&poller.0).take().ok_or_else(closed)).is_some()
}
