//! One atomic word, under atomics of every type.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicI64, fence};

use hotframe_runtime::heap::{NewResource, Resource};
use hotframe_runtime::native::Native;
use hotframe_runtime::spin::SpinLock;
use hotframe_runtime::waiting::{WaitList, Waiter};
use hotframe_runtime::{Context, Reason, natives};

pub fn natives() -> Vec<Native> {
    natives![
        atomic_new,
        atomic_get,
        atomic_set,
        atomic_compare_and_set,
        atomic_add,
        atomic_wait,
        atomic_notify,
        atomic_fence
    ]
    .into()
}

/// The word, and the threads that wait for it to change.
struct Atomic(AtomicI64, SpinLock<WaitList>);

impl Resource for Atomic {}

fn atomic_new(_: &Context, value: i64) -> NewResource<Atomic> {
    NewResource(Atomic(value.into(), SpinLock::default()))
}

fn atomic_get(_: &Context, atomic: &Atomic) -> i64 {
    atomic.0.load(SeqCst)
}

fn atomic_set(_: &Context, atomic: &Atomic, value: i64) {
    atomic.0.store(value, SeqCst);
}

fn atomic_compare_and_set(_: &Context, atomic: &Atomic, expected: i64, value: i64) -> bool {
    atomic.0.compare_exchange(expected, value, SeqCst, SeqCst).is_ok()
}

/// Gives the sum.
fn atomic_add(_: &Context, atomic: &Atomic, amount: i64) -> i64 {
    atomic.0.fetch_add(amount, SeqCst).wrapping_add(amount)
}

/// Blocks the thread while the word is `value`. False if `nanos`, unless negative, pass first.
fn atomic_wait(cx: &Context, Atomic(word, waiters): &Atomic, value: i64, nanos: i64) -> bool {
    let deadline = u64::try_from(nanos).ok().map(|nanos| cx.world.clock.after(nanos));
    loop {
        let mut queue = waiters.lock();
        if word.load(SeqCst) != value {
            return true;
        }
        let (ticket, waiter) = Waiter::with_ticket(cx, Reason::Latch, true);
        queue.push_back(waiter);
        drop(queue);
        if !ticket.block_until(cx, deadline, |ticket| _ = waiters.lock().remove(ticket.wait_key()))
        {
            return word.load(SeqCst) != value;
        }
    }
}

/// Wakes up to `most` waiters, and says how many.
fn atomic_notify(_: &Context, Atomic(_, waiters): &Atomic, most: i64) -> i64 {
    let mut queue = waiters.lock();
    let woken: Vec<_> = std::iter::from_fn(|| queue.pop_front()).take(most as usize).collect();
    drop(queue);
    woken.len() as i64
}

fn atomic_fence(_: &Context) {
    fence(SeqCst);
}
