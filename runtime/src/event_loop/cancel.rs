//! Cancellation: an exception that nothing catches, raised where the innermost frame waits.
//!
//! Each frame unwinds by its own code and hands over to its waiter, as it would on any finish. So
//! clean-ups run innermost first, in constant native stack, and may themselves wait.
//!
//! A clean-up is never cut short. A chain that is waiting inside one has its frame marked as
//! interrupted, but is not yet cancelling: the cancellation is tried again after that frame's next
//! step. A chain that waits for another to unwind is cancelled when that wait ends. Neither holds
//! for waits that go round in a circle, as when a coroutine cancels itself.

use super::{EventLoop, Extras};
use crate::frame::flag;
use crate::list::{List, unlink};
use crate::{Context, Frame, Status, observe};

impl EventLoop {
    /// Cancels a handle that nothing waits for. It has settled on return, unless a clean-up waits
    /// or the handle is one whose code is running.
    pub fn cancel(&self, cx: &Context, handle: Frame) {
        if handle.is(flag::SETTLED) {
            return self.forget_cancelling(cx, handle);
        }
        if handle.is_ticket() || handle.is(flag::CANCELLING) {
            return;
        }
        if cx.stack_is_low() || is_running(cx, handle) {
            self.cancel_after_step(cx, handle);
        } else if let Some(innermost) = self.interrupt(handle) {
            self.step_now(cx, innermost);
        }
    }

    /// Whether `handle` and the running chain are both unwinding, and it is the one that waits.
    pub fn unwinds_after_caller(&self, cx: &Context, handle: Frame) -> bool {
        // The running chain may be deep, so it is walked last.
        let caller = || cx.current.get()?.callers().last();
        handle.is(flag::CANCELLING)
            && awaits(handle).last() == cx.current.get()
            && caller().is_some_and(|caller| caller.is(flag::CANCELLING))
    }

    fn cancel_after_step(&self, cx: &Context, handle: Frame) {
        handle.retain();
        self.extras().cancel_later.borrow_mut().push(handle);
        Self::interrupt_stride(cx);
    }

    /// A cancellation that came too late must not keep the handle's outcome alive.
    fn forget_cancelling(&self, cx: &Context, handle: Frame) {
        let Some(extras) = self.extras.get() else { return };
        let pop = || extras.cancel_later.borrow_mut().pop_if(|last| *last == handle);
        std::iter::from_fn(pop).for_each(|handle| handle.release(cx));
    }

    /// Marks a handle as cancelled, with all that it awaits. Returns the frame at which they start
    /// to unwind, unless a clean-up must end first.
    fn interrupt(&self, handle: Frame) -> Option<Frame> {
        let may_wait = awaits(handle).last().is_none_or(|last| last.awaited.get() != Some(handle));
        let mut chain = handle;
        loop {
            let innermost = chain.innermost();
            innermost.set(flag::INTERRUPTED);
            if may_wait && innermost.callers().any(|frame| frame.suspended_at().in_clean_up) {
                return None;
            }
            chain.set(flag::CANCELLING);
            let awaited = innermost.awaited.get().filter(|awaited| !awaited.is_ticket());
            let Some(awaited) = awaited.filter(|next| may_wait || !next.is(flag::CANCELLING))
            else {
                innermost.stop_waiting();
                return Some(innermost);
            };
            // Its own deadline must not make it unwind ahead of what it awaits.
            unlink(innermost);
            self.waiting.push_back(innermost);
            if awaited.is(flag::CANCELLING) {
                return None;
            }
            chain = awaited;
        }
    }

    /// What a frame's wait ends with: nothing, or its cancellation.
    #[inline]
    pub(super) fn take_interruption(&self, cx: &Context, frame: Frame) -> Status {
        if frame.is(flag::INTERRUPTED) { self.deliver(cx, frame) } else { Status::RETURNED }
    }

    #[cold]
    fn deliver(&self, cx: &Context, frame: Frame) -> Status {
        frame.clear(flag::INTERRUPTED);
        let handle = frame.callers().last().unwrap_or(frame);
        if handle.is(flag::CANCELLING | flag::CHILD) {
            return Status::cancelled();
        }
        self.cancel_after_step(cx, handle);
        Status::RETURNED
    }

    /// Resumes a frame at once, inside the running step, whose registered handles stay unstarted.
    pub fn step_now(&self, cx: &Context, frame: Frame) {
        unlink(frame);
        let held = List::unplaced();
        held.init();
        held.append(&self.registered);
        cx.apart(|| match cx.world.settings.observed {
            true => observe::nesting(cx, || self.step_until_suspended::<true>(cx, frame)),
            false => self.step_until_suspended::<false>(cx, frame),
        });
        self.registered.prepend(&held);
    }

    fn step_until_suspended<const OBSERVED: bool>(&self, cx: &Context, frame: Frame) {
        self.step::<OBSERVED>(cx, frame);
        self.run_trampoline::<OBSERVED>(cx);
    }

    pub(super) fn cancel_deferred(&self, cx: &Context) {
        let Some(extras) = self.extras.get().filter(|_| self.parked_for.get().is_none()) else {
            return;
        };
        for handle in extras.cancel_later.take().into_iter().rev() {
            self.cancel_next(handle);
            handle.release(cx);
        }
    }

    /// Makes a handle's unwinding the next thing that the loop runs.
    fn cancel_next(&self, handle: Frame) {
        if !handle.is(flag::SETTLED | flag::CANCELLING)
            && let Some(innermost) = self.interrupt(handle)
        {
            unlink(innermost);
            self.ready.push_front(innermost);
        }
    }

    /// Cancels whatever is unfinished once the task's own function has returned. True when
    /// nothing is left.
    #[inline(always)]
    pub(super) fn wind_down(&self, cx: &Context) -> bool {
        // While a clean-up waits, the coroutines that it needs must be left to run.
        if self.is_unwinding(cx) {
            return false;
        }
        self.has_no_suspended_chains() || self.cancel_unfinished()
    }

    /// True if there turned out to be nothing.
    #[inline(never)]
    fn cancel_unfinished(&self) -> bool {
        let handles = self.chains().into_iter().filter_map(|(frame, _)| frame.callers().last());
        let handles: Vec<_> = handles.collect();
        let is_cancelled = |handle: &&Frame| {
            handle.is(flag::CANCELLING) || handle.innermost().is(flag::INTERRUPTED)
        };
        if !handles.iter().any(|handle| is_cancelled(&handle)) {
            // An awaited handle is cancelled through its waiter, unless they all await each other.
            let mut outermost = handles.iter().filter(|handle| handle.waiter.get().is_none());
            let first = outermost.next().or(handles.first());
            outermost.rev().chain(first).for_each(|&handle| self.cancel_next(handle));
        }
        for &handle in handles.iter().filter(is_cancelled) {
            handle.retain();
            self.extras().unwinding.borrow_mut().push(handle);
        }
        handles.is_empty()
    }

    #[inline(always)]
    fn is_unwinding(&self, cx: &Context) -> bool {
        let Some(Extras { unwinding, .. }) = self.extras.get().map(Box::as_ref) else {
            return false;
        };
        let pop_settled = || unwinding.borrow_mut().pop_if(|handle| handle.is(flag::SETTLED));
        std::iter::from_fn(pop_settled).for_each(|handle| handle.release(cx));
        !unwinding.borrow().is_empty()
    }

    /// Cancels the coroutines that destructors have made since the task wound down. None has run
    /// any of the program's code, so each ends at once. True if there were any.
    #[inline]
    pub fn cancel_strays(&self, cx: &Context) -> bool {
        let stray = || {
            self.waiting.first().or_else(|| self.registered.first()).or_else(|| self.ready.first())
        };
        let had_any = stray().is_some();
        while let Some(frame) = stray() {
            let outermost = std::iter::successors(Some(frame), |frame| frame.waiter.get()).last();
            self.interrupt(outermost.unwrap_or(frame)).inspect(|&first| self.step_now(cx, first));
        }
        had_any
    }
}

/// A handle, then the frame that it awaits, and so on, once round.
fn awaits(handle: Frame) -> impl Iterator<Item = Frame> {
    std::iter::successors(Some(handle), move |outer| {
        outer.awaited.get().filter(|&awaited| awaited != handle && !awaited.is_ticket())
    })
}

fn is_running(cx: &Context, handle: Frame) -> bool {
    let innermost = awaits(handle).last().unwrap_or(handle);
    cx.current.get() == Some(innermost) || innermost.is(flag::OUTER)
}
