//! A pair of fences, of which the frequent one costs nothing, by Linux's `membarrier`.
//!
//! A light fence and a heavy one order memory as two `SeqCst` fences do. Two light ones do not.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, compiler_fence};

use rustix::thread::{MembarrierCommand, membarrier};

static IS_REGISTERED: AtomicBool = AtomicBool::new(false);

/// Call this before any thread starts: afterwards the kernel takes milliseconds over it.
pub fn register() {
    let outcome = membarrier(MembarrierCommand::RegisterPrivateExpedited);
    IS_REGISTERED.store(outcome.is_ok(), Relaxed);
}

/// Whether [`heavy_fence`] may be called.
pub(crate) fn is_available() -> bool {
    IS_REGISTERED.load(Relaxed)
}

#[inline]
pub(crate) fn light_fence() {
    compiler_fence(SeqCst);
}

/// Has the kernel run a fence on every core that is running this process.
pub(crate) fn heavy_fence() {
    membarrier(MembarrierCommand::PrivateExpedited).expect("the process has registered");
}
