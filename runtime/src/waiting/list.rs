//! A first-in, first-out list of waiters, any of which can be removed in constant time.

use slab::Slab;

use super::Waiter;
use crate::Context;

/// An empty list frees its storage if that has grown past this many entries.
const MAX_IDLE_CAPACITY: usize = 1024;

/// Identifies a waiter that can be cancelled.
#[derive(Clone, Copy)]
pub struct WaitKey {
    pub index: usize,
    /// Distinguishes the waiter from a later one at the same index.
    pub id: u64,
}

/// The index that stands for either end of the list. It is never a key of the slab.
const END: u32 = u32::MAX;

/// Dropping it wakes the remaining waiters, in order.
pub struct WaitList {
    nodes: Slab<Node>,
    head: u32,
    tail: u32,
}

struct Node {
    waiter: Waiter,
    previous: u32,
    next: u32,
}

impl Default for WaitList {
    fn default() -> Self {
        Self { nodes: Slab::new(), head: END, tail: END }
    }
}

impl WaitList {
    #[inline]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    #[inline(always)]
    pub fn push_back(&mut self, waiter: Waiter) {
        self.insert(waiter, self.tail, END);
    }

    pub fn push_front(&mut self, waiter: Waiter) {
        self.insert(waiter, END, self.head);
    }

    #[inline(always)]
    pub fn pop_front(&mut self) -> Option<Waiter> {
        self.unlink(self.head as usize)
    }

    /// Returns `None` if the waiter for `key` is not in this list.
    pub fn remove(&mut self, key: WaitKey) -> Option<Waiter> {
        self.nodes.get(key.index).filter(|node| node.waiter.has_id(key.id))?;
        self.unlink(key.index)
    }

    pub fn wake_all(mut self, cx: &Context) {
        while let Some(waiter) = self.pop_front() {
            waiter.wake(cx);
        }
    }

    #[inline(always)]
    fn insert(&mut self, waiter: Waiter, previous: u32, next: u32) {
        waiter.set_index(self.nodes.vacant_key());
        let index = self.nodes.insert(Node { waiter, previous, next }) as u32;
        self.set_next(previous, index);
        self.set_previous(next, index);
    }

    #[inline(always)]
    fn unlink(&mut self, index: usize) -> Option<Waiter> {
        let Node { waiter, previous, next } = self.nodes.try_remove(index)?;
        self.set_next(previous, next);
        self.set_previous(next, previous);
        if self.nodes.capacity() > MAX_IDLE_CAPACITY && self.nodes.is_empty() {
            self.free_storage();
        }
        Some(waiter)
    }

    #[cold]
    fn free_storage(&mut self) {
        self.nodes = Slab::new();
    }

    #[inline(always)]
    fn set_next(&mut self, index: u32, next: u32) {
        *self.nodes.get_mut(index as usize).map_or(&mut self.head, |node| &mut node.next) = next;
    }

    #[inline(always)]
    fn set_previous(&mut self, index: u32, previous: u32) {
        let node = self.nodes.get_mut(index as usize);
        *node.map_or(&mut self.tail, |node| &mut node.previous) = previous;
    }
}

impl Drop for WaitList {
    fn drop(&mut self) {
        while self.pop_front().is_some() {}
    }
}
