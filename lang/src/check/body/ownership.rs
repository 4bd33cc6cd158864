//! Beans' ownership: moves, `inout` arguments, and what a closure may take to another thread.

use rustc_hash::FxHashSet;

use super::Typer;
use super::flow::Moved;
use super::infer::Inference;
use crate::check::codes;
use crate::check::rules::bounds::Property;
use crate::check::rules::generic_copies::get_passed_payload;
use crate::check::typed::{Expr, Local, Op, Role};
use crate::check::types::{Args, Head, Ty};
use crate::mono::{LocalId, ParamMode};
use crate::source::Span;
use crate::syntax::ast::{self, Cast, ExprKind, Name, Prefix};

#[derive(Default)]
pub struct Loans {
    /// The reads of a move-only value that something else owns.
    reads: FxHashSet<Span>,
    /// Each `inout x` that stands for an `inout` parameter.
    in_out: FxHashSet<Span>,
}

impl<'a> Typer<'_, 'a> {
    /// The library's containers are what makes ownership hold, so they are not held to it.
    pub(super) fn checks_ownership(&self) -> bool {
        self.rules.has_ownership && !self.in_library()
    }

    pub(super) fn note_read(&mut self, written: &ast::Expr, value: &Expr) {
        let is_place =
            matches!(written.kind, ExprKind::Name(_) | ExprKind::Field(..) | ExprKind::Index(..))
                && !matches!(value.op, Op::Case(_) | Op::Closure(_));
        if self.checks_ownership()
            && (is_place || self.returns_borrowed_receiver(written, value))
            && self.cx.is_move_only(value.ty)
        {
            self.loans.reads.insert(written.span);
        }
    }

    /// Types `written` for a place that will own it.
    pub(super) fn expect_owned(&mut self, written: &'a ast::Expr, ty: Ty) -> Expr {
        let value = self.expect(written, ty);
        self.require_owned(written, value.ty);
        value
    }

    /// Reports a move-only value, already typed, that is neither fresh nor moved.
    pub(super) fn require_owned(&mut self, written: &ast::Expr, ty: Ty) {
        match &written.kind {
            _ if self.loans.reads.is_empty() || ty == Ty::ERROR => {}
            ExprKind::Conditional(_, then, otherwise) => {
                [then, otherwise].into_iter().for_each(|branch| self.require_owned(branch, ty));
            }
            ExprKind::Match(_, arms) => {
                arms.iter().for_each(|arm| self.require_owned(&arm.body, ty))
            }
            ExprKind::Cast(Cast::As | Cast::TryAs, value, _) => self.require_owned(value, ty),
            _ if !self.loans.reads.contains(&written.span) => {}
            ExprKind::Name(name) => {
                let (name, ty) = (&name.text, self.cx.show(ty));
                let message = format!("this needs `move {name}` because {ty} is move-only");
                self.cx.error(codes::BAD_MOVE, written.span, message);
            }
            ExprKind::Call { .. } => {
                let ty = self.cx.show(ty);
                let message = format!("this returns its borrowed receiver, and {ty} is move-only");
                self.cx.error(codes::BAD_MOVE, written.span, message);
                self.cx.help("call it on a fresh value, or on `(move name)`");
            }
            _ => self.refuse_partial_move(written.span),
        }
    }

    /// Requires `receiver`, of type `ty`, to be owned if the method `name` passes its payload on.
    pub(super) fn require_owned_receiver(&mut self, receiver: &ast::Expr, ty: Ty, name: &str) {
        if let Some(index) = self.cx.library_name(ty).and_then(|it| get_passed_payload(it, name))
            && (matches!(name, "or" | "expect")
                || self.cx.is_move_only(self.cx.types.args(ty)[index]))
        {
            self.require_owned(receiver, ty);
        }
    }

    /// Whether `written`, typed as `value`, calls a method that returns `Self` on a borrowed value.
    fn returns_borrowed_receiver(&self, written: &ast::Expr, value: &Expr) -> bool {
        let call = if matches!(value.op, Op::Downcast) { &value.args[0] } else { value };
        matches!((&written.kind, &call.op), (ExprKind::Call { callee, .. }, Op::Call(target))
            if matches!(&callee.kind, ExprKind::Field(receiver, _) if !self.is_fresh_or_moved(receiver))
                && target.function().is_some_and(|(method, _)| self.cx.returns_self(method)))
    }

    /// Whether `written`, an already typed move-only object, certainly has no other owner.
    fn is_fresh_or_moved(&self, written: &ast::Expr) -> bool {
        match &written.kind {
            ExprKind::Conditional(_, then, otherwise) => {
                self.is_fresh_or_moved(then) && self.is_fresh_or_moved(otherwise)
            }
            ExprKind::Match(_, arms) => arms.iter().all(|arm| self.is_fresh_or_moved(&arm.body)),
            ExprKind::Cast(_, value, _) => self.is_fresh_or_moved(value),
            ExprKind::Call { .. } => !self.loans.reads.contains(&written.span),
            // `?` requires an owned operand, and an arm's block has no value.
            ExprKind::New { .. }
            | ExprKind::Prefix(Prefix::Move | Prefix::Await, _)
            | ExprKind::Question(_)
            | ExprKind::Block(_, None) => true,
            _ => false,
        }
    }

    fn refuse_partial_move(&mut self, at: Span) {
        self.cx.error(codes::BAD_MOVE, at, "cannot move a field or index yet");
        self.cx.help("its owner would be left with a hole: use it in place, or clone it");
    }

    /// Reports a conversion that would make a move-only value copyable.
    pub(super) fn refuse_erasure(&mut self, value: &Expr, to: Ty) {
        if self.checks_ownership() && self.cx.is_move_only(value.ty) && !self.cx.is_move_only(to) {
            let (from, to) = (self.cx.show(value.ty), self.cx.show(to));
            let message = format!("can't erase move-only ownership by making a {from} a {to}");
            self.cx.error(codes::BAD_MOVE, value.span, message);
        }
    }

    /// Reports a use of a local that may have been moved. `was` words it for one that has.
    pub(super) fn is_whole(&mut self, id: LocalId, at: Span, was: fn(&str) -> String) -> bool {
        let name = &self.builder.locals[id].name;
        let (message, moved_at) = match self.flow.moved(id) {
            None => return true,
            Some(Moved { is_certain: true, at }) => (was(name), at),
            Some(Moved { at, .. }) => (format!("value `{name}` may have been moved"), at),
        };
        self.cx.error(codes::MOVED, at, message);
        self.cx.label(moved_at, "taken here");
        false
    }

    /// Notes that a local has been moved or awaited, which may happen only once.
    pub(super) fn use_up(&mut self, id: LocalId, at: Span) {
        let Local { name, role, is_captured, at: declared, .. } = &self.builder.locals[id];
        let is_outer = self.regions.last().is_some_and(|&start| start > declared.start);
        let (message, help) = if self.in_library() {
            return;
        } else if self.frame.clean_ups > 0 {
            ("`move` is not allowed inside defer".into(), "a defer only borrows its variables")
        } else if matches!(role, Role::Borrowed | Role::InOut) || (*is_captured && !is_outer) {
            (
                format!("can't move borrowed binding `{name}`"),
                "only a `let`, `var` or `move` parameter that no closure or defer uses can move",
            )
        } else if is_outer {
            (
                format!("can't move outer value `{name}` from a loop or escaping closure"),
                "this may run more than once, and the value can go only once",
            )
        } else {
            return self.flow.note_move(id, at);
        };
        self.cx.error(codes::BAD_MOVE, at, message);
        self.cx.help(help);
    }

    pub(super) fn move_out(&mut self, operand: &'a ast::Expr, hint: Ty, at: Span) -> Expr {
        if let Some(id) = self.local_named(operand) {
            return self.move_local(id, at.to(operand.span));
        }
        let value = self.expr(operand, hint);
        match operand.kind {
            _ if value.ty == Ty::ERROR => {}
            ExprKind::Field(..) | ExprKind::Index(..) => self.refuse_partial_move(operand.span),
            _ => self.cx.error(codes::BAD_MOVE, operand.span, "`move` needs a local variable"),
        }
        value
    }

    fn move_local(&mut self, id: LocalId, at: Span) -> Expr {
        if self.builder.locals[id].role == Role::Child {
            return self.read_local(id, at);
        } else if self.is_whole(id, at, |name| format!("value `{name}` was already moved")) {
            self.use_up(id, at);
        }
        let variable = self.mention(id, at);
        let ty = variable.ty;
        variable.then(Op::Move, ty)
    }

    /// Moves each local in a closure's `move(..)` to a namesake, for the closure alone to capture.
    pub(super) fn hand_over(&mut self, names: &'a [Name], out: &mut Vec<Expr>) -> Vec<LocalId> {
        let mut handed = Vec::new();
        for name in names {
            let Some(&outer) = self.names.get(&**name) else {
                self.report_unknown(name, "variable");
                continue;
            };
            let value = self.move_local(outer, name.span);
            let Local { at, is_const, .. } = self.builder.locals[outer];
            let own = self.declare(name, at, value.ty);
            (self.builder.locals[own].role, self.builder.locals[own].is_const) =
                (Role::Owned, is_const);
            out.push(value.then(Op::Let(own), Ty::VOID));
            handed.push(own);
        }
        handed
    }

    pub(super) fn require_captured(&mut self, handed: &[LocalId], at: Span) {
        for local in handed.iter().map(|&id| &self.builder.locals[id]) {
            if !local.is_captured {
                let message =
                    format!("`{}` is in `move(..)`, but the closure never uses it", local.name);
                self.cx.error(codes::BAD_MOVE, at, message);
            }
        }
    }

    /// Makes a closure a `send fn`, if its place asks for one.
    pub(super) fn sendable(&mut self, mut value: Expr, hint: Ty, handed: &[LocalId]) -> Expr {
        let (Op::Closure(closure), Head::SendFunction) = (&value.op, self.cx.types.head(hint))
        else {
            return value;
        };
        let (parts, mut faults) = (self.cx.types.args(value.ty), Vec::new());
        let result = parts[parts.len() - 1];
        if !self.cx.has(result, Property::Send) {
            faults.push(format!("returns a {}, which is not Send", self.cx.show(result)));
        }
        for id in &closure.captures {
            let Local { ref name, ty, is_const, .. } = self.builder.locals[*id];
            let may_share =
                is_const && !self.cx.is_move_only(ty) && self.cx.has(ty, Property::Sync);
            if !self.cx.has(ty, Property::Send) {
                faults.push(format!("captures `{name}`, and {} is not Send", self.cx.show(ty)));
            } else if !may_share && !handed.contains(id) {
                faults.push(format!("cannot share `{name}`, so it must list it in `move({name})`"));
            }
        }
        for fault in faults {
            self.cx.error(codes::NOT_SENDABLE, value.span, format!("this `send fn` {fault}"));
        }
        value.ty = self.cx.types.make(Head::SendFunction, &parts);
        value
    }

    /// Like `arguments`, for parameters that may own their arguments or write to them.
    pub(super) fn arguments_by_mode(
        &mut self,
        inference: Inference,
        args: &[(&'a ast::Expr, Ty)],
        modes: impl IntoIterator<Item = ParamMode, IntoIter: Clone>,
        at: Span,
    ) -> (Vec<Expr>, Args) {
        let (modes, mut lent) = (modes.into_iter(), Vec::new());
        for (&(arg, _), mode) in args.iter().zip(modes.clone()) {
            if mode == ParamMode::InOut && self.rules.has_ownership {
                self.lend(arg, &mut lent);
            }
        }
        let (values, type_args) = self.arguments(inference, args, at);
        for ((&(arg, _), value), mode) in args.iter().zip(&values).zip(modes) {
            if mode == ParamMode::Moved {
                self.require_owned(arg, value.ty);
            }
        }
        (values, type_args)
    }

    /// Checks how the argument of an `inout` parameter is written. `lent` has the call's others.
    fn lend(&mut self, arg: &ast::Expr, lent: &mut Vec<LocalId>) {
        let text = self.cx.loader.sources.text(arg.span);
        let ExprKind::Prefix(Prefix::InOut, operand) = &arg.kind else {
            let message = format!("this parameter is `inout`, so it needs `inout {text}`");
            return self.cx.error(codes::BAD_IN_OUT, arg.span, message);
        };
        self.loans.in_out.insert(arg.span);
        let local = self.local_named(operand);
        if local.is_some_and(|local| lent.contains(&local)) {
            let message = format!("`{text}` is passed twice in one call");
            self.cx.error(codes::BAD_IN_OUT, arg.span, message);
        }
        lent.extend(local);
    }

    pub(super) fn in_out(&mut self, operand: &'a ast::Expr, hint: Ty, at: Span) -> Expr {
        if !self.loans.in_out.contains(&at) && hint != Ty::ERROR {
            let message = "`inout` belongs only before the argument of an `inout` parameter";
            self.cx.error(codes::BAD_IN_OUT, at, message);
        }
        self.expr(operand, hint)
    }
}
