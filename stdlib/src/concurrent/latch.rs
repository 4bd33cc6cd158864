//! A count that waiters wait to see reach zero.

use hotframe_runtime::heap::{NewResource, Resource};
use hotframe_runtime::native::{Native, Suspended, TicketRef};
use hotframe_runtime::spin::SpinLock;
use hotframe_runtime::waiting::{WaitList, Waiter, skip_wait};
use hotframe_runtime::{Context, Reason, Ticket, natives, observe};

pub fn natives() -> Vec<Native> {
    natives![
        latch_new,
        latch_for_thread,
        latch_count_down,
        latch_park,
        latch_enqueue,
        latch_cancel_wait,
        latch_block
    ]
    .into()
}

struct Latch {
    state: SpinLock<(i64, WaitList)>,
    reason: Reason,
}

impl Resource for Latch {}

impl Latch {
    /// Returns `None` if the latch is open.
    fn enqueue_ticket(&self, cx: &Context) -> Option<Ticket> {
        let (1.., waiters) = &mut *self.state.lock() else { return None };
        let (ticket, waiter) = Waiter::with_ticket(cx, self.reason, false);
        waiters.push_back(waiter);
        Some(ticket)
    }
}

fn new(count: i64, reason: Reason) -> NewResource<Latch> {
    NewResource(Latch { state: SpinLock::new((count, WaitList::default())), reason })
}

fn latch_new(_: &Context, count: i64) -> NewResource<Latch> {
    new(count, Reason::Latch)
}

/// One that opens when a thread ends.
fn latch_for_thread(_: &Context) -> NewResource<Latch> {
    new(1, Reason::Join)
}

fn latch_count_down(cx: &Context, latch: &Latch) {
    if latch.reason == Reason::Join {
        observe::thread_returning(cx);
    }
    let mut state = latch.state.lock();
    let (count, waiters) = &mut *state;
    *count = count.saturating_sub(1);
    if *count <= 0 {
        let waiters = std::mem::take(waiters);
        drop(state);
        waiters.wake_all(cx);
    }
}

fn latch_park(cx: &Context, caller: Suspended, latch: &Latch) {
    match &mut *latch.state.lock() {
        (..=0, _) => skip_wait(cx, caller, latch.reason),
        (_, waiters) => waiters.push_back(Waiter::park_task(cx, caller, latch.reason)),
    }
}

/// As `latch_park`, for a chain, which calls `latch_cancel_wait` if it is cancelled.
fn latch_enqueue(cx: &Context, latch: &Latch) -> Ticket {
    latch.enqueue_ticket(cx).unwrap_or_else(|| Ticket::settled(cx, latch.reason, 0))
}

fn latch_cancel_wait(cx: &Context, latch: &Latch, ticket: TicketRef) {
    let waiter = latch.state.lock().1.remove(ticket.wait_key());
    waiter.into_iter().for_each(|waiter| waiter.wake(cx));
}

/// As `latch_park`, but blocks the thread.
fn latch_block(cx: &Context, latch: &Latch) {
    latch.enqueue_ticket(cx).into_iter().for_each(|ticket| ticket.block(cx));
}
