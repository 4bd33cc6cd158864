//! The natives of channels. Guest code packs each payload into a word, and frees any that are left.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use hotframe_runtime::heap::{Resource, SharedResource};
use hotframe_runtime::native::{Native, Suspended, TicketRef};
use hotframe_runtime::waiting::{self, ReceiveError, Side, WaitSource, Waiter, skip_wait};
use hotframe_runtime::{Context, Reason, Ticket, natives};

use crate::failure::{closed, record};
use crate::limits::{SENDER_NAP, YIELDS_BEFORE_BLOCKING};

pub fn natives() -> Vec<Native> {
    natives![
        channel_new,
        channel_send,
        channel_receive,
        channel_explain_nothing,
        channel_park,
        channel_enqueue,
        channel_cancel_wait,
        channel_send_blocking,
        channel_receive_blocking,
        channel_close,
        channel_is_closed,
    ]
    .into()
}

/// What a receive gives when it has taken nothing, so that one word is its whole answer. Guest code
/// has the same constants.
const NOTHING: i64 = -0x7fff_5eed_0bad_f00d;

/// Why a receive gave [`NOTHING`].
const MUST_WAIT: i32 = 0;
const WAS_PAYLOAD: i32 = 1;
const DRAINED: i32 = 2;

struct Channel {
    queue: waiting::Channel,
    weak_self: Weak<Self>,
    /// Set once it is closed, or has carried [`NOTHING`]. Until then a try can only have failed for
    /// the plain reason, and asking why takes no lock.
    is_unusual: AtomicBool,
    /// A thread is giving its core away until there is room.
    has_yielding_sender: AtomicBool,
}

impl Resource for Channel {}

impl WaitSource for Channel {
    fn recheck(&self) {
        self.queue.recheck();
    }
}

impl Channel {
    fn enqueue_ticket(&self, cx: &Context, is_sending: bool, blocks: bool) -> Ticket {
        let Some(wait) = self.queue.begin_wait(cx, get_side(is_sending)) else {
            return Ticket::settled(cx, Reason::Channel, 0);
        };
        let (ticket, waiter) = Waiter::with_ticket(cx, Reason::Channel, blocks);
        wait.enqueue(&self.weak_self, waiter);
        ticket
    }
}

#[inline]
fn get_side(is_sending: bool) -> Side {
    if is_sending { Side::Sender } else { Side::Receiver }
}

/// `capacity` must be positive.
fn channel_new(_: &Context, capacity: i64) -> SharedResource<Channel> {
    SharedResource(Arc::new_cyclic(|weak_self| Channel {
        weak_self: Weak::clone(weak_self),
        queue: waiting::Channel::new(capacity as usize),
        is_unusual: false.into(),
        has_yielding_sender: false.into(),
    }))
}

/// Returns `false` if the channel is full or closed.
#[inline(always)]
fn channel_send(cx: &Context, channel: &Channel, word: i64) -> bool {
    channel.queue.try_send(cx, word)
}

#[inline(always)]
fn channel_receive(cx: &Context, channel: &Channel) -> i64 {
    let is_ordinary = |word| {
        if word == NOTHING {
            channel.is_unusual.store(true, Relaxed);
        }
        word != NOTHING
    };
    channel.queue.try_receive_if(cx, is_ordinary).unwrap_or(NOTHING)
}

/// Takes the next payload if it happens to equal [`NOTHING`].
fn channel_explain_nothing(cx: &Context, channel: &Channel) -> i32 {
    if !channel.is_unusual.load(Relaxed) {
        return MUST_WAIT;
    }
    match channel.queue.try_receive_if(cx, |word| word == NOTHING) {
        Ok(_) => WAS_PAYLOAD,
        Err(ReceiveError::Closed) => DRAINED,
        Err(ReceiveError::Empty | ReceiveError::Rejected) => MUST_WAIT,
    }
}

/// Parks the task until another try at sending, or at receiving, is worth making.
fn channel_park(cx: &Context, caller: Suspended, channel: &Channel, is_sending: bool) {
    match channel.queue.begin_wait(cx, get_side(is_sending)) {
        Some(wait) => {
            wait.enqueue(&channel.weak_self, Waiter::park_task(cx, caller, Reason::Channel))
        }
        None => skip_wait(cx, caller, Reason::Channel),
    }
}

/// As `channel_park`, for a chain, which calls `channel_cancel_wait` if it is cancelled.
fn channel_enqueue(cx: &Context, channel: &Channel, is_sending: bool) -> Ticket {
    channel.enqueue_ticket(cx, is_sending, false)
}

fn channel_cancel_wait(cx: &Context, channel: &Channel, is_sending: bool, ticket: TicketRef) {
    channel.queue.cancel_wait(cx, get_side(is_sending), ticket.wait_key());
}

/// Waits for another try to be worth making. A thread first gives its core away a few times, which
/// lets the other side get through a batch without waking it for each word.
fn block(cx: &Context, channel: &Channel, sending: bool, tries: &mut u32) {
    *tries += 1;
    if *tries > YIELDS_BEFORE_BLOCKING {
        channel.enqueue_ticket(cx, sending, true).block(cx);
    } else if !sending {
        std::thread::yield_now();
    } else if channel.has_yielding_sender.swap(true, Relaxed) {
        // One sender keeps it full. Two would only yield to each other.
        std::thread::sleep(SENDER_NAP);
    } else {
        std::thread::yield_now();
        channel.has_yielding_sender.store(false, Relaxed);
    }
}

/// False if the channel is closed.
fn channel_send_blocking(cx: &Context, channel: &Channel, word: i64) -> bool {
    let mut tries = 0;
    while !channel_send(cx, channel, word) {
        if channel_is_closed(cx, channel) {
            return false;
        }
        block(cx, channel, true, &mut tries);
    }
    true
}

/// Fails once the channel is closed and drained.
fn channel_receive_blocking(cx: &Context, channel: &Channel) -> i64 {
    let mut tries = 0;
    let received = loop {
        match channel_receive(cx, channel) {
            NOTHING => match channel_explain_nothing(cx, channel) {
                WAS_PAYLOAD => break Ok(NOTHING),
                DRAINED => break Err(closed()),
                _ => block(cx, channel, false, &mut tries),
            },
            word => break Ok(word),
        }
    };
    record(received).unwrap_or_default()
}

fn channel_close(cx: &Context, channel: &Channel) {
    channel.is_unusual.store(true, Relaxed);
    channel.queue.close(cx);
}

fn channel_is_closed(cx: &Context, channel: &Channel) -> bool {
    channel.is_unusual.load(Relaxed) && channel.queue.is_closed(cx)
}
