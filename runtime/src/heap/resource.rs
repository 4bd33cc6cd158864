//! Rust values that guest code holds: sockets, channels and the like.

use std::any::{Any, TypeId};
use std::sync::Arc;

use super::{Kind, Object, PAYLOAD, Shape};
use crate::Context;

/// Marks a type that natives take by reference, and make with [`NewResource`]. It is dropped with
/// the last guest reference to it.
pub trait Resource: Any + Send + Sync {}

/// The result of a native that makes a resource.
pub struct NewResource<T>(pub T);

/// As [`NewResource`], for a value that Rust code refers to as well.
pub struct SharedResource<T>(pub Arc<T>);

struct Boxed {
    /// From `Arc::into_raw`, so that reaching the value takes one load.
    value: *const (dyn Any + Send + Sync),
    /// Asking the value costs a virtual call, a tenth of a channel's send.
    kind: TypeId,
}

static SHAPE: Shape =
    Shape::plain(Kind::Resource, (PAYLOAD + size_of::<Boxed>()) as u32, "Resource");

impl Object {
    pub(crate) fn resource<T: Any + Send + Sync>(cx: &Context, value: Arc<T>) -> Self {
        let value = Arc::into_raw(value);
        let object = Self::instance(cx, &SHAPE);
        // SAFETY: the payload has room for the box.
        unsafe { object.payload().cast::<Boxed>().write(Boxed { value, kind: TypeId::of::<T>() }) };
        object
    }

    /// # Safety
    /// This is a resource, and outlives `'a`.
    #[inline]
    pub(crate) unsafe fn as_resource<'a, T: Resource>(self) -> &'a T {
        // SAFETY: by the caller's promise.
        let boxed = unsafe { &*self.payload().cast::<Boxed>() };
        let is_right = boxed.kind == TypeId::of::<T>();
        assert!(is_right, "library source gives each native its own kind of resource");
        // SAFETY: the value is a `T`.
        unsafe { &*boxed.value.cast() }
    }

    /// # Safety
    /// This is a resource that nothing refers to.
    pub(super) unsafe fn drop_resource(self) {
        // SAFETY: by the caller's promise, this is the last use of the resource's reference.
        drop(unsafe { Arc::from_raw(self.payload().cast::<Boxed>().read().value) });
    }
}
