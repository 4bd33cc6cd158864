//! The nodes that touch the heap: counts, fields, elements and results.
//!
//! An address in the tree is in bounds and aligned. Accesses are volatile because another task may
//! be making its own.

use hotframe_lang::number::Number;
use hotframe_lang::tree::{Address, LocalId};
use hotframe_runtime::Frame;
use hotframe_runtime::heap::Object;

use crate::Interpreted;
use crate::activation::Scope;
use crate::effects::{Bounds, Effect, Fetch};
use crate::exits::Refusal;
use crate::node::Step;
use crate::operands::{Argument, Operand, Read, with_kind};
use crate::uses::Use;

#[inline(always)]
pub fn reference(word: u64) -> Option<Object> {
    // SAFETY: the tree keeps each reference alive while it is used.
    unsafe { Object::from_word(word) }
}

#[inline(always)]
pub fn object(word: u64) -> Object {
    // SAFETY: the tree uses a reference as an object only where it is not null.
    unsafe { reference(word).unwrap_unchecked() }
}

#[derive(Clone, Copy)]
pub struct Retain<Value>(pub Value);

impl<Value: Read> Effect for Retain<Value> {
    #[inline(always)]
    fn run(self, scope: Scope) {
        reference(self.0.read(scope)).inspect(|object| object.retain());
    }
}

#[derive(Clone, Copy)]
pub struct Release<Value>(pub Value);

impl<Value: Read> Effect for Release<Value> {
    #[inline(always)]
    fn run(self, scope: Scope) {
        // SAFETY: the tree releases only what it owns.
        reference(self.0.read(scope)).inspect(|object| unsafe { object.release(scope.cx()) });
    }
}

pub trait Place: Copy + Sync + 'static {
    fn locate(self, scope: Scope) -> *mut u8;

    #[inline(always)]
    fn load<T>(self, scope: Scope) -> T {
        // SAFETY: see the top of this file.
        unsafe { self.locate(scope).cast::<T>().read_volatile() }
    }

    /// The place comes first, since the value may rely on its checks.
    #[inline(always)]
    fn store<T>(self, scope: Scope, value: impl FnOnce() -> T) {
        // SAFETY: see the top of this file.
        unsafe { self.locate(scope).cast::<T>().write_volatile(value()) }
    }
}

#[derive(Clone, Copy)]
pub struct Field {
    object: LocalId,
    offset: u32,
}

impl Place for Field {
    #[inline(always)]
    fn locate(self, scope: Scope) -> *mut u8 {
        object(scope.get(self.object)).payload().wrapping_add(self.offset as usize)
    }
}

#[derive(Clone, Copy)]
pub struct Element<Array = LocalId, Index = LocalId> {
    array: Array,
    index: Index,
    offset: u32,
    stride: u32,
}

impl<Array: Read, Index: Read> Place for Element<Array, Index> {
    #[inline(always)]
    fn locate(self, scope: Scope) -> *mut u8 {
        let within = self.offset as usize + self.index.read(scope) as usize * self.stride as usize;
        object(self.array.read(scope)).payload().wrapping_add(within)
    }
}

/// An element, with the check of its index that comes before it in the tree.
#[derive(Clone, Copy)]
pub struct Checked<Array = LocalId>(Element<Array>, Refusal);

impl Checked {
    pub fn new(element: Element, Bounds { array, index, refusal }: Bounds) -> Option<Self> {
        ((element.array, element.index) == (array, index)).then_some(Self(element, refusal))
    }

    /// As a list reaches an item.
    pub fn after(self, fetch: Fetch) -> Option<Checked<Fetch>> {
        let Self(Element { array, index, offset, stride }, refusal) = self;
        let element = Element { array: fetch, index, offset, stride };
        (fetch.local() == array).then_some(Checked(element, refusal))
    }
}

impl<Array: Read> Place for Checked<Array> {
    #[inline(always)]
    fn locate(self, scope: Scope) -> *mut u8 {
        let Self(Element { array, index, offset, stride }, refusal) = self;
        let (array, index) = (array.read(scope), index.read(scope));
        refusal.unless(index < object(array).length() as u64, scope);
        Element { array, index, offset, stride }.locate(scope)
    }
}

#[derive(Clone, Copy)]
pub enum AnyPlace {
    Field(Field),
    Element(Element),
    Checked(Checked),
    Fetched(Checked<Fetch>),
    Computed(Element<Argument, Argument>),
}

macro_rules! with_place {
    ($place:ident => $then:expr) => {
        match $place {
            AnyPlace::Field($place) => $then,
            AnyPlace::Element($place) => $then,
            AnyPlace::Checked($place) => $then,
            AnyPlace::Fetched($place) => $then,
            AnyPlace::Computed($place) => $then,
        }
    };
}

impl Interpreted {
    pub fn field(&self, address: &Address) -> Option<Field> {
        let object = self.stand_ins.local(&address.object).filter(|_| address.index.is_none())?;
        Some(Field { object, offset: address.offset })
    }

    pub fn element(&self, address: &Address) -> Option<Element> {
        let Address { ref object, offset, index: Some((ref index, stride)), .. } = *address else {
            return None;
        };
        let (array, index) = (self.stand_ins.local(object)?, self.stand_ins.local(index)?);
        Some(Element { array, index, offset, stride })
    }

    pub fn place(&self, address: &Address) -> AnyPlace {
        let simple = self.field(address).map(AnyPlace::Field);
        simple.or_else(|| self.element(address).map(AnyPlace::Element)).unwrap_or_else(|| {
            let of = |expr| self.operand(expr).into_argument();
            let (index, stride) = match address.index {
                Some((ref index, stride)) => (of(index), stride),
                None => (Argument::constant(0), 0),
            };
            let (array, offset) = (of(&address.object), address.offset);
            AnyPlace::Computed(Element { array, index, offset, stride })
        })
    }
}

pub fn load<U: Use>(ty: Number, place: AnyPlace, to: U) -> U::Made {
    macro_rules! load_as {
        ($stored:ty) => {
            with_place!(place => to.of(move |scope| place.load::<$stored>(scope) as u64))
        };
    }
    match ty {
        Number::I8 => load_as!(i8),
        Number::I16 => load_as!(i16),
        Number::I32 => load_as!(i32),
        Number::U8 => load_as!(u8),
        Number::U16 => load_as!(u16),
        Number::U32 | Number::F32 => load_as!(u32),
        Number::I64 | Number::U64 | Number::F64 => load_as!(i64),
    }
}

/// A word of the result in a settled handle.
pub fn settled<U: Use>(handle: Operand, slot: usize, to: U) -> U::Made {
    // SAFETY: the tree reads only a handle that has settled, with a result that has this slot.
    let read = move |word| unsafe { Frame::from_word(word).slots().add(slot).read() };
    with_kind!(handle in [Local] => to.of(move |scope| read(handle.read(scope))))
}

pub fn store(ty: Number, place: AnyPlace, value: Operand, next: Step) -> Step {
    match ty.bits() {
        8 => store_as(place, value, next, |word| word as u8),
        16 => store_as(place, value, next, |word| word as u16),
        32 => store_as(place, value, next, |word| word as u32),
        _ => store_as(place, value, next, |word| word),
    }
}

fn store_as<T>(
    place: AnyPlace,
    value: Operand,
    next: Step,
    narrow: impl Fn(u64) -> T + Sync + 'static,
) -> Step {
    with_place!(place => with_kind!(value in [Local, Const, Sum] => Step::then(next, move |scope| {
        place.store(scope, || narrow(value.read(scope)));
    })))
}
