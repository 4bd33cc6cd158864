//! The primitives under locks and the wake protocol. The model checks substitute loom's for them.

pub(crate) use std::hint::spin_loop;
pub(crate) use std::sync::{Condvar, Mutex, MutexGuard, atomic};
pub(crate) use std::thread::yield_now;

/// A panic ends the process, so a poisoned lock protects nothing.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

pub(crate) fn wait_at_most<'a, T>(
    bell: &Condvar,
    guard: MutexGuard<'a, T>,
    time: std::time::Duration,
) -> MutexGuard<'a, T> {
    bell.wait_timeout(guard, time).unwrap_or_else(std::sync::PoisonError::into_inner).0
}
