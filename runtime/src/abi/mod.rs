//! All that compiled code knows of the runtime: offsets for its fast paths, and functions for its
//! slow ones. Each fast path has a twin in Rust, named here, which the interpreter calls.

#[expect(unsafe_code, reason = "the tiers pass bare words, and are called by address")]
mod calls;

use std::mem::offset_of;

pub use calls::{Activation, allocate, new_array, panic, refill, release, retain};

use crate::event_loop::EventLoop;
use crate::frame::{FrameHeader, flag};
use crate::heap::{Allocator, FreeList, Header, Shape, class_of};
use crate::list::Links;
use crate::{Context, Routine};

/// Block sizes are multiples of this.
pub const CLASS_BYTES: usize = 16;
/// Larger blocks have no free list.
pub const MAX_CACHED_BYTES: usize = 512;

pub mod context {
    use super::*;

    pub const EVENT_LOOP: usize = offset_of!(Context, event_loop);
    pub const STACK_LIMIT: usize = offset_of!(Context, stack_limit);
    pub const STATICS: usize = offset_of!(Context, statics);
    /// A pointer to a `u32`: see `Context::mark`.
    pub const MARK: usize = offset_of!(Context, observer.mark);
    pub const RESULTS: usize = offset_of!(Context, results);

    /// The free list for blocks of this size, if there is one: see `Allocator::take_cached`.
    pub const fn free_list(bytes: usize) -> Option<usize> {
        let lists = offset_of!(Context, allocator) + offset_of!(Allocator, lists);
        let list = lists + class_of(bytes) * size_of::<FreeList>();
        if bytes <= MAX_CACHED_BYTES { Some(list) } else { None }
    }
}

pub mod free_list {
    use super::*;

    pub const HEAD: usize = offset_of!(FreeList, head);
    pub const ROOM: usize = offset_of!(FreeList, room);
}

/// See `Object::instance`, `Object::retain` and `Object::release`.
pub mod object {
    use super::*;

    pub const COUNT: usize = offset_of!(Header, count);
    pub const LENGTH: usize = offset_of!(Header, extra);
    pub const SHAPE: usize = offset_of!(Header, shape);
}

pub mod shape {
    use super::*;

    pub const BYTES: usize = offset_of!(Shape, bytes);
    pub const CLASS: usize = offset_of!(Shape, class);
    pub const METHODS: usize = offset_of!(Shape, methods);
}

/// See `Frame::new`, `Frame::direct`, `Frame::register` and `Frame::wait_for`.
pub mod frame {
    use super::*;

    pub const FLAGS: usize = offset_of!(FrameHeader, flags);
    pub const STATE: usize = offset_of!(FrameHeader, state);
    pub const LINKS: usize = offset_of!(FrameHeader, links);
    pub const WAITER: usize = offset_of!(FrameHeader, waiter);
    pub const AWAITED: usize = offset_of!(FrameHeader, awaited);
    /// A word that starts as zero.
    pub const BOOKKEEPING: usize = offset_of!(FrameHeader, depth);
    pub const SLOTS: usize = size_of::<FrameHeader>();

    pub const DIRECT: u8 = flag::DIRECT;
    pub const SPENT: u8 = flag::SPENT;
    pub const SETTLED: u8 = flag::SETTLED;
    pub const HAS_OUTCOME: u8 = flag::HAS_OUTCOME;
}

/// Lists link a frame's `LINKS`, not its start: see `List::push_back`.
pub mod list {
    use super::*;

    pub const NEXT: usize = offset_of!(Links, next);
    pub const PREV: usize = offset_of!(Links, prev);
    /// Sentinels in the event loop.
    pub const READY: usize = offset_of!(EventLoop, ready);
    pub const REGISTERED: usize = offset_of!(EventLoop, registered);
}

pub const NATIVE_CALL: usize = offset_of!(Routine, native_call);

/// The class of the cancellation, which no `catch` names.
pub const NO_CLASS: u32 = u32::MAX;
