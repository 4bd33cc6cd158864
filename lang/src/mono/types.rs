//! The types of a checked program, interned so that equal ids mean equal types.

use std::ops::Index;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use super::ClassId;
use crate::number::Number;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(u32);
entity_impl!(TypeId, "type");

/// A type may contain itself only by way of a class.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    Number(Number),
    Str,
    /// A struct or tuple, held by value. `void` is the empty one.
    Record(Vec<TypeId>),
    /// One of several cases, each with its payloads, held by value.
    Union(Vec<Vec<TypeId>>),
    /// A reference, never null, as are the rest.
    Array(TypeId),
    Class(ClassId),
    Future(TypeId),
    Resource,
}

#[derive(Default)]
pub struct Types {
    types: PrimaryMap<TypeId, Type>,
    ids: FxHashMap<Type, TypeId>,
}

impl Types {
    /// A type's parts always have lower ids than it has.
    pub fn intern(&mut self, ty: Type) -> TypeId {
        *self.ids.entry(ty).or_insert_with_key(|ty| self.types.push(ty.clone()))
    }

    pub fn iter(&self) -> impl Iterator<Item = (TypeId, &Type)> {
        self.types.iter()
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.types[id]
    }
}
