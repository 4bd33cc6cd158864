//! Turns an ordinary Rust function into a native that both tiers can call.
//!
//! ```
//! use hotframe_runtime::heap::{Str, Text};
//! use hotframe_runtime::{Context, natives};
//!
//! fn shout(cx: &Context, text: Str) -> Text {
//!     Text::new(cx, &text.to_ascii_uppercase())
//! }
//!
//! assert_eq!(natives![shout][0].name, "shout");
//! ```
//!
//! The Rust signature is the only declaration: the checker is told what it implies. Every
//! argument and result travels as one word, so a native's address is that of an
//! `extern "C" fn(&Context, u64, ...) -> u64`.

use std::marker::PhantomData;
use std::sync::Arc;

use crate::heap::{Bytes, NewResource, Object, Owned, Resource, SharedResource, Str, Text};
use crate::{Context, Frame, Ticket};

/// The most arguments that fit in registers beside the context.
pub const MAX_ARITY: usize = 5;

#[derive(Clone)]
pub struct Native {
    pub name: &'static str,
    pub params: &'static [Type],
    pub result: Type,
    pub address: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Void,
    Bool,
    I32,
    I64,
    U64,
    F32,
    F64,
    Str,
    Bytes,
    Resource,
    Future,
    Object,
    /// The caller's frame, as the first parameter of a native that waits.
    Suspended,
}

/// A list of natives, each named after its function.
#[macro_export]
macro_rules! natives {
    ($($function:ident),* $(,)?) => {
        [$($crate::native::Function::describe($function, stringify!($function))),*]
    };
}

impl Native {
    /// # Safety
    /// `args` are the words of live values that fit `params`: see [`Param::from_word`].
    #[inline]
    pub unsafe fn call(&self, cx: &Context, args: [u64; MAX_ARITY]) -> u64 {
        type Widest = extern "C" fn(&Context, u64, u64, u64, u64, u64) -> u64;
        let [a, b, c, d, e] = args;
        // SAFETY: a C function ignores the argument registers that it has no parameters for.
        unsafe { std::mem::transmute::<usize, Widest>(self.address)(cx, a, b, c, d, e) }
    }
}

/// A type that a native may take.
pub trait Param {
    const TYPE: Type;
    /// The same type, borrowing for no longer than the call.
    type Lent<'call>;

    /// # Safety
    /// `word` is a value of this type, which outlives `'call`. Only a string or an option may be
    /// null, and a type that owns a reference takes the caller's.
    unsafe fn from_word<'call>(word: u64) -> Self::Lent<'call>;
}

/// A type that a native may return.
pub trait Output {
    const TYPE: Type;

    fn into_word(self, cx: &Context) -> u64;
}

/// The frame of a caller that has just suspended.
pub struct Suspended(pub(crate) Frame);

/// A `Future` lent to a native.
pub(crate) struct Handle(pub Frame);

/// A ticket lent to a native, so that it can give up the wait.
#[derive(Clone, Copy)]
pub struct TicketRef<'call>(pub(crate) Frame, PhantomData<&'call ()>);

impl Ticket {
    pub(crate) fn lend(&self) -> TicketRef<'_> {
        TicketRef(self.0, PhantomData)
    }
}

/// An instance, array or `Future` lent to a native.
pub struct AnyObject<'call>(pub(crate) Object, PhantomData<&'call ()>);

impl AnyObject<'_> {
    pub fn address(&self) -> u64 {
        self.0.word()
    }
}

/// A boxed word from the library's `pack`, with the reference that it owns.
pub(crate) struct Packed(pub Option<Owned>);

macro_rules! params {
    ($($(<$resource:ident>)? for $ty:ty as $lent:ty: $kind:ident = |$word:ident| $value:expr;)*) => {$(
        impl $(<$resource: Resource>)? Param for $ty {
            const TYPE: Type = Type::$kind;
            type Lent<'call> = $lent;

            #[inline]
            #[allow(unused_unsafe, reason = "numbers need none")]
            unsafe fn from_word<'call>($word: u64) -> Self::Lent<'call> {
                // SAFETY: by the caller's promise.
                unsafe { $value }
            }
        }
    )*};
}

params! {
    for bool as bool: Bool = |word| word != 0;
    for i32 as i32: I32 = |word| word as i32;
    for i64 as i64: I64 = |word| word as i64;
    for u64 as u64: U64 = |word| word;
    for f32 as f32: F32 = |word| f32::from_bits(word as u32);
    for f64 as f64: F64 = |word| f64::from_bits(word);
    for Str<'_> as Str<'call>: Str = |word| Str::from_word(word);
    for Bytes<'_> as Bytes<'call>: Bytes = |word| Bytes(object(word), PhantomData);
    for AnyObject<'_> as AnyObject<'call>: Object = |word| AnyObject(object(word), PhantomData);
    for Option<AnyObject<'_>> as Option<AnyObject<'call>>: Object =
        |word| Object::from_word(word).map(|object| AnyObject(object, PhantomData));
    for Owned as Owned: Object = |word| Owned::new(object(word));
    for Packed as Packed: I64 = |word| Packed(Object::from_word(word).map(|it| Owned::new(it)));
    for Handle as Handle: Future = |word| Handle(Frame::from_word(word));
    for TicketRef<'_> as TicketRef<'call>: Future = |word| TicketRef(Frame::from_word(word), PhantomData);
    for Suspended as Suspended: Suspended = |word| Suspended(Frame::from_word(word));
    <T> for &T as &'call T: Resource = |word| object(word).as_resource();
}

/// # Safety
/// `word` is a live object, and not null.
#[inline]
unsafe fn object(word: u64) -> Object {
    // SAFETY: by the caller's promise.
    unsafe { Object::from_word(word).unwrap_unchecked() }
}

macro_rules! outputs {
    ($($(<$resource:ident>)? for $ty:ty: $kind:ident = |$value:pat_param, $cx:pat_param| $word:expr;)*) => {$(
        impl $(<$resource: Resource>)? Output for $ty {
            const TYPE: Type = Type::$kind;

            #[inline]
            fn into_word(self, $cx: &Context) -> u64 {
                let $value = self;
                $word
            }
        }
    )*};
}

outputs! {
    for (): Void = |(), _| 0;
    for bool: Bool = |value, _| value.into();
    for i32: I32 = |value, _| value as u64;
    for i64: I64 = |value, _| value as u64;
    for u64: U64 = |value, _| value;
    for f32: F32 = |value, _| value.to_bits().into();
    for f64: F64 = |value, _| value.to_bits();
    for Text: Str = |text, _| text.0.map_or(0, Object::word);
    for Ticket: Future = |ticket, _| ticket.0.word();
    <T> for NewResource<T>: Resource = |value, cx| Object::resource(cx, Arc::new(value.0)).word();
    <T> for SharedResource<T>: Resource = |value, cx| Object::resource(cx, value.0).word();
}

/// A Rust function whose signature a native can have.
pub trait Function<Signature> {
    fn describe(self, name: &'static str) -> Native;
}

macro_rules! function {
    ($($param:ident $word:ident),*) => {
        impl<F, R: Output, $($param: Param),*> Function<fn($($param),*) -> R> for F
        where
            // The first bound infers the parameter types. The second stops them outliving the call.
            F: Copy + Fn(&Context, $($param),*) -> R,
            F: for<'call> Fn(&'call Context, $($param::Lent<'call>),*) -> R,
        {
            fn describe(self, name: &'static str) -> Native {
                unsafe extern "C" fn entry<F, R: Output, $($param: Param),*>(
                    cx: &Context,
                    $($word: u64),*
                ) -> u64
                where
                    F: for<'call> Fn(&'call Context, $($param::Lent<'call>),*) -> R,
                {
                    const { assert!(size_of::<F>() == 0, "a native captures nothing") };
                    // SAFETY: `F` is a copyable value with no bytes, and the checker has matched
                    // the arguments to the parameters.
                    unsafe { std::mem::zeroed::<F>()(cx, $($param::from_word($word)),*) }.into_word(cx)
                }
                let address = entry::<F, R, $($param),*> as *const () as usize;
                Native { name, params: const { &[$($param::TYPE),*] }, result: R::TYPE, address }
            }
        }
    };
}

function!();
function!(A a);
function!(A a, B b);
function!(A a, B b, C c);
function!(A a, B b, C c, D d);
function!(A a, B b, C c, D d, E e);
