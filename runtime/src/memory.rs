//! Living within a cap on memory, as `ulimit -v` and `ulimit -d` set, and running out of it.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::{Resource, getrlimit};

use crate::handlers::{self, ExitTimeout};
use crate::limits::{
    MIN_RESERVATION_BYTES, OUT_OF_MEMORY_SECONDS, SPARE_BYTES, SPARE_PARTS_OF_CAP,
};
use crate::output::{self, FAILURE};
use crate::sync::lock;

static SPARE: Mutex<Vec<u8>> = Mutex::new(Vec::new());

thread_local!(static IS_FALLIBLE: Cell<bool> = const { Cell::new(false) });

/// The bytes that the process may map, if the system limits them.
pub fn cap() -> Option<usize> {
    let caps = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
    caps.into_iter().flatten().min()?.try_into().ok()
}

/// How much address space to reserve. A cap counts even pages that are never touched, so under one
/// this is at most one of `parts` equal parts of it.
pub fn reservation(wanted: usize, parts: usize) -> usize {
    let part = |cap: usize| (cap / parts).max(MIN_RESERVATION_BYTES);
    cap().map_or(wanted, |cap| wanted.min(part(cap)))
}

/// Sets memory aside for the exit hooks, in case the program takes all the rest.
pub fn keep_spare() {
    if cap().is_some() {
        let spare = Vec::with_capacity(reservation(SPARE_BYTES, SPARE_PARTS_OF_CAP));
        *lock(&SPARE) = spare;
    }
}

pub(crate) fn release_spare() {
    *lock(&SPARE) = Vec::new();
}

/// Runs code that deals with a failed allocation itself.
#[inline]
pub(crate) fn fallibly<T>(allocate: impl FnOnce() -> T) -> T {
    IS_FALLIBLE.set(true);
    let outcome = allocate();
    IS_FALLIBLE.set(false);
    outcome
}

/// For the global allocator to call before it gives null, at which most Rust code would abort.
#[cold]
pub fn allocation_failed(bytes: usize) {
    if !IS_FALLIBLE.get() {
        exhausted(bytes);
    }
}

/// Ends the process with a panic. The caller may hold any lock but that of standard output.
#[cold]
pub(crate) fn exhausted(bytes: usize) -> ! {
    static IS_REPORTED: AtomicBool = AtomicBool::new(false);
    thread_local!(static IS_REPORTER: Cell<bool> = const { Cell::new(false) });

    if IS_REPORTER.get() {
        signal_hook::low_level::exit(FAILURE);
    }
    while IS_REPORTED.swap(true, Ordering::Relaxed) {
        std::thread::sleep(std::time::Duration::MAX);
    }
    IS_REPORTER.set(true);
    // Finishing a trace may need a lock or a thread that is stuck in the allocator.
    handlers::set_exit_timeout(OUT_OF_MEMORY_SECONDS, ExitTimeout::Always);
    output::exit_out_of_memory(bytes)
}
