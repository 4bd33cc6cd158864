//! The biased lock gives one guard at a time, while the bias is granted, used and revoked.

use std::sync::Arc;

use loom::cell::Cell;

use crate::biased::BiasedLock;
use crate::{Context, check_model, spawn_with};

/// Loom fails the model if two accesses to the cell are not ordered.
type Counter = BiasedLock<Cell<u32>>;

fn increment(cx: &Context, counter: &Counter, times: u32) {
    for _ in 0..times {
        let count = counter.lock(&cx.presence);
        count.set(count.get() + 1);
    }
}

/// Each count is a number of acquisitions: before the other thread starts, beside it, and its own.
fn check_increments(initial_count: u32, own_count: u32, other_count: u32) {
    check_model(3, move || {
        let (cx, counter) = (Context::default(), Arc::new(Counter::new(Cell::new(0))));
        increment(&cx, &counter, initial_count);
        let other = spawn_with(&counter, move |cx, counter| increment(cx, counter, other_count));
        increment(&cx, &counter, own_count);
        other.join().unwrap();
        assert_eq!(counter.lock(&cx.presence).get(), initial_count + own_count + other_count);
    });
}

#[test]
fn revocation_excludes_the_owner() {
    check_increments(2, 2, 1);
}

#[test]
fn bias_passes_between_threads() {
    check_increments(0, 3, 3);
}

#[test]
#[should_panic = "biased locks do not nest"]
fn the_acquisition_that_gets_the_bias_cannot_be_nested() {
    check_model(1, || {
        let (cx, counter) = (Context::default(), Counter::new(Cell::new(0)));
        increment(&cx, &counter, crate::limits::STREAK_FOR_BIAS);
        // A guard must not be dropped while loom unwinds.
        std::mem::forget(counter.lock(&cx.presence));
        std::mem::forget(counter.lock(&cx.presence));
    });
}
