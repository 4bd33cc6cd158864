//! How each type is represented once its arguments are known.

use super::Instantiator;
use crate::check::types::{Head, Ty};
use crate::mono::{self, ClassId, Type, TypeId};
use crate::source::Span;
use crate::syntax::ast::Modifier;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ClassKey {
    /// A class, a trait or a function type.
    Object(Ty),
    /// Holds an enum or array whose type contains itself.
    Recursive(Ty),
    /// Holds a struct or enum that is used as a trait.
    Boxed(Ty),
    /// Holds a variable that a closure shares.
    Cell(Ty),
}

pub fn class_named(name: String) -> mono::Class {
    let (fields, supertypes, methods, aliases, weak_targets) = Default::default();
    let (destructor, has_identity) = (None, true);
    mono::Class {
        name,
        fields,
        supertypes,
        methods,
        destructor,
        has_identity,
        aliases,
        weak_targets,
    }
}

impl Instantiator<'_, '_> {
    pub(super) fn type_id(&mut self, ty: Ty, origin: Span) -> TypeId {
        if let Some(&id) = self.type_ids.get(&ty) {
            return id;
        }
        self.has_failed = self.has_failed || self.cx.check_layout(ty, origin).is_none();
        let representation = match self.cx.types.head(ty) {
            _ if self.has_failed => Type::Record(Vec::new()),
            Head::Bool => Type::Bool,
            Head::Str => Type::Str,
            Head::Resource => Type::Resource,
            Head::Number(number) => Type::Number(number),
            Head::AnyInt => return self.type_id(Ty::I64, origin),
            Head::FixedArray(_) => {
                let array = self.cx.types.without_length(ty);
                return self.type_id(array, origin);
            }
            Head::SendFunction => {
                let function = self.cx.types.without_send(ty);
                return self.type_id(function, origin);
            }
            Head::Future => Type::Future(self.type_id(self.cx.types.args(ty)[0], origin)),
            _ if self.cx.is_object(ty) => Type::Class(self.class(ClassKey::Object(ty), origin)),
            _ if self.cx.is_boxed(ty) => Type::Class(self.class(ClassKey::Recursive(ty), origin)),
            Head::Function => Type::Class(self.class(ClassKey::Object(ty), origin)),
            Head::Named(_)
            | Head::Tuple(_)
            | Head::Nullable
            | Head::Array
            | Head::ValueArray(_) => self.in_place(ty, origin),
            Head::Error | Head::Unknown | Head::Never | Head::Null | Head::Generic(..) => {
                Type::Record(Vec::new())
            }
        };
        let id = self.types.intern(representation);
        self.type_ids.insert(ty, id);
        id
    }

    /// A record, union or array, whether or not a box is around it.
    fn in_place(&mut self, ty: Ty, origin: Span) -> Type {
        if let Some(element) = self.cx.types.element(ty) {
            return Type::Array(self.type_id(element, origin));
        }
        let mut cases = Vec::new();
        for case in self.cx.cases(ty) {
            cases.push(case.into_iter().map(|part| self.type_id(part, origin)).collect());
        }
        if self.cx.is_record(ty) { Type::Record(cases.remove(0)) } else { Type::Union(cases) }
    }

    /// What the box of a recursive type holds.
    pub(super) fn contents_id(&mut self, ty: Ty, origin: Span) -> TypeId {
        let contents = self.in_place(ty, origin);
        self.types.intern(contents)
    }

    pub(super) fn class(&mut self, key: ClassKey, origin: Span) -> ClassId {
        if let Some(&id) = self.class_ids.get(&key) {
            return id;
        }
        let (ClassKey::Object(ty)
        | ClassKey::Recursive(ty)
        | ClassKey::Boxed(ty)
        | ClassKey::Cell(ty)) = key;
        self.count_instance(&self.cx.types.args(ty), origin);
        let name = if self.has_failed { String::new() } else { self.cx.show(ty) };
        let id = self.classes.push(class_named(name));
        self.class_ids.insert(key, id);
        self.pending_classes.push((key, id, origin));
        id
    }

    pub(super) fn define_class(&mut self, key: ClassKey, id: ClassId, origin: Span) {
        let (fields, supertypes) = match key {
            ClassKey::Recursive(ty) => {
                return self.classes[id].fields = vec![self.contents_id(ty, origin)];
            }
            ClassKey::Object(ty) => {
                self.classes[id].weak_targets = self.collect_weak_targets(ty, origin);
                (self.cx.slots(ty), self.cx.ancestors(ty))
            }
            ClassKey::Boxed(ty) => (vec![ty], self.cx.ancestors(ty)),
            ClassKey::Cell(ty) => (vec![ty], [ty].into()),
        };
        self.classes[id].fields = fields.into_iter().map(|ty| self.type_id(ty, origin)).collect();
        let supertypes = supertypes[1..].iter().map(|&ty| self.class(ClassKey::Object(ty), origin));
        self.classes[id].supertypes = supertypes.collect();
    }

    /// The declared types of the `weak` fields of `class`, including inherited ones.
    fn collect_weak_targets(&mut self, class: Ty, origin: Span) -> Vec<TypeId> {
        let mut targets = Vec::new();
        for (def, owner) in self.cx.class_chain(class) {
            for (index, &field) in self.cx.fields_of(owner).iter().enumerate() {
                if self.cx.type_defs[def].fields[index].modifiers.has(Modifier::Weak) {
                    targets.push(self.type_id(field, origin));
                }
            }
        }
        targets
    }
}
