//! A spin lock that costs no atomic exchange while one thread keeps taking it.
//!
//! Tasks that talk over a channel tend to share a carrier, and the exchange is half the cost of a
//! send. So a lock that one thread takes [`STREAK_FOR_BIAS`] times in a row becomes that thread's:
//!
//! 1. The owner raises its [`Presence`], checks that it still owns the lock, and goes ahead.
//! 2. Any other thread takes the spin lock, clears the owner, and waits for the presence to drop.
//! 3. Between its store and its load, the owner has a light fence and the other thread a heavy
//!    one, so one of the two sees the other.
//!
//! Where the kernel has no heavy fence, no lock is ever biased.

use std::cell::{Cell, UnsafeCell};
use std::marker::PhantomData;
use std::ptr;
use std::sync::Arc;

use crate::limits::STREAK_FOR_BIAS;
use crate::membarrier::{self, heavy_fence, light_fence};
use crate::spin::{RawSpinLock, SpinGuard};
use crate::sync::atomic::AtomicPtr;
use crate::sync::atomic::Ordering::{Acquire, Relaxed};

/// Raised while its thread is inside a lock that is biased to it. One thread has it.
#[derive(Default)]
pub struct Presence(Arc<Flag>, PhantomData<Cell<()>>);

#[derive(Default)]
#[repr(align(128))]
struct Flag(RawSpinLock);

pub struct BiasedLock<T> {
    /// The owner in `history`, or null. Written under `raw`.
    owner: AtomicPtr<Flag>,
    raw: RawSpinLock,
    history: UnsafeCell<History>,
    value: UnsafeCell<T>,
}

/// Used under `raw`.
#[derive(Default)]
struct History {
    owner: Option<Arc<Flag>>,
    /// The address of the flag of the thread that last took `raw`, and how many times in a row.
    last: usize,
    streak: u32,
}

// SAFETY: by the rules above there is one guard at a time.
unsafe impl<T: Send> Sync for BiasedLock<T> {}

impl<T> BiasedLock<T> {
    pub fn new(value: T) -> Self {
        let (owner, raw, history) = Default::default();
        Self { owner, raw, history, value: value.into() }
    }

    /// # Panics
    /// If `presence` is inside a lock that is biased to it. Any other nested call on this lock
    /// deadlocks.
    #[inline]
    pub fn lock<'a>(&'a self, presence: &'a Presence) -> SpinGuard<'a, T> {
        let flag = &*presence.0;
        assert!(!flag.0.is_locked(), "biased locks do not nest");
        flag.0.lock_alone();
        light_fence();
        let held = if ptr::eq(self.owner.load(Acquire), flag) {
            &flag.0
        } else {
            flag.0.unlock();
            self.lock_unbiased(&presence.0)
        };
        // SAFETY: while the lock has an owner, `held` is its flag, and otherwise it is `raw`. So
        // every other call waits for `held`, or fails the assertion.
        unsafe { SpinGuard::new(held, &self.value) }
    }

    #[inline(never)]
    fn lock_unbiased<'a>(&'a self, flag: &'a Arc<Flag>) -> &'a RawSpinLock {
        self.raw.lock();
        // SAFETY: this thread has `raw`, and does not use the reference after unlocking it.
        let history = unsafe { &mut *self.history.get() };
        if let Some(owner) = history.owner.take() {
            self.owner.store(ptr::null_mut(), Relaxed);
            heavy_fence();
            owner.0.wait_until_free();
        }
        let address = Arc::as_ptr(flag).addr();
        let is_repeat = std::mem::replace(&mut history.last, address) == address;
        history.streak = if is_repeat { history.streak.wrapping_add(1) } else { 0 };
        if history.streak != STREAK_FOR_BIAS || !membarrier::is_available() {
            return &self.raw;
        }
        history.owner = Some(Arc::clone(flag));
        self.owner.store(Arc::as_ptr(flag).cast_mut(), Relaxed);
        flag.0.lock_alone();
        self.raw.unlock();
        &flag.0
    }
}
