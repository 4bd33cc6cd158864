//! Inheritance: what a type is a subtype of, and where its members come from.

use super::display::kind_name;
use super::names::PRELUDE;
use super::symbols::*;
use super::types::{Args, Head, Ty};
use super::{Checker, codes};
use crate::limits::MAX_SUPERTYPES;
use crate::syntax::ast::{self, Modifier, TypeDeclKind, Visibility};

/// A method, with the type arguments of the type that declares it.
pub type Method = (FuncId, Args);

pub struct FoundField<'a> {
    pub decl: &'a ast::Field,
    pub owner: TypeDefId,
    /// Its position among all of an instance's fields.
    pub slot: usize,
    /// The slot that says whether it has been assigned, if it may not have been.
    pub flag: Option<usize>,
    pub ty: Ty,
}

impl<'a> Checker<'a> {
    /// The class that every exception belongs to.
    pub(super) fn root_exception(&mut self) -> Ty {
        match self.library_item(PRELUDE, "Exception") {
            Some(Symbol::Type(def)) => self.type_defs[def].ty,
            _ => Ty::ERROR,
        }
    }

    pub(super) fn is_exception(&mut self, ty: Ty) -> bool {
        let root = self.root_exception();
        root != Ty::ERROR && self.is_subtype(ty, root)
    }

    /// What `def` directly inherits from, in terms of its own type parameters.
    pub(super) fn supertypes(&mut self, def: TypeDefId) -> Args {
        let decl = self.type_defs[def].decl;
        match &self.type_defs[def].supertypes {
            Lazy::Done(supertypes) => supertypes.clone(),
            Lazy::Working => Args::default(),
            Lazy::Unasked => {
                self.type_defs[def].supertypes = Lazy::Working;
                let resolve = |this: &mut Self| this.resolve_supertypes(def);
                let supertypes: Args =
                    self.on_demand(decl.name.span, resolve).unwrap_or_default().into();
                self.type_defs[def].supertypes = Lazy::Done(supertypes.clone());
                supertypes
            }
        }
    }

    fn resolve_supertypes(&mut self, def: TypeDefId) -> Vec<Ty> {
        let TypeDef { decl, ty: this, .. } = self.type_defs[def];
        let site = self.type_defs[def].site.clone();
        let (mut supertypes, mut inherited) = (Vec::new(), 0);
        for written in decl.extends.iter().chain(&decl.implements) {
            let ty = self.typer(&site).resolve_type(written);
            if ty == Ty::ERROR || (decl.kind == TypeDeclKind::Enum && ty.integer().is_some()) {
                continue;
            }
            if let Some((code, why)) = self.why_not_inherit(this, ty, &supertypes) {
                self.error(code, written.span, why);
                continue;
            }
            inherited += self.ancestors(ty).len();
            if inherited > MAX_SUPERTYPES {
                let message = format!("a type may have at most {MAX_SUPERTYPES} supertypes");
                self.error(codes::PAST_LIMIT, written.span, message);
                break;
            }
            supertypes.insert(if self.is_class(ty) { 0 } else { supertypes.len() }, ty);
        }
        if decl.kind == TypeDeclKind::Exception && !supertypes.iter().any(|&ty| self.is_class(ty)) {
            let root = self.root_exception();
            supertypes.splice(..0, Some(root).filter(|&root| root != this && root != Ty::ERROR));
        }
        supertypes
    }

    fn why_not_inherit(
        &mut self,
        this: Ty,
        ty: Ty,
        others: &[Ty],
    ) -> Option<(&'static str, String)> {
        let (name, kind) = (self.show(ty), self.kind_of(this)?);
        let parent = self.types.definition(ty);
        if parent.is_some_and(|def| matches!(self.type_defs[def].supertypes, Lazy::Working)) {
            return Some((codes::CYCLE, format!("`{name}` inherits from itself")));
        }
        let why = if self.kind_of(ty) == Some(TypeDeclKind::Trait) {
            return None;
        } else if !self.is_class(ty) || !self.is_class(this) {
            format!("{} cannot inherit from `{name}`", kind_name(kind))
        } else if others.iter().any(|&other| self.is_class(other)) {
            format!("`{name}` would be a second base class")
        } else if kind == TypeDeclKind::Exception && !self.is_exception(ty) {
            format!("`{name}` is not an exception")
        } else {
            return None;
        };
        Some((codes::BAD_SUPERTYPE, why))
    }

    /// `ty` and everything that it is a subtype of: classes first, and each before its own.
    pub(super) fn ancestors(&mut self, ty: Ty) -> Args {
        if let Some(known) = self.ancestors.get(&ty) {
            return known.clone();
        }
        let (parents, is_final) = match self.types.head(ty) {
            Head::Named(def) => {
                let declared = self.supertypes(def);
                (
                    self.applied(declared, ty),
                    matches!(self.type_defs[def].supertypes, Lazy::Done(_)),
                )
            }
            Head::Generic(..) => (self.bounds_of(ty), true),
            _ => (Args::default(), true),
        };
        let mut all = vec![ty];
        for &parent in parents.iter() {
            let more = self.ancestors(parent);
            all.retain(|known| !more.contains(known));
            all.extend(more.iter());
        }
        all[1..].sort_by_key(|&ancestor| !self.is_class(ancestor));
        let all = Args::from(all);
        if is_final {
            self.ancestors.insert(ty, all.clone());
        }
        all
    }

    /// `ty` as an instance of `def`.
    pub(super) fn ancestor(&mut self, ty: Ty, def: TypeDefId) -> Option<Ty> {
        self.ancestors(ty).iter().copied().find(|&it| self.types.definition(it) == Some(def))
    }

    pub(super) fn base_class(&mut self, ty: Ty) -> Option<Ty> {
        self.ancestors(ty).get(1).copied().filter(|&base| self.is_class(base))
    }

    /// `ty`, its base class, and so on up.
    pub(super) fn class_chain(&mut self, ty: Ty) -> Vec<(TypeDefId, Ty)> {
        let ancestors = self.ancestors(ty);
        let chain = ancestors.iter().filter(|&&it| it == ty || self.is_class(it));
        chain.filter_map(|&it| Some((self.types.definition(it)?, it))).collect()
    }

    pub(super) fn is_subtype(&mut self, ty: Ty, of: Ty) -> bool {
        ty == of
            || self.types.has_error(ty)
            || self.types.has_error(of)
            || (self.is_object(of)
                && self.ancestors(ty).iter().any(|&it| it == of || it == Ty::ERROR))
    }

    /// How many slots a class adds to its base's. After its fields comes a flag for each late one.
    /// If it has a destructor, a last flag says that its constructor finished.
    pub(super) fn slot_count(&self, def: TypeDefId) -> usize {
        let def = &self.type_defs[def];
        def.fields.len() + def.late_fields.len() + usize::from(def.destructor.is_some())
    }

    /// The position of the first field that `ty` declares itself.
    pub(super) fn first_slot(&mut self, ty: Ty) -> usize {
        self.class_chain(ty).iter().skip(1).map(|&(def, _)| self.slot_count(def)).sum()
    }

    /// The types of all the fields of an instance, inherited ones first.
    pub(super) fn slots(&mut self, ty: Ty) -> Vec<Ty> {
        let mut slots = Vec::new();
        for (def, class) in self.class_chain(ty).into_iter().rev() {
            for (index, &field) in self.fields_of(class).iter().enumerate() {
                let is_weak = self.type_defs[def].fields[index].modifiers.has(Modifier::Weak);
                slots.push(if is_weak { self.weak_cell() } else { field });
            }
            slots.extend(vec![Ty::BOOL; self.slot_count(def) - self.type_defs[def].fields.len()]);
        }
        slots
    }

    pub(super) fn find_field(&mut self, ty: Ty, name: &str) -> Option<FoundField<'a>> {
        self.class_chain(ty).into_iter().find_map(|(owner, class)| {
            let index = *self.type_defs[owner].field_names.get(name)?;
            let (decl, ty) = (self.type_defs[owner].fields[index], self.fields_of(class)[index]);
            let (first, def) = (self.first_slot(class), &self.type_defs[owner]);
            let flag = def
                .late_fields
                .binary_search(&index)
                .ok()
                .map(|late| first + def.fields.len() + late);
            Some(FoundField { decl, owner, slot: first + index, flag, ty })
        })
    }

    /// Each member of this name that `ty` has or inherits, nearest first, with its owner.
    pub(super) fn members_named(&mut self, ty: Ty, name: &str) -> Vec<(Member, Ty)> {
        let ancestors = self.ancestors(ty);
        let found = ancestors.iter().filter_map(|&ancestor| {
            let def = &self.type_defs[self.types.definition(ancestor)?];
            Some((*def.members.get(name)?, ancestor))
        });
        found.collect()
    }

    /// What the name means after that of the type `ty`, with its owner.
    pub(super) fn member_of_type(&mut self, ty: Ty, name: &str) -> Option<(Member, Ty)> {
        let own =
            self.types.definition(ty).and_then(|def| self.type_defs[def].own_statics.get(name));
        own.map(|&member| (member, ty)).or_else(|| self.members_named(ty, name).first().copied())
    }

    /// The nearest function of this name that has a body, or else the nearest.
    pub(super) fn find_method(&mut self, ty: Ty, name: &str) -> Option<Method> {
        if !matches!(self.types.head(ty), Head::Named(_) | Head::Generic(..)) {
            return self.find_extension(ty, name);
        }
        let members = self.members_named(ty, name).into_iter();
        let methods = members.filter_map(|(member, owner)| match member {
            Member::Function(func) if owner == ty || !self.is_private(func) => Some((func, owner)),
            _ => None,
        });
        let (func, owner) =
            methods.min_by_key(|&(func, _)| self.funcs[func].decl.body.is_none())?;
        Some((func, self.types.args(owner)))
    }

    /// Whether a method is neither inherited nor overridden.
    pub(super) fn is_private(&self, func: FuncId) -> bool {
        self.funcs[func].decl.modifiers.visibility == Visibility::Private
    }

    /// Whether `func` only shares its name with inherited methods, which their packages hide. The
    /// library's are hidden in every dialect, since it calls them under locks.
    pub(super) fn starts_anew(&mut self, func: FuncId) -> bool {
        let Func { decl, owner: Some(owner), .. } = self.funcs[func] else { return false };
        if decl.modifiers.has(Modifier::Override) {
            return false;
        }
        let namesakes = self.members_named(self.type_defs[owner].ty, &decl.name);
        let is_in_library = |func: FuncId| self.loader[self.funcs[func].site.module].is_library;
        let has_library_namesake = namesakes
            .iter()
            .any(|it| matches!(it.0, Member::Function(other) if is_in_library(other)));
        if !self.rules.has_packages && (is_in_library(func) || !has_library_namesake) {
            return false;
        }
        namesakes.iter().all(|&(member, ancestor)| match member {
            Member::Function(other) if other != func && !self.is_private(other) => {
                let (ours, theirs) = (&self.funcs[func], &self.funcs[other]);
                let visibility = theirs.decl.modifiers.visibility;
                self.is_class(ancestor)
                    && !self.module_sees(ours.site.module, theirs.site.module, visibility)
            }
            _ => true,
        })
    }

    /// The method that stands for `promised` in `ty`, which has or inherits it.
    pub(super) fn overrider(&mut self, ty: Ty, promised: FuncId) -> Option<Method> {
        let Func { decl, owner, .. } = self.funcs[promised];
        let mut heir = ty;
        for (member, class) in self.members_named(ty, &decl.name) {
            match member {
                _ if self.types.definition(class) == owner => break,
                Member::Function(func) if self.is_class(class) && self.starts_anew(func) => {
                    let base = self.base_class(class);
                    let has_it =
                        |&base: &Ty| owner.and_then(|it| self.ancestor(base, it)).is_some();
                    heir = base.filter(has_it).unwrap_or(heir);
                }
                _ => {}
            }
        }
        self.find_method(heir, &decl.name)
    }

    fn find_extension(&mut self, ty: Ty, name: &str) -> Option<Method> {
        let ty = self.types.without_length(ty);
        let head = self.types.head(ty);
        self.known_module(match head {
            Head::Str => "string",
            Head::Number(_) | Head::Bool => "number",
            Head::Array => "array",
            _ => PRELUDE,
        });
        let func = *self.extensions.get(&(head, name))?;
        // An extension is either for all arguments or, as `extend i8[]` is, for just these.
        match self.funcs[func].site.this {
            Some(this) if self.types.has_generic(this) => Some((func, self.types.args(ty))),
            this => (this == Some(ty)).then(|| (func, Args::default())),
        }
    }

    /// The constructors of the nearest class that declares any, with that class.
    pub(super) fn constructors_of(&mut self, ty: Ty) -> Option<(Vec<FuncId>, Ty)> {
        let chain = self.class_chain(ty).into_iter();
        let mut all = chain.map(|(def, class)| (&self.type_defs[def].constructors, class));
        all.find(|(own, _)| !own.is_empty()).map(|(own, class)| (own.clone(), class))
    }
}
