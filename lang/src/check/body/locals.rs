//! Declares, finds and reads local variables.

use super::Typer;
use crate::check::codes;
use crate::check::constants::as_leaf;
use crate::check::typed::{Expr, Op, Role};
use crate::check::types::Ty;
use crate::mono::LocalId;
use crate::source::Span;
use crate::syntax::ast;

impl<'a> Typer<'_, 'a> {
    pub(super) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (first, mark) = (self.builder.locals.next_key(), self.shadowed.len());
        let outer = std::mem::replace(&mut self.scope_start, first);
        let result = work(self);
        for (name, before) in self.shadowed.drain(mark..).rev() {
            match before {
                Some(local) => self.names.insert(name, local),
                None => self.names.remove(name),
            };
        }
        self.flow.close_scope(first);
        self.scope_start = outer;
        result
    }

    pub(super) fn declare(&mut self, name: &'a str, at: Span, ty: Ty) -> LocalId {
        let id = self.builder.temporary(ty, at);
        let local = &mut self.builder.locals[id];
        (local.name, local.depth) = (name.into(), self.outer_frames.len());
        if self.rules.has_ownership {
            (local.role, local.is_const) = (Role::Borrowed, true);
        }
        if name != "_" {
            let before = self.names.insert(name, id);
            self.shadowed.push((name, before));
            if let Some(first) = before.filter(|&before| before >= self.scope_start) {
                self.cx.error(codes::DUPLICATE, at, format!("`{name}` is declared twice"));
                self.cx.label(self.builder.locals[first].at, "first declared here");
            }
        }
        id
    }

    pub(super) fn local_named(&self, expr: &ast::Expr) -> Option<LocalId> {
        let ast::ExprKind::Name(name) = &expr.kind else { return None };
        self.names.get(&**name).copied()
    }

    /// The local itself, as its declared type. Each closure between it and here captures it.
    pub(super) fn mention(&mut self, id: LocalId, at: Span) -> Expr {
        let local = &mut self.builder.locals[id];
        if local.role == Role::InOut && local.depth < self.outer_frames.len() {
            let message = format!("a closure cannot capture the inout parameter `{}`", local.name);
            self.cx.error(codes::BAD_IN_OUT, at, message);
        } else if local.role == Role::Owned && self.frame.clean_ups > 0 {
            // The clean-up will need it, wherever the function is left.
            local.role = Role::Borrowed;
        }
        let frames = self.outer_frames.iter_mut().chain([&mut self.frame]);
        for frame in frames.skip(local.depth + 1) {
            local.is_captured = true;
            if !frame.captures.contains(&id) {
                frame.captures.push(id);
            }
        }
        self.builder.read(id, at)
    }

    pub(super) fn read_local(&mut self, id: LocalId, at: Span) -> Expr {
        if self.builder.locals[id].role == Role::Child {
            return self.misused_child(id, at);
        }
        self.is_whole(id, at, |name| format!("use of moved value `{name}`"));
        let local = &self.builder.locals[id];
        if let Some(known) = &local.known {
            return Expr::new(known.clone(), [], local.ty, at);
        }
        if self.flow.may_be_unassigned(id) {
            let message = format!("`{}` may be read before it is assigned", local.name);
            self.cx.error(codes::UNASSIGNED, at, message);
            self.cx.label(local.at, "declared here, without a value");
            self.flow.assign(id);
        }
        let value = self.mention(id, at);
        match self.flow.narrowed(id).or(self.narrowed_for_good.get(&id).copied()) {
            Some(ty) => self.known_as(value, ty),
            None => value,
        }
    }

    /// A value as a narrower type that it is known to have.
    pub(super) fn known_as(&mut self, mut value: Expr, ty: Ty) -> Expr {
        if self.cx.types.is_nullable(value.ty) {
            let inner = self.cx.types.without_null(value.ty);
            value = value.then(Op::Unwrap, inner);
        }
        if value.ty == ty { value } else { value.then(Op::Downcast, ty) }
    }

    /// The local that `value` reads, if a test of it can be relied on afterwards.
    pub(super) fn narrowable(&self, value: &Expr) -> Option<LocalId> {
        match declared(value).op {
            Op::Local(local) if self.is_steady(local) => Some(local),
            _ => None,
        }
    }

    /// Something that reads as `value` throughout `during`, and is cheap to repeat.
    pub(super) fn hold(&mut self, value: Expr, during: Span, statements: &mut Vec<Expr>) -> Expr {
        let is_unchanged = |local: LocalId| {
            !self.assignments.within(&self.builder.locals[local].name, during)
                && !self.cx.is_record(self.cx.types.without_null(value.ty))
                && !self.is_value_array(value.ty)
        };
        if as_leaf(&value).is_some() || self.narrowable(&value).is_some_and(is_unchanged) {
            return value;
        }
        self.builder.keep(value, statements)
    }
}

/// The read of a local without its narrowing, and any other expression as it is.
pub fn declared(value: &Expr) -> &Expr {
    let mut inner = value;
    while let Op::Unwrap | Op::Downcast = inner.op {
        inner = &inner.args[0];
    }
    if matches!(inner.op, Op::Local(_)) { inner } else { value }
}

/// Like `declared`, for an expression that is not needed any more.
pub fn into_declared(value: Expr) -> Expr {
    match value.op {
        Op::Unwrap | Op::Downcast => declared(&value).clone(),
        _ => value,
    }
}
