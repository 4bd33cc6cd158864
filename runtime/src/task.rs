//! A task: one function, with a loop of its own for the coroutines that it makes.
//!
//! Any thread may post to a task's inbox. Everything else in it belongs to the one thread that is
//! running it, and passes from thread to thread through the inbox and the scheduler's queues.

use std::cell::Cell;
use std::mem::offset_of;
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::clock::Nanos;
use crate::event_loop::EventLoop;
use crate::inbox::Inbox;
use crate::scheduler::Seat;
use crate::{Context, Frame, Waker, report, ticket};

pub(crate) struct Task {
    pub inbox: Inbox,
    /// A [`Waiter`](crate::waiting::Waiter) for the whole task has not been woken yet.
    pub is_queued: AtomicBool,
    /// None of its coroutines can run, since its function is parked or has blocked the thread.
    pub is_parked: AtomicBool,
    pub seat: Seat,
    event_loop: EventLoop,
    /// The spawner's handle, with its waker stowed in it. `main` has none.
    completion: Cell<Option<Frame>>,
}

// Tasks come by the million. With its two counts, one fills a size class of the allocator.
const _: () = assert!(size_of::<Task>() + 2 * size_of::<usize>() <= 160);

// SAFETY: only `inbox`, the flags and `seat` are used by a thread that is not running the task.
unsafe impl Send for Task {}
// SAFETY: as above.
unsafe impl Sync for Task {}

/// Why a task gave its thread back.
pub(crate) enum Turn {
    /// It has more to do, but has had a time slice.
    Busy,
    /// It has nothing to do until a ticket is posted, or this deadline comes.
    Idle(Option<Nanos>),
    /// Its function has settled and its coroutines are gone. Call [`Task::finish`].
    Finished,
}

impl Task {
    /// Takes over the caller's reference to `root`, an unstarted handle that is in no list.
    #[inline]
    pub fn new(root: Frame, seat: Seat, completion: Option<Waker>) -> Arc<Self> {
        let event_loop = EventLoop::unplaced(root);
        let completion = completion.map(Waker::stow).into();
        let (inbox, (is_queued, is_parked)) = (Inbox::new(), Default::default());
        let task = Arc::new(Self { inbox, is_queued, is_parked, seat, event_loop, completion });
        task.event_loop.init();
        task
    }

    /// The task whose guest code is running.
    #[inline]
    pub fn current(cx: &Context) -> &Self {
        // SAFETY: guest code runs only on a context that `run` has pointed at the loop inside a
        // task, and whoever runs a task keeps it alive.
        unsafe { cx.event_loop.get().byte_sub(offset_of!(Self, event_loop)).cast().as_ref() }
    }

    /// Tells it apart from every other live task.
    #[inline]
    pub fn id(&self) -> u64 {
        std::ptr::from_ref(self).addr() as u64
    }

    /// What its spawner noted in the handle, to stop an endless recursion of tasks.
    #[inline]
    pub fn depth(&self) -> u32 {
        self.completion.get().map_or(0, |handle| handle.depth.get())
    }

    #[inline]
    pub fn share(&self) -> Arc<Self> {
        // SAFETY: every task is in an `Arc`, which is alive while it is borrowed.
        unsafe {
            Arc::increment_strong_count(self);
            Arc::from_raw(self)
        }
    }

    /// The caller must have the right to run the task: it is new, or came out of `PARKED` or a queue.
    pub fn run(&self, cx: &Context) -> Turn {
        // SAFETY: the field is inside the task. Going by way of the task lets `current` go back.
        cx.event_loop
            .set(unsafe { NonNull::from(self).byte_add(offset_of!(Self, event_loop)).cast() });
        match cx.world.settings.observed {
            true => self.event_loop.run::<true>(cx, self),
            false => self.event_loop.run::<false>(cx, self),
        }
    }

    /// For a caller with the right to run the task, or one that has stopped the world.
    #[inline]
    pub fn event_loop(&self) -> &EventLoop {
        &self.event_loop
    }

    /// Settles each ticket that has been posted.
    #[inline]
    pub fn drain_inbox(&self, cx: &Context) {
        let settle = |ticket| self.event_loop.settle_ticket(cx, ticket);
        ticket::for_each_posted(self.inbox.take(), settle);
    }

    /// Hands the outcome to the spawner. For `main`, returns the exit status.
    pub fn finish(&self, cx: &Context) -> Option<i32> {
        let root = self.event_loop.root();
        let status = match self.completion.take() {
            Some(completion) => {
                root.for_each_outcome_reference(|object| {
                    if !object.share(cx) {
                        report::fatal(format_args!("{}", report::FUTURE_CROSSED));
                    }
                });
                // SAFETY: `new` stowed it, and it has just been taken.
                unsafe { Waker::unstow(completion) }.forward(cx, root);
                None
            }
            None => Some(report::exit_status(cx, root)),
        };
        root.release(cx);
        // Dropping an outcome runs destructors, which may make tickets and coroutines. No guest
        // code may run once the inbox is closed.
        loop {
            crate::heap::collect_all(cx);
            if !self.event_loop.cancel_strays(cx) && self.inbox.try_close() {
                return status;
            }
            self.drain_inbox(cx);
        }
    }
}
