//! A task's loop: it resumes ready frames, and hands each finished one's outcome to its waiter.

#![forbid(unsafe_code)]

mod cancel;
mod family;
mod identity;
mod locks;
mod timers;
mod waits;

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::atomic::Ordering;

use family::Family;
use identity::{Identities, is_numbered};
pub use locks::ChainLock;
use locks::HeldLocks;
use timers::Timers;

use crate::clock::{NEVER, Nanos};
use crate::frame::flag;
use crate::heap::Watched;
use crate::list::{List, unlink};
use crate::task::{Task, Turn};
use crate::{Context, Frame, Reason, Status, observe};

/// The most resumes between two looks at the clock. A look costs about as much as eight.
const MAX_STRIDE: u32 = 128;
/// The most timers that fire between two strides. Their frames are still cached when they resume.
const MAX_FIRED: usize = MAX_STRIDE as usize;
/// Fewer fire while others are ready, so that a long queue drains.
const MAX_FIRED_BESIDE_READY: usize = 16;
/// A busy loop offers its thread to the poller and to other tasks this often. A stride that takes
/// longer has slow steps in it, and is shortened.
pub(crate) const TIME_SLICE: Nanos = 250_000;

#[repr(C)]
pub(crate) struct EventLoop {
    pub ready: List,
    /// The unstarted handles that the running chain has made. Every await empties it first, so it
    /// never holds those of two chains.
    pub registered: List,
    /// Frames that wait, with no deadline, for a handle or a ticket.
    waiting: List,
    timers: RefCell<Option<Box<Timers>>>,
    /// The task's own function.
    root: Frame,
    extras: OnceCell<Box<Extras>>,
    /// How many resumes the budget was last set to.
    stride: Cell<u32>,
    /// Why the whole task waits, if it does. The frame that asked is first in the ready queue.
    parked_for: Cell<Option<Reason>>,
    /// With neither of these two, it waits for its [`Waiter`](crate::waiting::Waiter) to be woken.
    park_ticket: Cell<Option<Frame>>,
    park_deadline: Cell<Nanos>,
}

/// What few tasks need, out of line since tasks come by the million.
#[derive(Default)]
pub(crate) struct Extras {
    /// Handles to cancel as soon as no step is running. Each entry is a reference.
    cancel_later: RefCell<Vec<Frame>>,
    /// The handles whose end a task that winds down is waiting for. Each entry is a reference.
    unwinding: RefCell<Vec<Frame>>,
    family: RefCell<Option<Family>>,
    identities: Identities,
    held_locks: RefCell<HeldLocks>,
    pub watched: RefCell<Watched>,
}

impl EventLoop {
    /// Takes over the caller's reference to `root`, an unstarted handle that is in no list.
    pub fn unplaced(root: Frame) -> Self {
        Self {
            ready: List::unplaced(),
            registered: List::unplaced(),
            waiting: List::unplaced(),
            timers: RefCell::default(),
            root,
            parked_for: None.into(),
            park_ticket: None.into(),
            park_deadline: NEVER.into(),
            extras: OnceCell::new(),
            stride: MAX_STRIDE.into(),
        }
    }

    /// The loop must not move after this.
    pub fn init(&self) {
        self.ready.init();
        self.registered.init();
        self.waiting.init();
        self.ready.push_back(self.root);
    }

    pub fn extras(&self) -> &Extras {
        self.extras.get_or_init(Box::default)
    }

    #[inline]
    pub fn has_extras(&self) -> bool {
        self.extras.get().is_some()
    }

    pub fn root(&self) -> Frame {
        self.root
    }

    /// Whether the running chain, which is in no list, must be the task's own and the only one.
    #[inline]
    pub fn has_only_root(&self) -> bool {
        self.registered.is_empty() && self.has_no_suspended_chains() && !self.root.is(flag::SETTLED)
    }

    #[inline(always)]
    fn has_no_suspended_chains(&self) -> bool {
        self.ready.is_empty() && self.waiting.is_empty() && self.timers.borrow().is_none()
    }

    pub fn run<const OBSERVED: bool>(&self, cx: &Context, task: &Task) -> Turn {
        let clock = &cx.world.clock;
        // The clock is first read when a stride is used up, which a short task never does.
        let (mut slice_start, mut stride_start) = (None, None);
        let mut resumes = 0;
        loop {
            task.drain_inbox(cx);
            if self.has_extras() {
                self.cancel_deferred(cx);
            }
            if let Some(deadline) = self.parked_until(cx, task) {
                return Turn::Idle(Some(deadline).filter(|&deadline| deadline != NEVER));
            }
            if self.root.is(flag::SETTLED) && self.wind_down(cx) {
                return Turn::Finished;
            }
            if let Some(timers) = &mut *self.timers.borrow_mut() {
                self.fire_timers(cx, timers);
            }
            if self.ready.is_empty() {
                let Some(member) = self.has_family().then(|| self.next_member(cx)).flatten() else {
                    return Turn::Idle(self.next_deadline());
                };
                self.ready.push_back(member);
            }

            let stride = self.stride.get();
            let fresh = self.run_stride::<OBSERVED>(cx, stride);
            clock.tick(fresh);
            // Short strides add up, or waits that end at once would keep the thread for ever.
            resumes += fresh;
            if resumes < stride {
                continue;
            }
            resumes = 0;
            let now = clock.now();
            let was_slow = stride_start.replace(now).is_some_and(|start| now - start > TIME_SLICE);
            self.stride.set(if was_slow { 1 } else { MAX_STRIDE.min(2 * stride) });
            let held = now - *slice_start.get_or_insert(now);
            if held > TIME_SLICE {
                if !(OBSERVED && task.seat.shares_thread() && observe::holds_thread(cx, held)) {
                    return Turn::Busy;
                }
                self.stride.set(1);
            }
        }
    }

    /// Resumes up to `stride` ready frames, and says how many.
    #[inline(always)]
    fn run_stride<const OBSERVED: bool>(&self, cx: &Context, stride: u32) -> u32 {
        cx.budget.set(stride);
        let run_ready = |resumes| match self.has_family() {
            true => self.run_ready::<OBSERVED, true>(cx, resumes),
            false => self.run_ready::<OBSERVED, false>(cx, resumes),
        };
        let mut resumes = run_ready(0);
        while cx.trampolined.get().is_some() {
            self.run_trampoline::<OBSERVED>(cx);
            resumes = run_ready(resumes);
        }
        cx.current.set(None);
        resumes
    }

    /// Counts on from `resumes` until the budget is spent or nothing is ready. Without a family, the
    /// loop is short enough to fit two cache lines wherever it is linked. A third costs 12%.
    #[inline(never)]
    fn run_ready<const OBSERVED: bool, const HAS_FAMILY: bool>(
        &self,
        cx: &Context,
        mut resumes: u32,
    ) -> u32 {
        let member = || if HAS_FAMILY { self.next_member(cx) } else { None };
        while resumes < cx.budget.get()
            && let Some(frame) = self.ready.pop_front().or_else(member)
        {
            resumes += 1;
            self.step::<OBSERVED>(cx, frame);
        }
        resumes
    }

    /// Finishes a step that has suspended only to empty the native stack. Where that happens depends
    /// on inlining and on observers, so it neither counts as a resume nor delivers a cancellation.
    #[inline(never)]
    fn run_trampoline<const OBSERVED: bool>(&self, cx: &Context) {
        while let Some((frame, budget)) = cx.trampolined.take() {
            cx.budget.set(budget);
            self.resume::<OBSERVED>(cx, frame, Status::RETURNED);
        }
    }

    /// Makes the loop look up from the ready queue as soon as the running step ends.
    fn interrupt_stride(cx: &Context) {
        cx.budget.set(0);
    }

    /// Resumes a frame that is in no list, then each waiter whose wait that ends.
    #[inline(always)]
    fn step<const OBSERVED: bool>(&self, cx: &Context, frame: Frame) {
        self.resume::<OBSERVED>(cx, frame, self.take_interruption(cx, frame));
    }

    #[inline(always)]
    fn resume<const OBSERVED: bool>(&self, cx: &Context, mut frame: Frame, mut status: Status) {
        loop {
            cx.current.set(Some(frame));
            if OBSERVED {
                observe::resuming(cx, frame);
            }
            status = frame.resume(cx, status);
            if status.is_suspended() {
                if OBSERVED {
                    observe::suspended(cx, frame);
                }
                return;
            }
            if OBSERVED {
                observe::finished(cx, frame, status);
            }
            let waiter = frame.waiter.take();
            if frame.is(flag::DIRECT) {
                frame.free(cx);
            } else {
                let Some(waiter) = waiter else { return self.settle(cx, frame, status, None) };
                self.settle(cx, frame, status, Some(waiter));
                status = self.take_interruption(cx, waiter);
            }
            let Some(waiter) = waiter else { return };
            waiter.awaited.set(None);
            frame = waiter;
        }
    }

    #[inline(always)]
    fn settle(&self, cx: &Context, handle: Frame, status: Status, waiter: Option<Frame>) {
        handle.write_outcome(cx, status);
        handle.set(flag::SETTLED | flag::HAS_OUTCOME);
        self.ready.append(&self.registered);
        if let Some(waiter) = waiter {
            unlink(waiter);
        }
        if handle.is(flag::CHILD) {
            self.child_finished(cx, handle);
        } else if handle == self.root {
            Self::interrupt_stride(cx);
        }
        cx.current.set(None);
        if is_numbered(handle) {
            return self.release_and_abandon_locks(cx, handle);
        }
        handle.release(cx);
    }

    pub fn settle_ticket(&self, cx: &Context, ticket: Frame) {
        ticket.set(flag::SETTLED | flag::HAS_OUTCOME);
        if let Some(waiter) = ticket.waiter.take() {
            self.wake(cx, waiter, Some(ticket));
        }
        ticket.release(cx);
    }

    /// Moves a waiting frame to the back of the ready queue.
    fn wake(&self, cx: &Context, frame: Frame, ticket: Option<Frame>) {
        if cx.world.settings.observed {
            observe::woken(frame, ticket);
        }
        frame.stop_waiting();
        unlink(frame);
        if !self.wake_member(frame, ticket) {
            self.ready.push_back(frame);
        }
    }

    fn fire_timers(&self, cx: &Context, timers: &mut Timers) {
        let now = cx.world.clock.now();
        // Under virtual time, timers that are due together are all queued ahead of any yield.
        let batch = match self.ready.is_empty() {
            _ if cx.world.clock.is_virtual() => usize::MAX,
            true => MAX_FIRED,
            false => MAX_FIRED_BESIDE_READY,
        };
        for frame in std::iter::from_fn(|| timers.earliest(now)).take(batch) {
            self.wake(cx, frame, None);
        }
    }

    #[inline(always)]
    fn next_deadline(&self) -> Option<Nanos> {
        let mut timers = self.timers.borrow_mut();
        let next = timers.as_mut()?.earliest(NEVER).map(|frame| frame.deadline().get());
        if next.is_none() {
            *timers = None;
        }
        next
    }

    /// If the task is still parked, the time at which it stops waiting.
    #[inline(always)]
    fn parked_until(&self, cx: &Context, task: &Task) -> Option<Nanos> {
        self.parked_for.get()?;
        let (ticket, deadline) = (self.park_ticket.get(), self.park_deadline.get());
        let settled = ticket.filter(|ticket| ticket.is(flag::SETTLED));
        let is_parked = match deadline {
            _ if settled.is_some() => false,
            NEVER => ticket.is_some() || task.is_queued.load(Ordering::Acquire),
            _ => cx.world.clock.now() < deadline,
        };
        if is_parked {
            return Some(deadline);
        }
        self.parked_for.set(None);
        task.is_parked.store(false, Ordering::Relaxed);
        if cx.world.settings.observed {
            self.ready.first().inspect(|&frame| observe::unparked(task, frame, settled));
        }
        None
    }

    /// The innermost frame of each unfinished chain, and what it waits for; `None` if it is ready.
    pub fn chains(&self) -> Vec<(Frame, Option<Reason>)> {
        let awaiting = |frame: Frame| frame.awaited.get().map(Reason::of);
        let mut parked = self.parked_for.get();
        let ready = self.ready.iter().chain(self.registered.iter());
        let mut chains: Vec<_> = ready.map(|frame| (frame, parked.take())).collect();
        chains.extend(
            self.waiting.iter().map(|frame| (frame, awaiting(frame).or(Some(Reason::Await)))),
        );
        if let Some(timers) = &*self.timers.borrow() {
            let timed = chains.len();
            chains.extend(
                timers.frames().map(|frame| (frame, awaiting(frame).or(Some(Reason::Timer)))),
            );
            chains[timed..].sort_by_key(|(frame, _)| frame.deadline().get());
        }
        chains
    }
}
