//! Frames: what a coroutine keeps while it waits. A `Future` is a frame too.
//!
//! ```text
//! 0       4       5         6       8       16     24     32       40        48      52       56
//! +-------+-------+---------+-------+-------+------+------+--------+---------+-------+--------+---
//! | count | flags | resumes | state | shape | next | prev | waiter | awaited | depth | record | slots
//! +-------+-------+---------+-------+-------+------+------+--------+---------+-------+--------+---
//! ```
//!
//! There are three kinds. A *handle* is made by calling an `async fn`. A *direct* frame is made
//! when a call first suspends. A *ticket* runs no code: it stands for something outside the task.
//! A handle and the direct frames under it are a *chain*.
//!
//! 1. Only the thread that runs a task touches its frames. The one exception is a ticket, whose
//!    waker has its outcome, its links, `resumes`, `depth` and `record` until it has posted it.
//! 2. A frame never moves, and has one layout in both tiers.
//! 3. The innermost frame of a suspended chain is in exactly one of its loop's lists. Each other
//!    frame of the chain has the next one in as its `awaited`.
//! 4. If `a.awaited` is `b`, then `b.waiter` is `a`. Both are cleared before `a` is resumed.
//! 5. An unsettled handle or ticket holds one reference to itself. A direct frame is not counted:
//!    the loop frees it when it finishes.
//! 6. Once it has settled, its slots hold the result, or `awaited` holds the exception.
//! 7. A frame that waits on a timer keeps the deadline in its last slot.

use std::cell::Cell;
use std::mem::offset_of;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::heap::{Kind, Object, Owned, Shape, for_each_reference};
use crate::list::Links;
use crate::{Context, ResumeEntry, Routine, State, Status};

pub(crate) mod flag {
    pub const DIRECT: u8 = 1;
    /// Something has claimed the right to consume it.
    pub const SPENT: u8 = 2;
    pub const SETTLED: u8 = 4;
    /// It has settled, and nobody has taken the result or exception yet.
    pub const HAS_OUTCOME: u8 = 8;
    /// On a handle: its chain is unwinding.
    pub const CANCELLING: u8 = 16;
    /// Its next resume raises the cancellation, or puts it off: see `event_loop/cancel.rs`.
    pub const INTERRUPTED: u8 = 32;
    /// It is on the native stack, under a step that is nested in its own.
    pub const OUTER: u8 = 64;
    /// A handle that belongs to its loop's family.
    pub const CHILD: u8 = 128;
}

#[repr(C)]
pub struct FrameHeader {
    pub(crate) count: Cell<u32>,
    pub(crate) flags: Cell<u8>,
    /// How often the interpreter has resumed it. Saturates.
    pub resumes: Cell<u8>,
    /// For a ticket, its [`Reason`](crate::Reason).
    pub state: Cell<u16>,
    pub(crate) shape: &'static Shape,
    pub(crate) links: Links,
    pub(crate) waiter: Cell<Option<Frame>>,
    pub(crate) awaited: Cell<Option<Frame>>,
    /// How many handles, each awaiting the next, lead to this one. Its top bit belongs to
    /// `event_loop/identity.rs`, and a family has its own use for it all. For a task's ticket it
    /// counts tasks.
    pub(crate) depth: Cell<u32>,
    /// What an observer knows it by; zero until it has seen it.
    pub(crate) record: Cell<u32>,
}

// Even a frame with no slots has room in its block for one, which `write_outcome` always writes.
const _: () = assert!(!size_of::<FrameHeader>().is_multiple_of(crate::abi::CLASS_BYTES));

/// A pointer to a live frame. It does not count as a reference by itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Frame(NonNull<FrameHeader>);

impl Deref for Frame {
    type Target = FrameHeader;

    #[inline]
    fn deref(&self) -> &FrameHeader {
        // SAFETY: a `Frame` is only used while it is live, and by rule 1 only by this thread.
        unsafe { self.0.as_ref() }
    }
}

impl Frame {
    #[inline]
    pub(crate) fn new(cx: &Context, shape: &'static Shape, flags: u8) -> Self {
        let header = cx.allocator.allocate(shape.bytes as usize).cast();
        let fresh = FrameHeader {
            count: 2.into(),
            flags: flags.into(),
            resumes: 0.into(),
            state: 0.into(),
            shape,
            links: Links::dangling(),
            waiter: None.into(),
            awaited: None.into(),
            depth: 0.into(),
            record: 0.into(),
        };
        // SAFETY: a frame's size includes its header.
        unsafe { header.write(fresh) };
        Self(header)
    }

    /// The frame of a call that is about to suspend for the first time.
    #[inline]
    pub fn direct(cx: &Context, routine: &'static Routine) -> Self {
        Self::new(cx, &routine.frame, flag::DIRECT)
    }

    /// Makes a handle, which starts at its chain's next await. The caller owns one reference, and
    /// stores the arguments in the first slots.
    #[inline]
    pub fn register(cx: &Context, routine: &'static Routine) -> Self {
        let frame = Self::new(cx, &routine.frame, 0);
        cx.event_loop().registered.push_back(frame);
        frame
    }

    /// # Safety
    /// `word` is a frame that outlives every use of the result.
    #[inline]
    pub unsafe fn from_word(word: u64) -> Self {
        // SAFETY: a frame is not null.
        Self(unsafe {
            NonNull::new_unchecked(std::ptr::with_exposed_provenance_mut(word as usize))
        })
    }

    #[inline]
    pub fn word(self) -> u64 {
        self.0.as_ptr().expose_provenance() as u64
    }

    #[inline]
    pub(crate) fn of(object: Object) -> Self {
        debug_assert!(object.shape().is_frame());
        // SAFETY: an object of either kind is a frame.
        unsafe { Self::from_word(object.word()) }
    }

    #[inline]
    pub(crate) fn links(self) -> NonNull<Links> {
        // SAFETY: the field is inside the frame.
        unsafe { self.0.byte_add(offset_of!(FrameHeader, links)).cast() }
    }

    /// # Safety
    /// `links` came from [`Frame::links`].
    #[inline]
    pub(crate) unsafe fn from_links(links: NonNull<Links>) -> Self {
        // SAFETY: this undoes `links`.
        Self(unsafe { links.byte_sub(offset_of!(FrameHeader, links)).cast() })
    }

    #[inline]
    pub fn slots(self) -> *mut u64 {
        self.0.as_ptr().wrapping_add(1).cast()
    }

    /// Must not be a ticket.
    #[inline]
    pub fn routine(self) -> &'static Routine {
        debug_assert!(!self.is_ticket());
        // SAFETY: the shape of a handle or direct frame is the first field of its routine.
        unsafe { &*std::ptr::from_ref(self.shape).cast() }
    }

    #[inline]
    pub(crate) fn suspended_at(self) -> State {
        self.routine().states[usize::from(self.state.get())]
    }

    #[inline]
    pub(crate) fn is_ticket(self) -> bool {
        self.shape.kind == Kind::Ticket
    }

    #[inline]
    pub(crate) fn is(self, flag: u8) -> bool {
        self.flags.get() & flag != 0
    }

    #[inline]
    pub(crate) fn set(self, flag: u8) {
        self.flags.set(self.flags.get() | flag);
    }

    #[inline]
    pub(crate) fn clear(self, flag: u8) {
        self.flags.set(self.flags.get() & !flag);
    }

    /// Takes the right to consume a handle. False if it is spent.
    #[inline]
    pub(crate) fn claim(self) -> bool {
        self.flags.replace(self.flags.get() | flag::SPENT) & flag::SPENT == 0
    }

    /// Makes this the frame that is resumed when `other` finishes.
    #[inline]
    pub fn wait_for(self, other: Self) {
        self.awaited.set(Some(other));
        other.waiter.set(Some(self));
    }

    #[inline]
    pub(crate) fn stop_waiting(self) {
        if let Some(awaited) = self.awaited.take() {
            awaited.waiter.set(None);
        }
    }

    /// The innermost frame of this chain.
    pub(crate) fn innermost(mut self) -> Self {
        while let Some(callee) = self.awaited.get().filter(|callee| callee.is(flag::DIRECT)) {
            self = callee;
        }
        self
    }

    /// This frame, then those above it in its chain. The last is the handle.
    pub(crate) fn callers(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |frame| {
            frame.waiter.get().filter(|_| frame.is(flag::DIRECT))
        })
    }

    /// Starts to fetch the next frame in its list.
    #[inline]
    pub(crate) fn prefetch_next(self) {
        #[cfg(target_arch = "x86_64")]
        for offset in [0, 64] {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            let line = self.links.next.get().as_ptr().cast::<i8>().wrapping_add(offset);
            // SAFETY: a prefetch reads nothing that the program can see, whatever the address.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(line) };
        }
    }

    /// For a ticket, which is in no list: the next one in its inbox, or zero.
    #[inline]
    pub(crate) fn posted_link(&self) -> &Cell<u64> {
        // SAFETY: the word is that of `next`, which a ticket has no other use for.
        unsafe { self.links().cast().as_ref() }
    }

    /// For a ticket: the index of its waiter in a wait list.
    #[inline]
    pub(crate) fn queue_index(&self) -> &AtomicUsize {
        debug_assert!(self.is_ticket());
        // SAFETY: the word is that of `prev`, which a ticket has no other use for.
        unsafe { self.links().byte_add(offset_of!(Links, prev)).cast().as_ref() }
    }

    /// See rule 7.
    #[inline]
    pub(crate) fn deadline(&self) -> &Cell<u64> {
        // SAFETY: the last word of the frame, which no local uses if the routine arms timers.
        unsafe { self.0.byte_add(self.shape.bytes as usize - size_of::<u64>()).cast().as_ref() }
    }

    #[inline]
    pub(crate) fn resume(self, cx: &Context, outcome: Status) -> Status {
        let entry = self.routine().resume.load(Ordering::Acquire);
        // SAFETY: the field always holds a `ResumeEntry`, and the loop resumes only suspended frames.
        unsafe { std::mem::transmute::<*mut (), ResumeEntry>(entry)(cx, self, outcome) }
    }

    /// Writes the outcome of a routine that has just finished: see rule 6.
    #[inline]
    pub(crate) fn write_outcome(self, cx: &Context, status: Status) {
        if status == Status::RETURNED {
            // SAFETY: a frame has a slot for each word of its result, and its block has room for one.
            let write = |slot| unsafe { self.slots().add(slot).write(cx.results[slot].get()) };
            write(0);
            (1..self.shape.result_words as usize).for_each(write);
        } else {
            // SAFETY: the pointer is only ever read back as a status.
            self.awaited.set(Some(unsafe { Self::from_word(status.0) }));
        }
    }

    #[inline]
    pub(crate) fn has_outcome(self) -> bool {
        self.is(flag::HAS_OUTCOME)
    }

    /// How a settled frame ended.
    #[inline]
    pub(crate) fn outcome(self) -> Status {
        Status(self.awaited.get().map_or(0, Self::word))
    }

    /// The exception that a settled frame still holds.
    pub(crate) fn exception(self) -> Option<Object> {
        let raised = self.has_outcome().then(|| self.outcome())?;
        // SAFETY: by rule 6 the word is null or an exception, which the frame keeps alive.
        unsafe { Object::from_word(raised.0) }.filter(|_| raised != Status::cancelled())
    }

    pub(crate) fn take_exception(self) -> Option<Owned> {
        let exception = self.exception()?;
        self.clear(flag::HAS_OUTCOME);
        // SAFETY: the frame has just given up its claim to the reference.
        Some(unsafe { Owned::new(exception) })
    }

    /// The first word of the result, if it has settled with one.
    pub(crate) fn result_word(self) -> Option<u64> {
        let has_returned = self.is(flag::SETTLED) && self.outcome() == Status::RETURNED;
        // SAFETY: by rule 6 the slot has been written.
        (has_returned && self.shape.result_words > 0).then(|| unsafe { self.slots().read() })
    }

    /// Calls `visit` with each reference in an outcome that nobody has taken.
    pub(crate) fn for_each_outcome_reference(self, visit: impl FnMut(Object)) {
        if self.has_outcome() && self.outcome() == Status::RETURNED {
            // SAFETY: by rule 6 the slots hold a result, which the shape describes.
            unsafe { for_each_reference(self.shape, self.slots().cast(), 1, visit) };
        } else {
            self.exception().into_iter().for_each(visit);
        }
    }

    #[inline]
    pub(crate) fn retain(self) {
        self.count.set(self.count.get() + 1);
    }

    /// Gives up a reference that the runtime holds.
    #[inline]
    pub(crate) fn release(self, cx: &Context) {
        // SAFETY: the runtime calls this once for each reference that it has.
        unsafe { Object::from_word(self.word()).inspect(|handle| handle.release(cx)) };
    }

    /// As `release`, for a ticket with no references in it, on a thread that has no context.
    pub(crate) fn release_orphan(self, audited: bool) {
        if self.count.replace(self.count.get() - 1) == 1 {
            // SAFETY: that was the last reference.
            unsafe { crate::heap::give_back(self.0.cast(), self.shape.bytes as usize, audited) };
        }
    }

    /// Frees a direct frame that has finished.
    #[inline]
    pub(crate) fn free(self, cx: &Context) {
        // SAFETY: by rule 5 nothing else refers to it.
        unsafe { cx.allocator.free(self.0.cast(), self.shape.bytes as usize) };
    }
}
