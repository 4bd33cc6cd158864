//! The library's types and functions that the language itself relies on.

use super::names::PRELUDE;
use super::symbols::Symbol;
use super::typed::{Expr, Op, Target};
use super::types::{Head, Ty};
use super::{Checker, codes};
use crate::source::Span;

impl<'a> Checker<'a> {
    /// The module that has a type which needs no import.
    pub(super) fn home_of(&self, name: &str) -> &'static str {
        let mut homes = self.rules.library_types.iter();
        homes.find(|(_, names)| names.contains(&name)).map_or(PRELUDE, |home| home.0)
    }

    pub(super) fn builtin(&mut self, name: &str, args: &[Ty]) -> Ty {
        match self.library_item(self.home_of(name), name) {
            Some(Symbol::Type(def)) => self.types.make(Head::Named(def), args),
            _ => Ty::ERROR,
        }
    }

    /// The name of `ty`, if the library declares it.
    pub(super) fn library_name(&self, ty: Ty) -> Option<&'a str> {
        let def = &self.type_defs[self.types.definition(ty)?];
        self.loader[def.site.module].is_library.then_some(&def.decl.name)
    }

    /// The first argument of `ty`, if it is the library's type of this name.
    pub(super) fn held_by(&self, name: &str, ty: Ty) -> Option<Ty> {
        (self.library_name(ty) == Some(name)).then(|| self.types.args(ty)[0])
    }

    /// A built-in class, made by its constructor that takes as many arguments as `values`.
    pub(super) fn new_builtin(&mut self, ty: Ty, values: Vec<Expr>, at: Span) -> Expr {
        let Some((constructors, owner)) = self.constructors_of(ty) else { return Expr::error(at) };
        let takes_them = |&func: &_| self.funcs[func].decl.params.len() == values.len();
        let constructor = constructors.into_iter().find(takes_them);
        let target = Target::Construct(ty, constructor.map(|func| (func, self.types.args(owner))));
        Expr::new(Op::Call(target), values, ty, at)
    }

    pub(super) fn lacking(&mut self, name: &str, at: Span) -> Expr {
        self.error(codes::UNKNOWN_NAME, at, format!("the library lacks `{name}`"));
        Expr::error(at)
    }

    pub(super) fn call_library(
        &mut self,
        (module, name): (&'static str, &str),
        type_args: &[Ty],
        values: impl Into<Vec<Expr>>,
        at: Span,
    ) -> Expr {
        match self.library_item(module, name) {
            Some(Symbol::Function(func)) => self.call_method((func, type_args.into()), values, at),
            _ => self.lacking(name, at),
        }
    }

    /// Calls a method of the library on the first of `values`.
    pub(super) fn call_on(&mut self, name: &str, values: impl Into<Vec<Expr>>, at: Span) -> Expr {
        let values = values.into();
        match self.plain_method(values[0].ty, name) {
            Some(method) => self.call_method(method, values, at),
            None if values[0].ty == Ty::ERROR => Expr::error(at),
            None => self.lacking(name, at),
        }
    }

    /// The name of the library's function that `value` is a call of.
    pub(super) fn library_callee(&self, value: &Expr) -> Option<&'a str> {
        let Op::Call(target) = &value.op else { return None };
        let func = &self.funcs[target.function()?.0];
        self.loader[func.site.module].is_library.then_some(&func.decl.name)
    }

    /// What an instance holds for a `weak` field.
    pub(super) fn weak_cell(&mut self) -> Ty {
        self.builtin("Option", &[Ty::RESOURCE])
    }

    /// The `Option` of type `ty` that a weak field's cell stands for.
    pub(super) fn follow_weak(&mut self, cell: Expr, ty: Ty) -> Expr {
        let (class, at) = (self.held_by("Option", ty).unwrap_or(Ty::ERROR), cell.at);
        self.call_library(("Shared", "follow_weak"), &[class], [cell], at)
    }

    /// The reverse of `follow_weak`.
    pub(super) fn aim_weak(&mut self, target: Expr) -> Expr {
        let (class, at) = (self.held_by("Option", target.ty).unwrap_or(Ty::ERROR), target.at);
        self.call_library(("Shared", "aim_weak"), &[class], [target], at)
    }
}
