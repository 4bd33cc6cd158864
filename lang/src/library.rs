//! What `lang` is told about the standard library.
//!
//! The library is guest source over natives. Its files, and no others, may write
//! `native::name(args)`, which names a Rust function from [`Library::natives`] or one of the
//! intrinsics of [`crate::mono::Intrinsic`].

use cranelift_entity::{PrimaryMap, entity_impl};

use crate::source::Dialect;

pub struct Library {
    /// The text of a module, by a path such as `std/collections`.
    pub module: fn(Dialect, &str) -> Option<&'static str>,
    /// The Axle modules in which to look for a name that lacks its `use`.
    pub suggested: &'static [&'static str],
    pub natives: PrimaryMap<NativeId, NativeSignature>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct NativeId(u32);
entity_impl!(NativeId, "native");

/// A Rust function that both tiers call. It borrows its arguments, gives away its result, and
/// never raises.
#[derive(Clone, Debug)]
pub struct NativeSignature {
    pub name: &'static str,
    pub params: Vec<NativeType>,
    /// `None` for `void`.
    pub result: Option<NativeType>,
    /// Calling it suspends the caller, whose frame it files away to be woken.
    pub waits: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NativeType {
    Bool,
    I32,
    I64,
    U64,
    F32,
    F64,
    Str,
    /// `i8[]`.
    Bytes,
    /// A Rust value on the guest heap; `Resource` in library source.
    Resource,
    /// Any `Future<T>` as a parameter; `Future<i64>` as a result.
    Future,
    /// Any class instance or array, or a `Future` whose code the native does not run. Parameters
    /// only.
    Object,
}

impl Library {
    pub fn native(&self, name: &str) -> Option<NativeId> {
        self.natives.iter().find(|(_, native)| native.name == name).map(|(id, _)| id)
    }
}
