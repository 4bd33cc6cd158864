//! A lock for a few loads and stores. Releasing it is a plain store, where a mutex needs a second
//! atomic exchange.

use std::cell::UnsafeCell;
use std::ops::{Deref, DerefMut};

use crate::sync::atomic::{AtomicBool, Ordering};
use crate::sync::{spin_loop, yield_now};

/// Each look takes the lock's cache line from its holder. Pausing about a microsecond between two
/// lets the holder get through a run of turns, which is quicker for both than taking turns.
const PAUSES_BETWEEN_LOOKS: u32 = 64;
/// The holder has lost its core if the lock stays taken for this many looks.
const LOOKS_BEFORE_YIELD: u32 = 4;

fn pause() {
    (0..PAUSES_BETWEEN_LOOKS).for_each(|_| spin_loop());
}

#[derive(Default)]
pub(crate) struct RawSpinLock(AtomicBool);

impl RawSpinLock {
    pub const fn new() -> Self {
        Self(AtomicBool::new(false))
    }

    #[inline]
    pub fn lock(&self) {
        if self.0.swap(true, Ordering::Acquire) {
            self.contend();
        }
    }

    #[cold]
    fn contend(&self) {
        pause();
        self.wait_until_free();
        while self.0.swap(true, Ordering::Acquire) {
            self.wait_until_free();
        }
    }

    /// For a lock that only one thread ever takes.
    #[inline]
    pub fn lock_alone(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    #[inline]
    pub fn is_locked(&self) -> bool {
        self.0.load(Ordering::Acquire)
    }

    pub fn wait_until_free(&self) {
        let mut tries = 0;
        while self.is_locked() {
            if tries < LOOKS_BEFORE_YIELD {
                tries += 1;
                pause();
            } else {
                yield_now();
            }
        }
    }

    #[inline]
    pub fn unlock(&self) {
        self.0.store(false, Ordering::Release);
    }
}

#[derive(Default)]
pub struct SpinLock<T> {
    raw: RawSpinLock,
    value: UnsafeCell<T>,
}

// SAFETY: the value is reached only through a guard, of which there is one at a time.
unsafe impl<T: Send> Sync for SpinLock<T> {}

pub struct SpinGuard<'a, T> {
    held: &'a RawSpinLock,
    value: &'a UnsafeCell<T>,
}

impl<'a, T> SpinGuard<'a, T> {
    /// # Safety
    /// Nothing else reaches `value` until `held` is unlocked.
    #[inline]
    pub(crate) unsafe fn new(held: &'a RawSpinLock, value: &'a UnsafeCell<T>) -> Self {
        Self { held, value }
    }
}

impl<T> SpinLock<T> {
    pub const fn new(value: T) -> Self {
        Self { raw: RawSpinLock::new(), value: UnsafeCell::new(value) }
    }

    #[inline]
    pub fn lock(&self) -> SpinGuard<'_, T> {
        self.raw.lock();
        SpinGuard { held: &self.raw, value: &self.value }
    }

    pub fn try_lock(&self) -> Option<SpinGuard<'_, T>> {
        let is_taken = self.raw.0.swap(true, Ordering::Acquire);
        (!is_taken).then(|| SpinGuard { held: &self.raw, value: &self.value })
    }
}

impl<T> Deref for SpinGuard<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: this guard has the lock.
        unsafe { &*self.value.get() }
    }
}

impl<T> DerefMut for SpinGuard<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: this guard has the lock.
        unsafe { &mut *self.value.get() }
    }
}

impl<T> Drop for SpinGuard<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.held.unlock();
    }
}
