//! Objects that more than one task can reach.
//!
//! 1. A task marks an object shared, with all that it reaches, before another task can see it.
//!    The mark is never taken back while references remain.
//! 2. Whatever is stored into a shared object is marked first.
//! 3. A shared object's count changes atomically.
//! 4. A value that holds references is read from a shared object, and retained, under the
//!    object's lock, and is written under it. The old value is released after unlocking,
//!    unless it is a string, whose release runs no code. A tag and its payload are also read and
//!    written together under the lock.
//! 5. A `Future` is never shared: only its own task touches it.
//! 6. Lowering follows rules 2 and 4 only for the types that its escape analysis marks as
//!    `may_be_shared`, so that analysis must follow every edge that [`Object::share`] follows.
//!    The heap audit checks this.
//!
//! A race can thus see a stale value, but never a freed one.

use std::sync::atomic::{Ordering, fence};

use super::{IMMORTAL, Kind, Object, SHARED, Shape};
use crate::spin::RawSpinLock;
use crate::{Context, report};

#[repr(align(128))]
struct Stripe(RawSpinLock);

/// Objects share locks by address. A thread holds one at a time: for a few loads and stores, to
/// append to a string, or to copy a value array.
static STRIPES: [Stripe; 64] = [const { Stripe(RawSpinLock::new()) }; 64];

impl Object {
    /// Marks all that this object reaches. Fails on meeting a `Future`.
    #[must_use]
    pub fn share(self, cx: &Context) -> bool {
        let mut pending = Vec::new();
        let mut next = Some(self);
        while let Some(object) = next {
            let count = object.count();
            if matches!(object.shape().kind, Kind::Frame | Kind::Ticket) {
                return false;
            }
            // An instance whose count has saturated may still hold unshared references.
            if count < IMMORTAL || (count < SHARED && !object.shape().references.is_empty()) {
                if !object.shape().may_be_shared && cx.world.settings.audit_heap {
                    report_unexpected_sharing(object.shape());
                }
                object.header().count.store(count | SHARED, Ordering::Relaxed);
                object.unwatch(cx);
                object.for_each_child(|child| pending.push(child));
                pending.extend(object.weak_partner());
            }
            next = pending.pop();
        }
        true
    }

    #[inline(never)]
    pub(super) fn retain_shared(self) {
        check_shared_count(self.header().count.fetch_add(1, Ordering::Relaxed));
    }

    /// Retains a shared object, unless its count has reached zero. Returns whether it did.
    pub(super) fn try_retain_shared(self) -> bool {
        let increment = |count| (count > SHARED).then(|| count + 1);
        let count = &self.header().count;
        count
            .try_update(Ordering::Acquire, Ordering::Relaxed, increment)
            .map(check_shared_count)
            .is_ok()
    }

    #[inline(never)]
    pub(super) fn drop_shared_reference(self) -> bool {
        let count = &self.header().count;
        if count.fetch_sub(1, Ordering::Release) != SHARED + 1 {
            return false;
        }
        fence(Ordering::Acquire);
        // While the count is zero, no other thread can upgrade to it.
        self.empty_weak_cell();
        count.store(1, Ordering::Relaxed);
        true
    }

    fn stripe(self) -> &'static RawSpinLock {
        &STRIPES[(self.word() as usize >> 4) % STRIPES.len()].0
    }

    pub fn lock(self) {
        self.stripe().lock();
    }

    pub fn unlock(self) {
        self.stripe().unlock();
    }
}

#[inline]
fn check_shared_count(count: u32) {
    if count > SHARED + IMMORTAL {
        report::fatal(format_args!("too many references to one shared object"));
    }
}

#[cold]
fn report_unexpected_sharing(shape: &Shape) -> ! {
    report::fail(format_args!(
        "heap audit: an object of type `{}` became shared, but the escape analysis marked that type as task-local\n",
        shape.name
    ))
}
