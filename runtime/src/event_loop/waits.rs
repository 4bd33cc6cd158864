//! The ways in which a frame that has just suspended is filed away.

use std::sync::atomic::Ordering;

use super::identity::IS_NUMBERED;
use super::{EventLoop, NEVER};
use crate::clock::Nanos;
use crate::frame::flag;
use crate::limits::MAX_HANDLE_DEPTH;
use crate::task::Task;
use crate::{Context, Frame, Reason, report};

/// How far up its chain a frame looks for the handle that knows its depth.
const DEPTH_SEARCH: usize = 16;

impl EventLoop {
    /// Gives the registered handles their first step, oldest first, and then resumes `frame`.
    #[inline]
    pub fn start_registered(&self, cx: &Context, frame: Frame, awaited: Option<Frame>) {
        if let Some(awaited) = awaited.filter(|handle| !handle.is_ticket()) {
            let callers = cx.current.get().into_iter().flat_map(Frame::callers);
            let depth =
                callers.take(DEPTH_SEARCH).last().map_or(0, |top| top.depth.get() & !IS_NUMBERED);
            if depth >= MAX_HANDLE_DEPTH {
                report::panic(cx.world, &report::chain_of_awaits(cx, frame), "stack overflow");
            }
            awaited.depth.set(awaited.depth.get() & IS_NUMBERED | (depth + 1));
        }
        self.ready.push_front(frame);
        self.ready.prepend(&self.registered);
    }

    /// Continues the step at `frame` once the native stack has unwound: see `run_trampoline`.
    #[inline]
    pub fn trampoline(cx: &Context, frame: Frame) {
        cx.trampolined.set(Some((frame, cx.budget.replace(0))));
    }

    /// Ends the step, and resumes `frame` next.
    pub fn resume_next(&self, frame: Frame) {
        self.ready.push_front(frame);
    }

    #[inline]
    pub fn sleep(&self, cx: &Context, frame: Frame, duration: Nanos) {
        cx.reason.set(Reason::Timer);
        self.note_member(frame);
        self.ready.append(&self.registered);
        self.arm(cx, frame, duration);
    }

    /// Suspends a chain until an unsettled handle or ticket settles, or `timeout` passes.
    #[inline]
    pub fn wait(&self, cx: &Context, frame: Frame, awaited: Frame, timeout: Option<Nanos>) {
        cx.reason.set(Reason::of(awaited));
        // A descriptor that is always ready must not keep its chain at the front.
        let may_overtake = cx.reason.get() != Reason::Io;
        if awaited.is(flag::SETTLED) || (may_overtake && self.has_settled(cx, awaited)) {
            return self.ready.push_front(frame);
        }
        frame.wait_for(awaited);
        self.note_member(frame);
        self.ready.append(&self.registered);
        match timeout {
            Some(duration) => self.arm(cx, frame, duration),
            None => self.waiting.push_back(frame),
        }
    }

    /// Suspends a chain until any handle that has it as its waiter settles.
    pub fn wait_for_any(&self, cx: &Context, frame: Frame) {
        cx.reason.set(Reason::Await);
        self.waiting.push_back(frame);
    }

    #[inline]
    fn arm(&self, cx: &Context, frame: Frame, duration: Nanos) {
        let mut timers = self.timers.borrow_mut();
        let timers = timers.get_or_insert_with(|| {
            // The steps beside a first timer may be slow ones.
            self.stride.set(1);
            Self::interrupt_stride(cx);
            Box::default()
        });
        timers.arm(frame, cx.world.clock.now(), duration);
        // It is due, and how soon it fires must not depend on what is left of the stride.
        if duration == 0 {
            Self::interrupt_stride(cx);
        }
    }

    /// Suspends the whole task until a ticket settles, or `timeout` passes.
    pub fn park(&self, cx: &Context, frame: Frame, ticket: Option<Frame>, timeout: Option<Nanos>) {
        let deadline = timeout.map_or(NEVER, |duration| cx.world.clock.now() + duration);
        self.park_in_queue(cx, frame, ticket.map_or(Reason::Timer, Reason::of));
        self.park_ticket.set(ticket);
        self.park_deadline.set(deadline);
    }

    /// Suspends the whole task until its [`Waiter`](crate::waiting::Waiter) is woken.
    #[inline]
    pub fn park_in_queue(&self, cx: &Context, frame: Frame, reason: Reason) {
        Task::current(cx).is_parked.store(true, Ordering::Relaxed);
        self.parked_for.set(Some(reason));
        self.park_ticket.set(None);
        self.park_deadline.set(NEVER);
        cx.reason.set(reason);
        self.ready.push_front(frame);
        Self::interrupt_stride(cx);
    }

    /// Whether a handle has settled, counting a ticket that is still in the inbox.
    #[inline]
    pub fn has_settled(&self, cx: &Context, handle: Frame) -> bool {
        if !handle.is(flag::SETTLED) && handle.is_ticket() {
            cx.drain_inbox();
        }
        handle.is(flag::SETTLED)
    }
}
