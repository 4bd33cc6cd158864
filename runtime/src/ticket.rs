//! Tickets: how a task waits for anything outside itself.
//!
//! A ticket is a `Future` that any thread settles, through its [`Waker`], by posting it to the
//! task's inbox. Awaiting it, timing out on it and parking on it then work as for a coroutine.

use std::mem::ManuallyDrop;
use std::sync::Arc;

use crate::abi::frame::SLOTS;
use crate::frame::flag;
use crate::heap::{Kind, Shape};
use crate::inbox::Posted;
use crate::task::Task;
use crate::{Context, Frame, scheduler};

/// What a wait is for, as traces and reports name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reason {
    Await,
    Timer,
    Yield,
    Task,
    Io,
    Channel,
    Lock,
    Semaphore,
    Latch,
    Join,
    Offload,
    Process,
}

impl Reason {
    pub const ALL: [(Self, &str); 12] = [
        (Self::Await, "await"),
        (Self::Timer, "timer"),
        (Self::Yield, "yield"),
        (Self::Task, "task"),
        (Self::Io, "io"),
        (Self::Channel, "channel"),
        (Self::Lock, "lock"),
        (Self::Semaphore, "semaphore"),
        (Self::Latch, "latch"),
        (Self::Join, "join"),
        (Self::Offload, "offload"),
        (Self::Process, "process"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    #[inline]
    pub(crate) fn of(awaited: Frame) -> Self {
        if awaited.is_ticket() {
            Self::ALL[usize::from(awaited.state.get())].0
        } else {
            Self::Await
        }
    }
}

static WORD_TICKET: Shape =
    Shape { result_words: 1, ..Shape::plain(Kind::Ticket, SLOTS as u32 + 8, "ticket") };

/// A reference to a ticket, for a native to return as a `Future<i64>`.
#[must_use = "the ticket leaks unless it is handed to guest code"]
pub struct Ticket(pub(crate) Frame);

impl Ticket {
    pub fn new(cx: &Context, reason: Reason) -> (Self, Waker) {
        Self::shaped(cx, &WORD_TICKET, reason)
    }

    /// A ticket for a wait that is over already. Waiting on it still goes by way of the loop.
    pub fn settled(cx: &Context, reason: Reason, value: i64) -> Self {
        let (ticket, waker) = Self::new(cx, reason);
        waker.wake(value);
        ticket
    }

    #[inline]
    pub(crate) fn shaped(cx: &Context, shape: &'static Shape, reason: Reason) -> (Self, Waker) {
        let ticket = Frame::new(cx, shape, 0);
        ticket.state.set(reason as u16);
        (Self(ticket), Waker { ticket, task: ManuallyDrop::new(Task::current(cx).share()) })
    }
}

/// The right to settle a ticket, from any thread. Dropping it settles the ticket with zero.
pub struct Waker {
    ticket: Frame,
    task: ManuallyDrop<Arc<Task>>,
}

// SAFETY: a waker touches only the fields that rule 1 of `frame.rs` gives it.
unsafe impl Send for Waker {}

impl Waker {
    /// The `address` of the ticket in guest code, by which a wait that is given up finds its waker.
    pub fn id(&self) -> i64 {
        self.ticket.word() as i64
    }

    #[inline]
    pub(crate) fn ticket(&self) -> Frame {
        self.ticket
    }

    #[inline]
    pub(crate) fn task(&self) -> &Task {
        &self.task
    }

    /// Moves the waker into its ticket's slot.
    #[inline]
    pub(crate) fn stow(self) -> Frame {
        let waker = ManuallyDrop::new(self);
        // SAFETY: the slot is the waker's until it posts. The task is moved, as nothing drops it.
        unsafe { waker.ticket.slots().cast::<Arc<Task>>().copy_from(&*waker.task, 1) };
        waker.ticket
    }

    /// # Safety
    /// Call this once for each [`stow`](Self::stow).
    #[inline]
    pub(crate) unsafe fn unstow(ticket: Frame) -> Self {
        // SAFETY: by the caller's promise the slot holds the task.
        Self { ticket, task: unsafe { ticket.slots().cast::<ManuallyDrop<Arc<Task>>>().read() } }
    }

    pub fn wake(self, value: i64) {
        // SAFETY: the ticket has one slot, which nobody reads until it is posted.
        unsafe { self.ticket.slots().write(value as u64) };
        ManuallyDrop::new(self).post(None);
    }

    /// Settles the ticket with zero. One of the running task bypasses the inbox, so that its place
    /// in the ready queue does not depend on when the inbox is next drained.
    #[inline]
    pub(crate) fn wake_from(self, cx: &Context) {
        if self.task.id() != Task::current(cx).id() {
            return drop(self);
        }
        let mut waker = ManuallyDrop::new(self);
        // SAFETY: the ticket has one slot. The waker is not used or dropped after its task is.
        unsafe {
            waker.ticket.slots().write(0);
            ManuallyDrop::drop(&mut waker.task);
        }
        if cx.world.settings.observed {
            crate::observe::posting(waker.ticket);
        }
        cx.event_loop().settle_ticket(cx, waker.ticket);
    }

    /// Settles the ticket as `root`, a task's own function, has settled.
    pub(crate) fn forward(self, cx: &Context, root: Frame) {
        let words = root.shape.result_words as usize;
        // SAFETY: the ticket's shape is that of the root's routine, and has room for its result.
        // Every frame's block has room for one word, which is copied without a call of `memcpy`.
        unsafe {
            self.ticket.slots().copy_from_nonoverlapping(root.slots(), 1);
            if words > 1 {
                self.ticket.slots().add(1).copy_from_nonoverlapping(root.slots().add(1), words - 1);
            }
        }
        self.ticket.awaited.set(root.awaited.get());
        root.clear(flag::HAS_OUTCOME);
        ManuallyDrop::new(self).post(Some(cx));
    }

    /// Call once, and do not drop the waker afterwards.
    fn post(&mut self, cx: Option<&Context>) {
        // SAFETY: this is the one use of the field.
        let task = unsafe { ManuallyDrop::take(&mut self.task) };
        let ticket = self.ticket;
        let settings = &scheduler::world().settings;
        if settings.observed {
            crate::observe::posting(ticket);
        }
        match task.inbox.post(ticket.word(), |next| ticket.posted_link().set(next)) {
            Posted::Queued => {}
            Posted::MustSchedule => scheduler::schedule(task),
            // The task is gone with its handles, so this is the only thread that knows the ticket.
            Posted::Refused => match cx {
                Some(cx) => {
                    ticket.set(flag::SETTLED | flag::HAS_OUTCOME);
                    ticket.release(cx);
                }
                None => ticket.release_orphan(settings.audit_heap),
            },
        }
    }
}

impl Drop for Waker {
    fn drop(&mut self) {
        // SAFETY: the ticket has room for its result, and zero is a value of every type.
        unsafe { self.ticket.slots().write_bytes(0, self.ticket.shape.result_words as usize) };
        self.post(None);
    }
}

/// Calls `visit` with each ticket of a stack taken from an inbox, oldest first.
pub(crate) fn for_each_posted(newest: u64, mut visit: impl FnMut(Frame)) {
    // SAFETY: an inbox holds tickets, each kept alive by its waker's reference.
    let ticket_at = |word| (word != 0).then(|| unsafe { Frame::from_word(word) });
    let (mut next, mut reversed) = (newest, 0);
    while let Some(ticket) = ticket_at(next) {
        next = ticket.posted_link().replace(reversed);
        reversed = ticket.word();
    }
    while let Some(ticket) = ticket_at(reversed) {
        reversed = ticket.posted_link().get();
        visit(ticket);
    }
}
