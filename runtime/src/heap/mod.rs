//! The guest heap. Everything on it is counted, and starts with the same header.
//!
//! ```text
//!            0       4        8       16
//!            +-------+--------+-------+---------------------
//! instance   | count | origin | shape | fields...
//! array      | count | length | shape | elements...
//! string     | count | length | shape | bytes...
//! resource   | count |        | shape | a boxed Rust value
//! frame      | count | see `frame.rs`...
//!            +-------+--------+-------+---------------------
//! ```
//!
//! Zeroed memory is a valid value of every type: null is the empty string, and an unassigned
//! reference.
//!
//! A count is in one of three ranges:
//!
//! 1. Below [`IMMORTAL`], one task owns the object, and counts with plain loads and stores.
//! 2. From there to [`SHARED`], nobody counts. Literals start here, and a count that would
//!    overflow stays here.
//! 3. From [`SHARED`] up, several tasks may reach the object, and count atomically. See
//!    `sharing.rs`.
//!
//! While it runs, the cycle collector borrows the very top of that range: see `cycles.rs`.

#[expect(unsafe_code, reason = "a free block holds its list's link")]
mod allocator;
#[expect(unsafe_code, reason = "elements follow the header")]
mod array;
mod code_points;
mod cycles;
#[expect(unsafe_code, reason = "only its shape says what a block holds")]
mod object;
#[expect(unsafe_code, reason = "a Rust value lives in a guest block")]
mod resource;
mod sharing;
#[expect(unsafe_code, reason = "bytes follow the header, and grow in place")]
mod string;
#[expect(unsafe_code, reason = "it frees what has lost its last reference")]
mod teardown;
#[expect(unsafe_code, reason = "it copies the elements of an array as bytes")]
mod value_array;
mod weak;

use std::cell::Cell;
use std::sync::atomic::AtomicU32;

pub use allocator::live_blocks;
pub(crate) use allocator::{Allocator, FreeList, class_of, give_back};
pub use array::Bytes;
pub(crate) use cycles::{Watched, collect_all};
pub use object::Object;
pub(crate) use object::{Owned, for_each_reference};
pub use resource::{NewResource, Resource, SharedResource};
pub use string::{NON_ASCII, Str, Text};

use crate::Routine;
use crate::native::Native;

/// The natives of strings and arrays that lowering calls by name.
pub(crate) fn heap_natives() -> impl Iterator<Item = Native> {
    string::natives().into_iter().chain(value_array::natives())
}

pub const IMMORTAL: u32 = 1 << 30;
pub const SHARED: u32 = 1 << 31;

/// Where the fields, elements or bytes of an object begin.
pub const PAYLOAD: usize = size_of::<Header>();

#[repr(C)]
pub struct Header {
    pub(crate) count: AtomicU32,
    /// The length of an array or string; for an exception, one more than the site that threw it.
    /// A destructor's call overwrites it: see `teardown.rs`.
    pub(crate) extra: Cell<u32>,
    pub(crate) shape: &'static Shape,
}

/// What all objects of one type have in common.
#[repr(C)]
pub struct Shape {
    pub kind: Kind,
    /// The size of an instance or frame, header included, or of one element of an array.
    pub bytes: u32,
    /// Tells classes apart.
    pub class: u32,
    /// The words in the result of a frame or ticket.
    pub result_words: u32,
    /// The virtual methods by slot. A thin pointer, for compiled code to follow.
    pub methods: Option<&'static Methods>,
    /// The offsets of the references in the payload, in an element, or in a result, in order of
    /// declaration.
    pub references: &'static [u32],
    pub destructor: Option<&'static Routine>,
    /// The destructor frees what the library holds, so it runs even if a dead cycle was the owner.
    pub always_finalised: bool,
    /// Where an instance that can be referred to weakly keeps its cell, in its payload.
    pub weak_cell: Option<u32>,
    /// It can be part of a cycle.
    pub is_cyclic: bool,
    /// A store into it can close a cycle. Its last word belongs to the collector.
    pub is_watched: bool,
    /// If false, lowered code accesses its fields or elements without synchronisation.
    pub may_be_shared: bool,
    pub name: &'static str,
}

/// The first slot of a method table. The others follow it in memory.
#[repr(C)]
pub struct Methods([Option<&'static Routine>; 0]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Kind {
    Instance,
    Array,
    String,
    Resource,
    Frame,
    Ticket,
}

impl Shape {
    /// A shape with no references, methods or destructor.
    pub const fn plain(kind: Kind, bytes: u32, name: &'static str) -> Self {
        Self {
            kind,
            bytes,
            class: 0,
            result_words: 0,
            methods: None,
            references: &[],
            destructor: None,
            always_finalised: false,
            weak_cell: None,
            is_cyclic: false,
            is_watched: false,
            may_be_shared: true,
            name,
        }
    }
}
