//! Resolves the types that the source writes out.

use super::Typer;
use super::paths::Root;
use crate::check::codes;
use crate::check::constants::fold;
use crate::check::display::counted;
use crate::check::symbols::Symbol;
use crate::check::types::{Head, Ty, value_of};
use crate::source::Span;
use crate::syntax::ast::{self, Labelled, TypeDeclKind, TypeKind};

impl<'a> Typer<'_, 'a> {
    pub fn resolve_type(&mut self, ty: &'a ast::Type) -> Ty {
        let resolved = match &ty.kind {
            TypeKind::Named(path) => self.whole_type(path),
            TypeKind::Dyn(path) => {
                let ty = self.whole_type(path);
                if ty != Ty::ERROR && self.cx.kind_of(ty) != Some(TypeDeclKind::Trait) {
                    let message = format!("`{}` is not a trait", self.cx.show(ty));
                    self.cx.error(codes::WRONG_KIND, path.span, message);
                }
                ty
            }
            TypeKind::Array { element, length: Some(length) } if self.rules.has_collections => {
                let element = self.resolve_type(element);
                self.value_array_type(element, length)
            }
            TypeKind::Array { element, length } => {
                let element = self.resolve_type(element);
                let head = length.as_ref().map_or(Some(Head::Array), |it| self.fixed_length(it));
                head.map_or(Ty::ERROR, |head| self.cx.types.make(head, &[element]))
            }
            TypeKind::Tuple(parts) => {
                let types: Vec<_> =
                    parts.iter().map(|part| self.resolve_type(&part.value)).collect();
                self.tuple_type(parts, &types)
            }
            TypeKind::Function { params, result, is_send } => {
                let mut parts = self.resolve_types(params);
                parts.push(result.as_ref().map_or(Ty::VOID, |result| self.resolve_type(result)));
                self.cx
                    .types
                    .make(if *is_send { Head::SendFunction } else { Head::Function }, &parts)
            }
            TypeKind::Nullable(inner) => {
                let inner = self.resolve_type(inner);
                self.cx.types.make(Head::Nullable, &[inner])
            }
        };
        let is_usable =
            !self.cx.types.has_error(resolved) && self.cx.check_type_size(resolved, ty.span);
        if is_usable { resolved } else { Ty::ERROR }
    }

    pub(super) fn resolve_types(&mut self, types: &'a [ast::Type]) -> Vec<Ty> {
        types.iter().map(|ty| self.resolve_type(ty)).collect()
    }

    /// The type of a parameter or field, which has to state one.
    pub fn stated_type(&mut self, ty: &'a Option<ast::Type>, name: &ast::Name) -> Ty {
        match ty {
            Some(ty) => self.resolve_type(ty),
            None => {
                self.fail(codes::CANNOT_INFER, name.span, format!("`{}` needs a type", name.text))
                    .ty
            }
        }
    }

    pub fn resolve_exception(&mut self, written: &'a ast::Type) -> Ty {
        let ty = self.resolve_type(written);
        if self.cx.is_class(ty) && self.cx.is_exception(ty) || ty == Ty::ERROR {
            return ty;
        }
        let message = format!("`{}` is not an exception", self.cx.show(ty));
        self.fail(codes::WRONG_KIND, written.span, message).ty
    }

    pub(super) fn tuple_type<T>(&mut self, parts: &[Labelled<T>], types: &[Ty]) -> Ty {
        let mut labels = Vec::new();
        for part in parts {
            if let Some(label) = part.label.as_ref().filter(|label| labels.contains(&label.text)) {
                self.cx.report_duplicate(label, None);
            }
            labels.push(part.label.as_ref().map(|label| label.text.clone()).unwrap_or_default());
        }
        self.cx.types.tuple(labels, types)
    }

    pub(super) fn fixed_length(&mut self, length: &'a ast::Expr) -> Option<Head> {
        // A length can mention the declaration that it is part of.
        self.cx.has_room_for_demand(length.span).then(|| self.cx.demand_depth += 1)?;
        let value = self.constant(length, Ty::ANY_INT);
        self.cx.demand_depth -= 1;
        let value = value?;
        if !(0..=i128::from(i32::MAX)).contains(&value) {
            self.cx.error(
                codes::OUT_OF_RANGE,
                length.span,
                format!("no array has {value} elements"),
            );
            return None;
        }
        Some(Head::FixedArray(value as u32))
    }

    /// The value of an integer that has to be known before the program runs.
    pub fn constant(&mut self, expr: &'a ast::Expr, ty: Ty) -> Option<i128> {
        let value = self.expect(expr, ty);
        let integer = value.ty.integer()?;
        let word = fold(&value);
        if word.is_none() {
            self.cx.error(codes::NOT_CONSTANT, expr.span, "this must be a constant");
        }
        word.map(|word| value_of(integer, word))
    }

    fn whole_type(&mut self, path: &'a ast::Path) -> Ty {
        let ty = self.open_type(path);
        let Some(def) = self.cx.types.definition(ty).filter(|_| !self.cx.types.is_known(ty)) else {
            return ty;
        };
        let (generics, mut args) = (self.cx.type_defs[def].site.generics.clone(), Vec::new());
        for (&generic, &arg) in generics.iter().zip(self.cx.types.args(ty).iter()) {
            match Some(arg)
                .filter(|&arg| arg != Ty::UNKNOWN)
                .or_else(|| self.cx.default_of(generic))
            {
                Some(arg) => args.push(arg),
                None => return self.wrong_type_count(generics.len(), path.args.len(), path.span),
            }
        }
        self.cx.require_bounds(&generics, &args.as_slice().into(), path.span);
        self.cx.types.make(Head::Named(def), &args)
    }

    /// The type that a path names. The arguments that it leaves out are unknown.
    pub(super) fn open_type(&mut self, path: &'a ast::Path) -> Ty {
        let (root, rest) = self.root_of(&path.names, "type");
        match self.apply_root(root, &path.args, path.span) {
            Some(ty) if rest.is_empty() || ty == Ty::ERROR => ty,
            _ => {
                let message = format!("`{}` is not a type", self.cx.loader.sources.text(path.span));
                self.fail(codes::WRONG_KIND, path.span, message).ty
            }
        }
    }

    /// `None` if the root is not a type.
    pub(super) fn apply_root(&mut self, root: Root, args: &'a [ast::Type], at: Span) -> Option<Ty> {
        let mut args = self.resolve_types(args);
        Some(match root {
            Root::Symbol(Symbol::Error) => Ty::ERROR,
            Root::Symbol(Symbol::Type(def)) => {
                let generics = self.cx.type_defs[def].site.generics.clone();
                if args.len() > generics.len() {
                    return Some(self.wrong_type_count(generics.len(), args.len(), at));
                } else if args.len() == generics.len() {
                    self.cx.require_bounds(&generics, &args.as_slice().into(), at);
                }
                args.resize(generics.len(), Ty::UNKNOWN);
                self.cx.types.make(Head::Named(def), &args)
            }
            Root::Symbol(_) => return None,
            Root::Type(ty) if args.is_empty() => ty,
            Root::Type(_) => self.wrong_type_count(0, args.len(), at),
            _ if args.len() != 1 => self.wrong_type_count(1, args.len(), at),
            Root::Applied(head) => self.cx.types.make(head, &args),
            Root::Shared => args[0],
        })
    }

    pub(super) fn wrong_type_count(&mut self, wanted: usize, given: usize, at: Span) -> Ty {
        let message = format!("expected {}, found {given}", counted(wanted, "type argument"));
        self.fail(codes::ARGUMENT_COUNT, at, message).ty
    }
}
