//! Threads with deep stacks, for guest code and for the passes that recurse over it.

use std::cell::Cell;
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::JoinHandle;

use crate::limits::{STACK_BYTES, STACK_MARGIN_PARTS, STACK_PARTS_OF_CAP};
use crate::{handlers, memory};

#[derive(Clone, Copy)]
struct Stack {
    top: usize,
    bytes: usize,
}

thread_local!(static OWN: Cell<Stack> = const { Cell::new(Stack { top: 0, bytes: 0 }) });

/// How many of these threads there are.
static RUNNING: AtomicUsize = AtomicUsize::new(0);

/// Under a cap on memory, each further thread gets a smaller stack, so that many fit.
pub fn spawn<T: Send + 'static>(
    name: String,
    run: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    let others = RUNNING.fetch_add(1, Ordering::Relaxed);
    let bytes = memory::reservation(STACK_BYTES, STACK_PARTS_OF_CAP * (2 * others + 1));
    let spawned = std::thread::Builder::new().name(name).stack_size(bytes).spawn(move || {
        OWN.set(Stack { top: pointer(), bytes });
        handlers::run_in_margin();
        let result = run();
        RUNNING.fetch_sub(1, Ordering::Relaxed);
        result
    });
    spawned.map_err(|error| {
        RUNNING.fetch_sub(1, Ordering::Relaxed);
        let cause = "the system is short of memory or of threads";
        io::Error::other(format!("cannot start a thread beside {others} others: {cause}: {error}"))
    })
}

/// The addresses of this thread's stack. Empty unless the thread is from [`spawn`].
pub(crate) fn extent() -> Range<usize> {
    let Stack { top, bytes } = OWN.get();
    top - bytes..top
}

/// The address below which this thread's stack counts as used up.
pub(crate) fn limit() -> usize {
    let Stack { top, bytes } = OWN.get();
    top - (bytes - bytes / STACK_MARGIN_PARTS)
}

#[inline]
pub(crate) fn pointer() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}
