//! The locks that each chain holds, which are told if it ends without releasing them.

use std::sync::Weak;

use rustc_hash::FxHashMap;
use slab::Slab;

use super::EventLoop;
use crate::frame::flag;
use crate::task::Task;
use crate::{Context, Frame};

/// A lock that belongs to the chain that took it.
pub trait ChainLock {
    /// The chain has ended. `is_exiting` if `main` has too, so that other tasks are about to end.
    fn abandon(&self, cx: &Context, is_exiting: bool);
}

/// By the number of the chain.
pub(super) type HeldLocks = FxHashMap<u64, Slab<Weak<dyn ChainLock>>>;

impl EventLoop {
    #[inline]
    pub fn register_lock(&self, chain: u64, lock: Weak<dyn ChainLock>) -> usize {
        self.extras().held_locks.borrow_mut().entry(chain).or_default().insert(lock)
    }

    /// A destructor may call this after the chain has ended.
    #[inline]
    pub fn unregister_lock(&self, chain: u64, key: usize) {
        if let Some(locks) = self.extras().held_locks.borrow_mut().get_mut(&chain) {
            locks.remove(key);
        }
    }

    /// Releases a handle that has just settled. That comes first, since the destructor of an unused
    /// result may unlock.
    #[inline(never)]
    pub(super) fn release_and_abandon_locks(&self, cx: &Context, handle: Frame) {
        let chain = self.chain_number(handle);
        handle.release(cx);
        let locks = self.extras().held_locks.borrow_mut().remove(&chain);
        let is_exiting = Task::current(cx).seat.is_main() && self.root.is(flag::SETTLED);
        locks
            .into_iter()
            .flatten()
            .filter_map(|(_, lock)| lock.upgrade())
            .for_each(|lock| lock.abandon(cx, is_exiting));
    }
}
