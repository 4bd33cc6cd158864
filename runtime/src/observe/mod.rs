//! What the loop reports in an observed run. An unobserved one calls none of this.
//!
//! Neither tier holds a hook: an observed program is lowered so that the loop enters every
//! coroutine. `steps.rs` turns the loop's steps into resumes and suspends as users know them, for
//! one of two watchers. `spans.rs` emits them through `tracing`, and [`profile`] counts them.

pub mod profile;
#[expect(unsafe_code, reason = "a span keeps its frame's address")]
mod spans;
mod steps;

use std::cell::UnsafeCell;
use std::sync::atomic::AtomicU32;

use profile::Counting;
use spans::Spans;
use steps::Steps;

use crate::clock::Nanos;
use crate::task::Task;
use crate::{Context, Frame, Reason, Site, Status, World};

pub(crate) use spans::posting;

/// The `target` of every span and event.
pub const TARGET: &str = "hotframe";

/// Which tier resumes a coroutine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    Interp,
    Jit,
}

impl Tier {
    pub const ALL: [Self; 2] = [Self::Interp, Self::Jit];

    pub fn name(self) -> &'static str {
        ["interp", "jit"][self as usize]
    }

    #[inline]
    fn of(routine: &crate::Routine, world: &World) -> Self {
        if routine.is_compiled(world) { Self::Jit } else { Self::Interp }
    }
}

/// Where and why a coroutine waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wait {
    pub site: Site,
    pub reason: Reason,
}

/// What one thread has seen.
pub(crate) struct Observer {
    /// Where profiled code notes the function that it is in.
    pub mark: &'static AtomicU32,
    watching: UnsafeCell<Watching>,
}

enum Watching {
    Spans(Steps<Spans>),
    Counting(Steps<Counting>),
}

impl Observer {
    pub fn new(world: &'static World) -> Self {
        static UNREAD: AtomicU32 = AtomicU32::new(0);
        let (mark, watching) = match Counting::new(world) {
            Some(counting) => (counting.mark(), Watching::Counting(Steps::new(counting))),
            None => (&UNREAD, Watching::Spans(Steps::new(Spans(world)))),
        };
        Self { mark, watching: watching.into() }
    }
}

macro_rules! steps {
    ($cx:ident.$($call:tt)*) => {{
        #[expect(unsafe_code, reason = "a `RefCell` would be checked twice in each profiled resume")]
        // SAFETY: a context belongs to one thread, and no hook runs guest code or another hook.
        let watching = unsafe { &mut *$cx.observer.watching.get() };
        match watching {
            Watching::Spans(steps) => steps.$($call)*,
            Watching::Counting(steps) => steps.$($call)*,
        }
    }};
}

/// A handle has been made at `site`, and is about to become a task's function if `is_task`.
pub(crate) fn created(cx: &Context, handle: Frame, site: Site, is_task: bool) {
    steps!(cx.created(handle, site, is_task))
}

/// The loop is about to resume a frame.
#[inline]
pub(crate) fn resuming(cx: &Context, frame: Frame) {
    steps!(cx.resuming(frame))
}

/// The frame that the loop resumed has suspended, itself or in a callee.
#[inline]
pub(crate) fn suspended(cx: &Context, frame: Frame) {
    steps!(cx.suspended(frame, cx.reason.get()))
}

/// Runs steps inside the running one. Whatever they leave open is suspended before that goes on.
pub(crate) fn nesting(cx: &Context, run: impl FnOnce()) {
    let outer = steps!(cx.innermost());
    run();
    steps!(cx.return_to(outer))
}

/// The running frame is about to suspend for a wait that is already over.
pub(crate) fn passing(cx: &Context) {
    steps!(cx.passing())
}

pub(crate) fn finished(cx: &Context, frame: Frame, status: Status) {
    steps!(cx.finished(frame, status))
}

/// A thread's own function has only to let its joiners go. One of them may end the process at once,
/// so the function is reported as finished first.
pub fn thread_returning(cx: &Context) {
    if cx.world.settings.observed {
        steps!(cx.returning())
    }
}

/// A wait has ended, by a ticket or else by a timer.
pub(crate) fn woken(frame: Frame, ticket: Option<Frame>) {
    if !profile::is_on() {
        spans::woken(frame, ticket);
    }
}

/// This thread is about to wake the [`Waiter`](crate::waiting::Waiter) of a parked task.
pub(crate) fn unparking(task: u64) {
    if !profile::is_on() {
        spans::unparking(task);
    }
}

/// As `woken`, for the frame that parked the whole task.
pub(crate) fn unparked(task: &Task, frame: Frame, ticket: Option<Frame>) {
    if !profile::is_on() {
        spans::unparked(task.id(), frame, ticket);
    }
}

/// Whether a task that has had its thread for `held` should keep it, because a coroutine is in the
/// middle of what users see as one step.
pub(crate) fn holds_thread(cx: &Context, held: Nanos) -> bool {
    steps!(cx.holds_thread(held))
}

/// The running task gives up its thread, and may carry on in another.
pub(crate) fn turn_ends(cx: &Context, reason: Reason) {
    steps!(cx.suspend_all(reason))
}

/// This thread blocks in the poller for as long as `poll` runs.
pub(crate) fn polling<T>(world: &World, poll: impl FnOnce() -> T) -> T {
    if profile::is_on() { poll() } else { spans::polling(world, poll) }
}
