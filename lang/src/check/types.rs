//! Types as the program writes them, generics included. Each is a head applied to arguments, and
//! is interned, so that equal ids mean equal types.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::symbols::{GenericId, TypeDefId};
use crate::number::Number;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ty(u32);

pub type Args = Rc<[Ty]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Head {
    /// Stands in for what has been reported, and agrees with everything.
    Error,
    /// The part of a hint that asks for nothing.
    Unknown,
    /// Of an expression that never ends normally.
    Never,
    /// Of a `null` that has not met its place yet.
    Null,
    Bool,
    Str,
    Resource,
    /// A library parameter that takes any integer, and holds an `i64`.
    AnyInt,
    Number(Number),
    /// `void` is the empty one.
    Tuple(Labels),
    Array,
    FixedArray(u32),
    /// Beans' `[T; N]`.
    ValueArray(u32),
    Nullable,
    Future,
    /// Its arguments are the parameters, then the result.
    Function,
    /// One that may go to another thread, and is move-only.
    SendFunction,
    Named(TypeDefId),
    /// A type parameter, with its position among those in scope.
    Generic(GenericId, u32),
}

/// The interned labels of a tuple's parts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Labels(u32);

impl Labels {
    pub const NONE: Self = Self(0);
}

/// The types without arguments, in the order of the constants of [`Ty`].
const ATOMS: [Head; 9] = [
    Head::Error,
    Head::Unknown,
    Head::Never,
    Head::Null,
    Head::Bool,
    Head::Str,
    Head::Resource,
    Head::AnyInt,
    Head::Tuple(Labels::NONE),
];

/// In the order of their declaration.
pub const NUMBERS: [(&str, Number); 10] = [
    ("i8", Number::I8),
    ("i16", Number::I16),
    ("i32", Number::I32),
    ("i64", Number::I64),
    ("u8", Number::U8),
    ("u16", Number::U16),
    ("u32", Number::U32),
    ("u64", Number::U64),
    ("f32", Number::F32),
    ("f64", Number::F64),
];

impl Ty {
    pub const ERROR: Self = Self(0);
    pub const UNKNOWN: Self = Self(1);
    pub const NEVER: Self = Self(2);
    pub const NULL: Self = Self(3);
    pub const BOOL: Self = Self(4);
    pub const STR: Self = Self(5);
    pub const RESOURCE: Self = Self(6);
    pub const ANY_INT: Self = Self(7);
    pub const VOID: Self = Self(8);
    pub const I32: Self = Self::of(Number::I32);
    pub const I64: Self = Self::of(Number::I64);
    pub const U64: Self = Self::of(Number::U64);
    pub const F64: Self = Self::of(Number::F64);

    pub const fn of(number: Number) -> Self {
        Self(ATOMS.len() as u32 + number as u32)
    }

    pub fn number(self) -> Option<Number> {
        NUMBERS.get((self.0 as usize).checked_sub(ATOMS.len())?).map(|&(_, number)| number)
    }

    pub fn integer(self) -> Option<Number> {
        self.number().filter(|number| !number.is_float())
    }

    /// Whether this is a number, a bool or a string.
    pub fn is_primitive(self) -> bool {
        self.number().is_some() || self == Self::BOOL || self == Self::STR
    }
}

/// The least and greatest values of an integer type.
pub fn range_of(integer: Number) -> (i128, i128) {
    let bits = integer.bits();
    if integer.is_signed() {
        (-1 << (bits - 1), (1 << (bits - 1)) - 1)
    } else {
        (0, (1 << bits) - 1)
    }
}

/// The integer that a word holds.
pub fn value_of(integer: Number, word: u64) -> i128 {
    if integer.is_signed() { i128::from(word as i64) } else { i128::from(word) }
}

struct Entry {
    head: Head,
    args: Args,
    has_error: bool,
    has_unknown: bool,
    has_generic: bool,
    size: u32,
}

pub struct Types {
    entries: Vec<Entry>,
    ids: FxHashMap<(Head, Args), Ty>,
    labels: Vec<Rc<[SmolStr]>>,
    label_ids: FxHashMap<Rc<[SmolStr]>, Labels>,
}

impl Types {
    pub fn new() -> Self {
        let (entries, ids, label_ids) = Default::default();
        let mut types = Self { entries, ids, labels: vec![Rc::default()], label_ids };
        for head in ATOMS.into_iter().chain(NUMBERS.map(|(_, number)| Head::Number(number))) {
            types.make(head, &[]);
        }
        types
    }

    /// `T | null | null` is `T | null`, however it comes about.
    pub fn make(&mut self, head: Head, args: &[Ty]) -> Ty {
        if head == Head::Nullable && self.head(args[0]) == Head::Nullable {
            return args[0];
        }
        *self.ids.entry((head, args.into())).or_insert_with_key(|(_, args)| {
            let parts = || args.iter().map(|arg| &self.entries[arg.0 as usize]);
            let entry = Entry {
                head,
                args: args.clone(),
                has_error: head == Head::Error || parts().any(|part| part.has_error),
                has_unknown: head == Head::Unknown || parts().any(|part| part.has_unknown),
                has_generic: matches!(head, Head::Generic(..))
                    || parts().any(|part| part.has_generic),
                size: parts().fold(1, |size, part| part.size.saturating_add(size)),
            };
            self.entries.push(entry);
            Ty(self.entries.len() as u32 - 1)
        })
    }

    /// A part without a label has an empty one.
    pub fn tuple(&mut self, labels: Vec<SmolStr>, parts: &[Ty]) -> Ty {
        let labels = if labels.iter().all(SmolStr::is_empty) {
            Labels::NONE
        } else {
            *self.label_ids.entry(labels.into()).or_insert_with_key(|labels| {
                self.labels.push(labels.clone());
                Labels(self.labels.len() as u32 - 1)
            })
        };
        self.make(Head::Tuple(labels), parts)
    }

    pub fn function(&mut self, params: impl IntoIterator<Item = Ty>, result: Ty) -> Ty {
        self.make(Head::Function, &params.into_iter().chain([result]).collect::<Vec<_>>())
    }

    pub fn labels(&self, labels: Labels) -> &[SmolStr] {
        &self.labels[labels.0 as usize]
    }

    fn entry(&self, ty: Ty) -> &Entry {
        &self.entries[ty.0 as usize]
    }

    pub fn head(&self, ty: Ty) -> Head {
        self.entry(ty).head
    }

    pub fn args(&self, ty: Ty) -> Args {
        self.entry(ty).args.clone()
    }

    /// The one argument of `ty`, if it has this head.
    pub fn inside(&self, head: Head, ty: Ty) -> Option<Ty> {
        (self.head(ty) == head).then(|| self.entry(ty).args[0])
    }

    pub fn element(&self, ty: Ty) -> Option<Ty> {
        matches!(self.head(ty), Head::Array | Head::FixedArray(_) | Head::ValueArray(_))
            .then(|| self.entry(ty).args[0])
    }

    pub fn is_nullable(&self, ty: Ty) -> bool {
        self.head(ty) == Head::Nullable
    }

    pub fn without_null(&self, ty: Ty) -> Ty {
        self.inside(Head::Nullable, ty).unwrap_or(ty)
    }

    /// Turns `T[N]` into `T[]`.
    pub fn without_length(&mut self, ty: Ty) -> Ty {
        match self.head(ty) {
            Head::FixedArray(_) => self.make(Head::Array, &self.args(ty)),
            _ => ty,
        }
    }

    /// Turns `send fn` into `fn`.
    pub fn without_send(&mut self, ty: Ty) -> Ty {
        match self.head(ty) {
            Head::SendFunction => self.make(Head::Function, &self.args(ty)),
            _ => ty,
        }
    }

    pub fn mentions(&self, ty: Ty, part: Ty) -> bool {
        ty == part || self.entry(ty).args.iter().any(|&arg| self.mentions(arg, part))
    }

    /// The parameters and result of a function type.
    pub fn signature(&self, ty: Ty) -> Option<(Vec<Ty>, Ty)> {
        let (result, params) = self.entry(ty).args.split_last()?;
        matches!(self.head(ty), Head::Function | Head::SendFunction)
            .then(|| (params.to_vec(), *result))
    }

    pub fn definition(&self, ty: Ty) -> Option<TypeDefId> {
        match self.head(ty) {
            Head::Named(def) => Some(def),
            _ => None,
        }
    }

    pub fn has_error(&self, ty: Ty) -> bool {
        self.entry(ty).has_error
    }

    pub fn has_generic(&self, ty: Ty) -> bool {
        self.entry(ty).has_generic
    }

    /// Whether a hint asks for one whole type.
    pub fn is_known(&self, ty: Ty) -> bool {
        !self.entry(ty).has_unknown
    }

    /// How many names it takes to write the type out.
    pub fn size(&self, ty: Ty) -> u32 {
        self.entry(ty).size
    }

    /// Puts `args` in the place of the type parameters.
    pub fn substitute(&mut self, ty: Ty, args: &[Ty]) -> Ty {
        match self.head(ty) {
            _ if !self.has_generic(ty) => ty,
            Head::Generic(_, position) => args[position as usize],
            head => {
                let parts = self.substitute_all(&self.args(ty), args);
                self.make(head, &parts)
            }
        }
    }

    pub fn substitute_all(&mut self, types: &[Ty], args: &[Ty]) -> Args {
        types.iter().map(|&ty| self.substitute(ty, args)).collect()
    }
}
