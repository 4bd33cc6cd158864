//! The right to end one wait.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};

use super::WaitKey;
use crate::native::{Suspended, TicketRef};
use crate::task::Task;
use crate::{Context, Reason, Ticket, Waker, observe, scheduler};

/// Dropping it ends the wait too, from any thread.
pub struct Waiter(Kind);

/// Two words, so that it travels in registers.
enum Kind {
    /// The whole task waits. That cannot be cancelled, so it needs no ticket.
    Task(ParkedTask),
    /// The ticket's `resumes` is one if the wait is exclusive.
    Ticket(Waker),
}

const _: () = assert!(size_of::<Waiter>() == 2 * size_of::<usize>());

/// `None` only while it is being dropped.
struct ParkedTask(Option<Arc<Task>>);

impl Waiter {
    /// Parks the running task until the waiter is woken.
    #[inline]
    pub fn park_task(cx: &Context, caller: Suspended, reason: Reason) -> Self {
        let task = Task::current(cx);
        task.event_loop().park_in_queue(cx, caller.0, reason);
        task.is_queued.store(true, Relaxed);
        Self(Kind::Task(ParkedTask(Some(task.share()))))
    }

    /// `is_exclusive` says that nothing else in the task will run until the ticket settles.
    #[inline]
    pub fn with_ticket(cx: &Context, reason: Reason, is_exclusive: bool) -> (Ticket, Self) {
        let (ticket, waker) = Ticket::new(cx, reason);
        ticket.0.resumes.set(is_exclusive.into());
        (ticket, Self(Kind::Ticket(waker)))
    }

    /// A coroutine of the running task joins its ready queue at once.
    #[inline(always)]
    pub fn wake(self, cx: &Context) {
        if let Kind::Ticket(waker) = self.0 {
            waker.wake_from(cx);
        }
    }

    /// Settles a ticket with `value`, where the other ways give zero.
    pub(crate) fn wake_with(self, value: i64) {
        if let Kind::Ticket(waker) = self.0 {
            waker.wake(value);
        }
    }

    /// Whether its task resumes it as soon as it is woken.
    #[inline]
    pub(super) fn is_exclusive(&self) -> bool {
        !matches!(&self.0, Kind::Ticket(waker) if waker.ticket().resumes.get() == 0)
    }

    #[inline]
    pub(super) fn task_id(&self) -> u64 {
        match &self.0 {
            Kind::Task(ParkedTask(task)) => task.as_deref().map_or(0, Task::id),
            Kind::Ticket(waker) => waker.task().id(),
        }
    }

    /// A hint, which the task may change at any moment.
    #[inline]
    pub(super) fn is_task_parked(&self) -> bool {
        matches!(&self.0, Kind::Ticket(waker) if waker.task().is_parked.load(Relaxed))
    }

    pub(super) fn has_id(&self, id: u64) -> bool {
        matches!(&self.0, Kind::Ticket(waker) if waker.id() as u64 == id)
    }

    #[inline]
    pub(super) fn set_index(&self, index: usize) {
        if let Kind::Ticket(waker) = &self.0 {
            waker.ticket().queue_index().store(index, Relaxed);
        }
    }
}

impl Drop for ParkedTask {
    #[inline(always)]
    fn drop(&mut self) {
        let Some(task) = self.0.take() else { return };
        if scheduler::world().settings.observed {
            observe::unparking(task.id());
        }
        task.is_queued.store(false, Release);
        if task.inbox.notify() {
            scheduler::schedule(task);
        }
    }
}

/// For a task that has suspended in order to park, and has nothing to wait for. It resumes next.
#[inline]
pub fn skip_wait(cx: &Context, caller: Suspended, reason: Reason) {
    if cx.world.settings.observed {
        observe::passing(cx);
    }
    cx.event_loop().park_in_queue(cx, caller.0, reason);
}

impl TicketRef<'_> {
    pub fn wait_key(self) -> WaitKey {
        WaitKey { index: self.0.queue_index().load(Relaxed), id: self.0.word() }
    }
}
