//! A bounded queue of words between tasks, with its waiting senders and receivers.

use std::collections::VecDeque;
use std::sync::Weak;

use super::{WaitKey, WaitQueue, WaitSource, Waiter};
use crate::Context;
use crate::biased::{BiasedLock, Presence};
use crate::spin::SpinGuard;

pub struct Channel(BiasedLock<State>);

#[derive(Clone, Copy)]
pub enum Side {
    Sender,
    Receiver,
}

#[derive(Debug, PartialEq, Eq)]
pub enum ReceiveError {
    Empty,
    /// It is empty, and will stay so.
    Closed,
    /// The predicate did not accept the first word.
    Rejected,
}

struct State {
    words: VecDeque<i64>,
    /// Zero once the channel is closed.
    capacity: usize,
    /// By [`Side`]: an exclusive waiter that found no other, which is the commonest wait. It is never
    /// cancelled, and is woken as soon as its side is ready, so it needs no queue.
    first_waiters: [Option<Waiter>; 2],
    /// By [`Side`]: the later waiters.
    waiters: [WaitQueue; 2],
}

impl State {
    #[inline]
    fn is_closed(&self) -> bool {
        self.capacity == 0
    }

    /// Whether an operation on `side` would succeed or fail without waiting.
    #[inline]
    fn is_ready(&self, side: Side) -> bool {
        match side {
            _ if self.is_closed() => true,
            Side::Sender => self.words.len() < self.capacity,
            Side::Receiver => !self.words.is_empty(),
        }
    }
}

impl Channel {
    /// `capacity` must be positive. Storage is allocated as it is needed.
    pub fn new(capacity: usize) -> Self {
        let (words, first_waiters, waiters) = Default::default();
        Self(BiasedLock::new(State { words, capacity, first_waiters, waiters }))
    }

    /// Returns `false` if the channel is full or closed.
    #[inline(always)]
    pub fn try_send(&self, cx: &Context, word: i64) -> bool {
        let mut state = self.0.lock(&cx.presence);
        if state.words.len() >= state.capacity {
            return false;
        }
        state.words.push_back(word);
        unlock_and_notify(cx, state, Side::Receiver);
        true
    }

    #[inline(always)]
    pub fn try_receive_if(
        &self,
        cx: &Context,
        predicate: impl FnOnce(i64) -> bool,
    ) -> Result<i64, ReceiveError> {
        let mut state = self.0.lock(&cx.presence);
        match state.words.pop_front_if(|word| predicate(*word)) {
            Some(word) => {
                unlock_and_notify(cx, state, Side::Sender);
                Ok(word)
            }
            None if !state.words.is_empty() => Err(ReceiveError::Rejected),
            None if state.is_closed() => Err(ReceiveError::Closed),
            None => Err(ReceiveError::Empty),
        }
    }

    /// Returns `None` if `side` is ready, so that there is nothing to wait for.
    #[inline]
    pub fn begin_wait<'a>(&'a self, cx: &'a Context, side: Side) -> Option<Wait<'a>> {
        let state = self.0.lock(&cx.presence);
        (!state.is_ready(side)).then_some(Wait { state, side })
    }

    pub fn cancel_wait(&self, cx: &Context, side: Side, key: WaitKey) {
        let mut state = self.0.lock(&cx.presence);
        let is_ready = state.is_ready(side);
        let waiter = state.waiters[side as usize].cancel(key, is_ready);
        drop(state);
        waiter.into_iter().for_each(|waiter| waiter.wake(cx));
    }

    pub fn close(&self, cx: &Context) {
        let mut state = self.0.lock(&cx.presence);
        state.capacity = 0;
        let first_waiters = std::mem::take(&mut state.first_waiters);
        let lists = state.waiters.each_mut().map(WaitQueue::notify_all);
        drop((state, first_waiters));
        lists.into_iter().for_each(|waiters| waiters.wake_all(cx));
    }

    pub fn is_closed(&self, cx: &Context) -> bool {
        self.0.lock(&cx.presence).is_closed()
    }
}

/// Holds the lock of a channel that is not ready, until a waiter is queued.
pub struct Wait<'a> {
    state: SpinGuard<'a, State>,
    side: Side,
}

impl Wait<'_> {
    /// `source` owns the channel.
    #[inline(always)]
    pub fn enqueue(mut self, source: &Weak<impl WaitSource>, waiter: Waiter) {
        let (state, index) = (&mut *self.state, self.side as usize);
        match &mut state.first_waiters[index] {
            first @ None if waiter.is_exclusive() && state.waiters[index].is_empty() => {
                *first = Some(waiter)
            }
            _ => state.waiters[index].push_back(source, waiter),
        }
    }
}

impl WaitSource for Channel {
    fn recheck(&self) {
        let presence = Presence::default();
        let mut state = self.0.lock(&presence);
        let _woken = [Side::Sender, Side::Receiver].map(|side| {
            let is_ready = state.is_ready(side);
            state.waiters[side as usize].recheck(is_ready)
        });
        drop(state);
    }
}

#[inline(always)]
fn unlock_and_notify(cx: &Context, state: SpinGuard<State>, side: Side) {
    #[inline(never)]
    fn notify(cx: &Context, mut state: SpinGuard<State>, side: Side) {
        let waiter = state.waiters[side as usize].notify_one();
        drop(state);
        waiter.into_iter().for_each(|waiter| waiter.wake(cx));
    }
    #[inline(never)]
    fn wake_first(mut state: SpinGuard<State>, side: Side) {
        let waiter = state.first_waiters[side as usize].take();
        drop((state, waiter));
    }
    if state.first_waiters[side as usize].is_some() {
        wake_first(state, side);
    } else if !state.waiters[side as usize].is_empty() {
        notify(cx, state, side);
    }
}
