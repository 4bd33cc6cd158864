//! Circular lists of frames, threaded through their headers.
//!
//! Every operation is constant time and allocates nothing. A frame leaves a list without knowing
//! which it is in: that is all it takes to disarm a timer or cancel a queued resume.
//!
//! Invariant: a [`List`] does not move after [`List::init`], and the frames in it are live.

use std::cell::Cell;
use std::ptr::NonNull;

use crate::Frame;

#[repr(C)]
pub(crate) struct Links {
    pub next: Cell<NonNull<Links>>,
    pub prev: Cell<NonNull<Links>>,
}

impl Links {
    #[inline]
    pub fn dangling() -> Self {
        Self { next: NonNull::dangling().into(), prev: NonNull::dangling().into() }
    }
}

#[inline]
fn at<'a>(node: NonNull<Links>) -> &'a Links {
    // SAFETY: by the invariant, a node is a list's sentinel or a live frame.
    unsafe { node.as_ref() }
}

#[inline]
fn join(first: NonNull<Links>, second: NonNull<Links>) {
    at(first).next.set(second);
    at(second).prev.set(first);
}

/// Takes a frame out of the list that it is in.
#[inline]
pub(crate) fn unlink(frame: Frame) {
    join(frame.links.prev.get(), frame.links.next.get());
}

#[repr(transparent)]
pub(crate) struct List(Links);

impl List {
    /// Unusable until it is in its final place and [`List::init`] has been called.
    pub fn unplaced() -> Self {
        Self(Links::dangling())
    }

    pub fn boxed() -> Box<Self> {
        let list = Box::new(Self::unplaced());
        list.init();
        list
    }

    #[inline]
    pub fn init(&self) {
        join(self.sentinel(), self.sentinel());
    }

    #[inline]
    fn sentinel(&self) -> NonNull<Links> {
        NonNull::from(&self.0)
    }

    #[inline]
    fn frame_at(&self, node: NonNull<Links>) -> Option<Frame> {
        // SAFETY: every node but the sentinel is in a frame.
        (node != self.sentinel()).then(|| unsafe { Frame::from_links(node) })
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.first().is_none()
    }

    #[inline]
    pub fn first(&self) -> Option<Frame> {
        self.frame_at(self.0.next.get())
    }

    /// The list must not change meanwhile.
    pub fn iter(&self) -> impl Iterator<Item = Frame> {
        std::iter::successors(self.first(), |frame| self.frame_at(frame.links.next.get()))
    }

    #[inline]
    pub fn push_back(&self, frame: Frame) {
        join(self.0.prev.get(), frame.links());
        join(frame.links(), self.sentinel());
    }

    #[inline]
    pub fn push_front(&self, frame: Frame) {
        join(frame.links(), self.0.next.get());
        join(self.sentinel(), frame.links());
    }

    #[inline]
    pub fn pop_front(&self) -> Option<Frame> {
        self.first().inspect(|frame| join(self.sentinel(), frame.links.next.get()))
    }

    /// Moves all of `other` to the back.
    #[inline]
    pub fn append(&self, other: &Self) {
        other.move_between(self.0.prev.get(), self.sentinel());
    }

    /// Moves all of `other` to the front.
    #[inline]
    pub fn prepend(&self, other: &Self) {
        other.move_between(self.sentinel(), self.0.next.get());
    }

    #[inline]
    fn move_between(&self, before: NonNull<Links>, after: NonNull<Links>) {
        if !self.is_empty() {
            join(before, self.0.next.get());
            join(self.0.prev.get(), after);
            self.init();
        }
    }
}
