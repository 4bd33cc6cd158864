//! Destroys an object whose last reference has gone, and all that dies with it.
//!
//! The order is depth first, last field or element first. Shallow data is taken apart by recursion,
//! which is quickest, and the rest with a work list, so that a chain of any length is safe.

use std::sync::atomic::Ordering;

use super::string::string_bytes;
use super::{IMMORTAL, Kind, Object, Shape};
use crate::{Context, Frame, Routine, report};

/// The `extra` of an instance whose destructor has been called.
const FINALISED: u32 = u32::MAX;

const MAX_RECURSION: u32 = 64;

impl Object {
    #[inline(never)]
    pub(super) fn destroy(self, cx: &Context) {
        self.destroy_at(cx, 0);
    }

    #[inline(always)]
    fn destroy_at(self, cx: &Context, depth: u32) {
        // Tests in a row are quicker than the jump table that a `match` becomes.
        let shape = self.shape();
        if shape.kind == Kind::String {
            return self.free_string(cx);
        } else if shape.is_frame() {
            if !Frame::of(self).has_outcome() {
                return self.free(cx, shape.bytes as usize);
            }
        } else if shape.references.is_empty() && shape.is_plain() && shape.kind != Kind::Resource {
            return self.free(cx, self.bytes());
        }
        self.destroy_with_children(cx, depth);
    }

    #[inline(never)]
    fn destroy_with_children(self, cx: &Context, depth: u32) {
        if depth == MAX_RECURSION {
            return drop_references(cx, vec![self], true);
        }
        self.dismantle(
            cx,
            true,
            #[inline(always)]
            |child| {
                if child.drop_reference() {
                    child.destroy_at(cx, depth + 1);
                }
            },
        );
    }

    /// Frees objects that only each other refer to, and what only they own, without destructors.
    pub(super) fn destroy_garbage(cx: &Context, garbage: Vec<Self>) {
        let mut doomed = Vec::new();
        // Being immortal for the moment, they ignore the references that they drop to each other.
        garbage.iter().for_each(|object| object.header().count.store(IMMORTAL, Ordering::Relaxed));
        for object in &garbage {
            object.unwatch(cx);
            doomed.extend(object.take_weak_cell());
            object.for_each_child(|child| doomed.push(child));
        }
        drop_references(cx, doomed, false);
        garbage.into_iter().for_each(|object| object.free(cx, object.bytes()));
    }

    /// Frees this object, and gives each reference that it held to `drop_child`.
    #[inline(always)]
    fn dismantle(self, cx: &Context, finalise: bool, drop_child: impl FnMut(Self)) {
        let shape = self.shape();
        if !shape.is_plain() && !self.take_leave(cx, finalise) {
            return;
        }
        // The commonest kind is spared the jump table.
        if shape.kind == Kind::Instance {
            self.for_each_child(drop_child);
            return self.free(cx, shape.bytes as usize);
        }
        match shape.kind {
            Kind::Instance | Kind::Array => self.for_each_child(drop_child),
            Kind::String => return self.free_string(cx),
            // SAFETY: nothing refers to the resource any more.
            Kind::Resource => unsafe { self.drop_resource() },
            Kind::Frame | Kind::Ticket => self.drop_outcome(cx, drop_child),
        }
        self.free(cx, self.bytes());
    }

    #[inline(never)]
    fn drop_outcome(self, cx: &Context, drop_child: impl FnMut(Self)) {
        let handle = Frame::of(self);
        if let Some(exception) = handle.exception() {
            report::unconsumed(cx, exception);
        }
        handle.for_each_outcome_reference(drop_child);
    }

    /// Deals with weak references, the destructor and the collector. False if the object lives on.
    #[inline(never)]
    fn take_leave(self, cx: &Context, finalise: bool) -> bool {
        // SAFETY: the instance owned this reference.
        self.take_weak_cell().inspect(|cell| unsafe { cell.release(cx) });
        let finalise = finalise && !cx.is_auditing.get();
        let destructor =
            self.shape().destructor.filter(|_| finalise || self.shape().always_finalised);
        let is_dead = destructor.is_none_or(|destructor| self.finalise(cx, destructor));
        if is_dead {
            self.unwatch(cx);
        }
        is_dead
    }

    pub(super) fn is_finalised(self) -> bool {
        self.header().extra.get() == FINALISED
    }

    /// Runs the destructor, once. False if it stored `self` somewhere, and so revived it.
    fn finalise(self, cx: &Context, destructor: &'static Routine) -> bool {
        if self.header().extra.replace(FINALISED) == FINALISED {
            return true;
        }
        if cx.stack_is_low() {
            report::fatal(format_args!("stack overflow in nested destructors"));
        }
        // SAFETY: a destructor borrows its one argument, and neither raises nor waits.
        cx.apart(|| unsafe { destructor.call(cx, &[self.word()], 0) });
        self.drop_reference()
    }

    /// The size that its block was allocated with.
    #[inline]
    pub(super) fn bytes(self) -> usize {
        let shape = self.shape();
        match shape.kind {
            Kind::String => string_bytes(self.length()),
            Kind::Array => shape.array_bytes(self.length()),
            _ => shape.bytes as usize,
        }
    }

    #[inline(always)]
    fn free_string(self, cx: &Context) {
        // SAFETY: this is a string whose last reference has gone.
        unsafe { self.drop_index_slot() };
        self.free(cx, string_bytes(self.length()));
    }

    #[inline(always)]
    fn free(self, cx: &Context, bytes: usize) {
        // SAFETY: the last reference has gone, and `bytes` is the size that was allocated.
        unsafe { cx.allocator.free(self.0.cast(), bytes) };
    }
}

impl Shape {
    #[inline]
    pub(crate) fn is_frame(&self) -> bool {
        matches!(self.kind, Kind::Frame | Kind::Ticket)
    }

    #[inline]
    fn is_plain(&self) -> bool {
        self.destructor.is_none() & self.weak_cell.is_none() & !self.is_watched
    }
}

/// Gives up the references in `doomed`, last first.
#[inline(never)]
fn drop_references(cx: &Context, mut doomed: Vec<Object>, finalise: bool) {
    while let Some(object) = doomed.pop() {
        if object.drop_reference() {
            let first_child = doomed.len();
            object.dismantle(cx, finalise, |child| doomed.push(child));
            doomed[first_child..].reverse();
        }
    }
}
