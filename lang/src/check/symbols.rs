//! What a program declares. Whatever needs types is filled in when it is first asked for, so a
//! library module costs only what is used of it.

use std::rc::Rc;

use cranelift_entity::entity_impl;
use rustc_hash::FxHashMap;

use super::types::{Args, Ty};
use crate::load::ModuleId;
use crate::mono::ParamMode;
use crate::syntax::ast::{self, Visibility};

macro_rules! ids {
    ($($name:ident)*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);
        entity_impl!($name);
    )*};
}

ids!(TypeDefId FuncId GlobalId GenericId);

/// Where a piece of source stands, which decides what its names mean.
#[derive(Clone)]
pub struct Site {
    pub module: ModuleId,
    /// `Self`.
    pub this: Option<Ty>,
    /// The type parameters in scope: the type's, then the function's.
    pub generics: Args,
}

impl Site {
    pub fn top_of(module: ModuleId) -> Self {
        Self { module, this: None, generics: Args::default() }
    }
}

/// An answer that is worked out on demand, and may turn out to depend on itself.
#[derive(Clone, Default)]
pub enum Lazy<T> {
    #[default]
    Unasked,
    Working,
    Done(T),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Symbol {
    Module(ModuleId),
    Type(TypeDefId),
    Function(FuncId),
    Global(GlobalId),
    /// What an import that failed stands for.
    Error,
}

/// The names at the top of a module.
#[derive(Default)]
pub struct Namespace<'a> {
    pub names: FxHashMap<&'a str, Binding<'a>>,
    pub globs: Vec<&'a ast::Import>,
}

#[derive(Clone)]
pub struct Binding<'a> {
    pub name: &'a ast::Name,
    pub visibility: Visibility,
    pub import: Option<&'a ast::Import>,
    pub symbol: Lazy<Symbol>,
}

/// A struct, class, exception, trait or enum.
pub struct TypeDef<'a> {
    pub decl: &'a ast::TypeDecl,
    pub site: Site,
    /// The type, applied to its own parameters.
    pub ty: Ty,
    /// Its own instance fields, without those that it inherits.
    pub fields: Vec<&'a ast::Field>,
    /// See [`super::rules::late_fields`].
    pub late_fields: Vec<usize>,
    pub field_names: FxHashMap<&'a str, usize>,
    pub members: FxHashMap<&'a str, Member>,
    /// Its statics, if they are not inherited. Otherwise they are among `members`.
    pub own_statics: FxHashMap<&'a str, Member>,
    pub methods: Vec<FuncId>,
    pub constructors: Vec<FuncId>,
    pub destructor: Option<FuncId>,
    /// The base class, if there is one, comes first.
    pub supertypes: Lazy<Args>,
    pub field_types: Option<Args>,
    pub payloads: Option<Rc<[Args]>>,
    pub values: Lazy<Rc<EnumValues>>,
}

#[derive(Clone, Copy)]
pub enum Member {
    Function(FuncId),
    Global(GlobalId),
    Variant(usize),
}

/// What `as` gives for each variant of an enum.
pub struct EnumValues {
    pub ty: Ty,
    pub words: Vec<u64>,
}

pub struct Func<'a> {
    pub decl: &'a ast::Function,
    pub site: Site,
    /// `None` for a free function, and for a method of a built-in type.
    pub owner: Option<TypeDefId>,
    pub has_receiver: bool,
    pub signature: Option<Rc<Signature>>,
}

pub struct Signature {
    pub receiver: Option<(Ty, ParamMode)>,
    pub params: Vec<Ty>,
    pub modes: Vec<ParamMode>,
    pub result: Ty,
    pub raises: Vec<Ty>,
    pub is_async: bool,
}

impl Signature {
    /// The mode of each argument, the receiver first.
    pub fn all_modes(&self) -> impl Iterator<Item = ParamMode> {
        self.receiver.iter().map(|&(_, mode)| mode).chain(self.modes.iter().copied())
    }
}

/// A top-level constant, or a static field.
pub struct Global<'a> {
    pub decl: &'a ast::Field,
    pub site: Site,
    pub is_const: bool,
    pub ty: Lazy<Ty>,
}

pub struct Generic<'a> {
    pub decl: &'a ast::Generic,
    pub site: Site,
    pub bounds: Option<Args>,
    pub default: Lazy<Option<Ty>>,
}

/// Something that has a body.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Code {
    Function(FuncId),
    /// The first value of one of a type's own fields.
    Field(TypeDefId, usize),
    Global(GlobalId),
}
