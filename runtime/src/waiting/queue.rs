//! A wait list that notifies one waiter at a time, and never strands the others.
//!
//! A coroutine runs only when its task lets it, so a notification that goes to one may stay unused:
//!
//! 1. If its task is parked, the next waiter is notified at once as well.
//! 2. Its task may also park later, or compute for long. So a *recheck* is scheduled, which
//!    notifies further waiters for as long as the source stays ready.
//! 3. A queue that only one task's coroutines have used is never rechecked. None of them can run
//!    ahead of the notified one, and their order must not depend on the clock.

use std::sync::Weak;

use super::{WaitKey, WaitList, Waiter, schedule_recheck};

/// The owner of some wait queues.
pub trait WaitSource: Send + Sync + 'static {
    /// Calls [`WaitQueue::recheck`] on each of its queues. It runs on any thread, outside any task.
    fn recheck(&self);
}

/// It allocates nothing until its first waiter.
#[derive(Default)]
pub struct WaitQueue(Option<Box<State>>);

struct State {
    waiters: WaitList,
    source: Weak<dyn WaitSource>,
    /// The task of every waiter so far, while rule 3 applies.
    only_task: Option<u64>,
    is_recheck_scheduled: bool,
    /// How many waiters the next recheck notifies. It doubles while nothing else happens, so that
    /// many stalled waiters in a row take logarithmic time to pass.
    recheck_batch_size: usize,
}

impl WaitQueue {
    #[inline]
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |state| state.waiters.len())
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn push_back(&mut self, source: &Weak<impl WaitSource>, waiter: Waiter) {
        self.prepare_for(source, &waiter).push_back(waiter);
    }

    /// For a waiter whose retry has failed, and which has therefore waited longest.
    pub fn push_front(&mut self, source: &Weak<impl WaitSource>, waiter: Waiter) {
        self.prepare_for(source, &waiter).push_front(waiter);
    }

    #[inline(always)]
    fn prepare_for(&mut self, source: &Weak<impl WaitSource>, waiter: &Waiter) -> &mut WaitList {
        let state = self.0.get_or_insert_with(|| State::new(source, waiter.task_id()));
        state.only_task.take_if(|task| waiter.is_exclusive() || *task != waiter.task_id());
        &mut state.waiters
    }

    /// Removes the next waiter that may be able to run. Wake it after releasing the lock.
    #[inline(always)]
    #[must_use]
    pub fn notify_one(&mut self) -> Option<Waiter> {
        let state = self.0.as_mut()?;
        state.recheck_batch_size = 1;
        loop {
            let waiter = state.waiters.pop_front()?;
            if waiter.is_exclusive() {
                return Some(waiter);
            } else if !waiter.is_task_parked() {
                state.request_recheck();
                return Some(waiter);
            }
        }
    }

    #[must_use]
    pub fn notify_all(&mut self) -> WaitList {
        self.0.as_mut().map(|state| std::mem::take(&mut state.waiters)).unwrap_or_default()
    }

    /// Ends the wait for `key`, and returns the waiter to wake. That is the cancelled one, or its
    /// successor if it had been notified and the source `is_ready`.
    #[must_use]
    pub fn cancel(&mut self, key: WaitKey, is_ready: bool) -> Option<Waiter> {
        let removed = self.0.as_mut()?.waiters.remove(key);
        removed.or_else(|| is_ready.then(|| self.notify_one())?)
    }

    /// For a source that makes a waiter queue although it is ready.
    pub fn request_recheck(&mut self) {
        if let Some(state) = &mut self.0 {
            state.request_recheck();
        }
    }

    /// Removes the waiters to wake under rule 2.
    #[must_use]
    pub fn recheck(&mut self, is_ready: bool) -> Vec<Waiter> {
        let Some(state) = &mut self.0 else { return Vec::new() };
        state.is_recheck_scheduled = false;
        let batch_size = std::mem::replace(&mut state.recheck_batch_size, 1);
        if !is_ready || state.only_task.is_some() {
            return Vec::new();
        }
        let batch: Vec<_> = (0..batch_size).map_while(|_| state.waiters.pop_front()).collect();
        state.recheck_batch_size = (2 * batch.len()).max(1);
        state.request_recheck();
        batch
    }
}

impl State {
    #[cold]
    fn new(source: &Weak<impl WaitSource>, task_id: u64) -> Box<Self> {
        Box::new(Self {
            waiters: WaitList::default(),
            source: Weak::clone(source) as _,
            only_task: Some(task_id),
            is_recheck_scheduled: false,
            recheck_batch_size: 1,
        })
    }

    #[inline]
    fn request_recheck(&mut self) {
        if self.only_task.is_none() && !self.waiters.is_empty() && !self.is_recheck_scheduled {
            self.is_recheck_scheduled = true;
            schedule_recheck(Weak::clone(&self.source));
        }
    }
}
