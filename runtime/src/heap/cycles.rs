//! Reclaims cycles among the objects of one task, by trial deletion.
//!
//! Retains and releases do nothing for the collector. Instead, lowered code has an object
//! *watched* before a store into it that could close a cycle, so every cycle has a watched member.
//! Once enough are watched, the collector takes all that they reach, and subtracts the references
//! that those objects hold to each other. What still has a reference is held from outside, and so
//! is all that it reaches. The rest is garbage, and is freed with no destructor run.
//!
//! A watched object keeps its place in the list, plus one, in its last word. It leaves the list
//! when it is freed or shared.

use std::sync::atomic::Ordering::Relaxed;

use super::{IMMORTAL, Object, SHARED};
use crate::Context;

/// Added to the count of an object on trial, which so needs no table. No guest code runs meanwhile,
/// and no shared count comes near it.
const SUSPECT: u32 = SHARED + IMMORTAL + IMMORTAL / 2;
/// A greater count leaves no room for that.
const MAX_TRIED: u32 = u32::MAX - SUSPECT;

/// Collecting less often than this would let a few large cycles pile up.
const MIN_GROWTH: usize = 1000;

#[derive(Default)]
pub(crate) struct Watched {
    objects: Vec<Object>,
    /// How many are added before the next collection, beyond `MIN_GROWTH`. It is the live work of
    /// the last, so that collecting costs a constant for each.
    allowance: usize,
    after_last: usize,
}

impl Object {
    /// The caller holds references to this object, and to whatever it is about to store.
    #[inline]
    pub(crate) fn watch(self, cx: &Context) {
        if let Some(word) = self.watch_word().filter(|word| word.get() == 0 && !self.is_shared()) {
            let mut watched = cx.event_loop().extras().watched.borrow_mut();
            watched.objects.push(self);
            word.set(watched.objects.len());
            let is_due =
                watched.objects.len() > watched.after_last + watched.allowance + MIN_GROWTH;
            drop(watched);
            if is_due {
                collect(cx);
            }
        }
    }

    #[inline]
    pub(super) fn unwatch(self, cx: &Context) {
        let Some(place) = self.watch_word().and_then(|word| word.take().checked_sub(1)) else {
            return;
        };
        let mut watched = cx.event_loop().extras().watched.borrow_mut();
        watched.objects.swap_remove(place);
        watched.after_last = watched.after_last.min(watched.objects.len());
        if let Some(word) = watched.objects.get(place).and_then(|moved| moved.watch_word()) {
            word.set(place + 1);
        }
    }

    fn set_count(self, count: u32) {
        self.header().count.store(count, Relaxed);
    }

    /// False if it is a suspect already, or cannot be tried.
    fn suspect(self) -> bool {
        let count = self.count();
        (count <= MAX_TRIED).then(|| self.set_count(count + SUSPECT)).is_some()
    }

    /// False if it is no suspect.
    fn acquit(self) -> bool {
        self.count().checked_sub(SUSPECT).map(|count| self.set_count(count)).is_some()
    }

    /// Leaves out whatever is shared or immortal, which counts as held from outside.
    fn for_each_triable_child(self, mut visit: impl FnMut(Self)) {
        self.for_each_child(|child| {
            if child.shape().is_cyclic && matches!(child.count(), 0..=MAX_TRIED | SUSPECT..) {
                visit(child);
            }
        });
    }
}

/// Collects until nothing more is freed, as a task that is ending must.
pub(crate) fn collect_all(cx: &Context) {
    while cx.event_loop().has_extras() && collect(cx) {}
}

/// Whether it found any garbage.
fn collect(cx: &Context) -> bool {
    let watched = &cx.event_loop().extras().watched;
    let (garbage, live_work) = find_garbage(&watched.borrow().objects);
    let found = !garbage.is_empty();
    Object::destroy_garbage(cx, garbage);
    let mut watched = watched.borrow_mut();
    (watched.allowance, watched.after_last) = (live_work, watched.objects.len());
    found
}

/// Also says how many live objects and references it had to look at. Every live object ends with
/// the count that it had.
fn find_garbage(watched: &[Object]) -> (Vec<Object>, usize) {
    let mut suspects: Vec<_> = watched.iter().copied().filter(|object| object.suspect()).collect();
    let mut next = 0;
    while let Some(&suspect) = suspects.get(next) {
        suspect.for_each_triable_child(|child| {
            suspects.extend(child.suspect().then_some(child));
            child.set_count(child.count() - 1);
        });
        next += 1;
    }

    let (mut live, mut live_work) = (Vec::new(), 0);
    for &held in &suspects {
        live.extend((held.count() > SUSPECT && held.acquit()).then_some(held));
        while let Some(object) = live.pop() {
            live_work += object.bytes().div_ceil(64);
            object.for_each_triable_child(|child| {
                child.set_count(child.count() + 1);
                live.extend(child.acquit().then_some(child));
            });
        }
    }

    suspects.retain(|suspect| suspect.count() >= SUSPECT);
    for garbage in &suspects {
        garbage.for_each_triable_child(|child| child.set_count(child.count() + 1));
    }
    (suspects, live_work)
}
