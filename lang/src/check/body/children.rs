//! Beans' async effect: where an async call may stand, `await`, and the children of `async let`.

use super::Typer;
use crate::check::codes;
use crate::check::symbols::FuncId;
use crate::check::typed::{Expr, Op, Role};
use crate::check::types::{Head, Ty};
use crate::mono::{Backing, Intrinsic, LocalId};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, PatternKind};

const NEEDS_DIRECT_CALL: &str = "await needs a direct call to an async function";

fn already_awaited(name: &str) -> String {
    format!("async let binding `{name}` was already awaited")
}

impl<'a> Typer<'_, 'a> {
    /// Turns the start of an async function into a call, and reports it unless it is expected.
    pub(super) fn async_call(&mut self, start: Expr, func: FuncId, at: Span) -> Expr {
        let Op::Start(_, target) = start.op else { return start };
        if self.awaited.take_if(|site| *site == start.at).is_none() {
            let name = &self.cx.funcs[func].decl.name.text;
            let outside =
                format!("`{name}` is async and can only be called from an async function");
            let in_async_body = self.outer_frames.first().unwrap_or(&self.frame).is_async;
            let inside = "async call must be awaited or started with `async let`";
            let (message, help) = match (in_async_body, self.frame.is_async) {
                (true, true) => (inside.into(), "put `await` directly before it".into()),
                (true, false) => (inside.into(), format!("{outside}, which a closure never is")),
                _ => (outside, "declare the caller `async fn`, and `await` the call".to_owned()),
            };
            self.cx.error(codes::ASYNC_CALL, at, message);
            self.cx.help(help);
        }
        Expr::new(Op::Call(target), start.args, self.cx.types.args(start.ty)[0], start.at)
    }

    /// Types something that may be an async call, and says whether it is.
    pub(super) fn expecting_async(&mut self, operand: &'a ast::Expr, hint: Ty) -> (Expr, bool) {
        let outer = self.awaited.replace(operand.at);
        let value = self.expr(operand, hint);
        (value, std::mem::replace(&mut self.awaited, outer).is_none())
    }

    /// Types the operand of `word`, which has to be an async call. `Err` has what it is instead.
    fn operand_of(&mut self, word: &str, operand: &'a ast::Expr, hint: Ty) -> Result<Expr, Expr> {
        let (value, is_async) = self.expecting_async(operand, hint);
        if is_async {
            return Ok(value);
        } else if value.ty != Ty::ERROR {
            let direct = if let ExprKind::Call { .. } = operand.kind { "" } else { "direct " };
            let message = format!("{word} needs a {direct}call to an async function");
            self.cx.error(codes::BAD_AWAIT, operand.span, message);
            self.cx.help("there is nothing to wait for in any other expression");
        }
        Err(value)
    }

    /// Reports a place where the function cannot be suspended.
    fn may_suspend(&mut self, at: Span) -> bool {
        let (message, help) = if !self.frame.is_async {
            ("await cannot be used inside a closure", "a closure is never async")
        } else if self.frame.clean_ups > 0 {
            (
                "await is not allowed inside defer",
                "a defer also runs on cancellation, which cannot wait",
            )
        } else if self.frame.interpolations > 0 {
            ("await is not allowed inside string interpolation", "bind the value to a local first")
        } else {
            return true;
        };
        self.cx.error(codes::BAD_AWAIT, at, message);
        self.cx.help(help);
        false
    }

    pub(super) fn await_effect(&mut self, operand: &'a ast::Expr, hint: Ty, at: Span) -> Expr {
        let is_allowed = self.may_suspend(at);
        if let Some(borrower) = self.frame.borrower.filter(|_| is_allowed) {
            let message = "await cannot suspend while a loop or match borrows a move-only value";
            self.cx.error(codes::BAD_AWAIT, at, message);
            self.cx.label(self.builder.locals[borrower].at, "borrowed here");
            self.cx.help("another task could drop it meanwhile: take it out of its owner first");
        }
        let is_child = |&id: &LocalId| self.builder.locals[id].role == Role::Child;
        if let Some(child) = self.local_named(operand).filter(is_child) {
            if self.flow.moved(child).is_some_and(|moved| !moved.is_certain) {
                self.cx.error(codes::BAD_AWAIT, at, NEEDS_DIRECT_CALL);
                self.cx.help("or a child that no path has awaited yet");
            }
            if is_allowed && self.is_whole(child, operand.span, already_awaited) {
                self.use_up(child, operand.span);
            }
            return self.outcome_of(child, at);
        }
        match self.operand_of("await", operand, hint) {
            // Cancellation unwinds a call before its caller, but a child after its parent's defers.
            Ok(call) if self.frame.has_defer => {
                let (mut statements, ty) = (Vec::new(), call.ty);
                let child = self.builder.temporary(self.cx.types.make(Head::Future, &[ty]), at);
                self.start_child(child, call, &mut statements);
                Expr::block(statements, self.outcome_of(child, at))
            }
            Ok(value) | Err(value) => value,
        }
    }

    fn outcome_of(&mut self, child: LocalId, at: Span) -> Expr {
        let handle = self.builder.read(child, at);
        let is_settled = self.cx.call_native("is_settled", [handle.clone()], Ty::BOOL, at);
        let wait = self.cx.call_native("await_child", [handle.clone()], Ty::VOID, at);
        let ty = self.cx.types.args(handle.ty)[0];
        let outcome = handle.then(Op::Intrinsic(Intrinsic::Outcome), ty);
        Expr::block(vec![is_settled.choose(Expr::void(at), wait)], outcome)
    }

    pub(super) fn async_let(
        &mut self,
        pattern: &'a ast::Pattern,
        ty: Ty,
        value: Option<&'a ast::Expr>,
        out: &mut Vec<Expr>,
    ) {
        let at = pattern.span;
        self.may_suspend(at);
        let call = match value {
            Some(value) => self.operand_of("`async let`", value, ty).ok(),
            None => {
                let message = "`async let` needs a call to an async function as its initializer";
                self.cx.error(codes::BAD_AWAIT, at, message);
                None
            }
        };
        // A child's result cannot be converted later, and need not be: only classes convert.
        call.clone().map(|call| self.coerce(call, ty));
        let name = if let PatternKind::Binding(name, _) = &pattern.kind { name } else { "_" };
        let handle = self.cx.types.make(Head::Future, &[ty]);
        let child = self.declare(name, at, handle);
        self.builder.locals[child].role = Role::Child;
        if let Some(call) = call {
            self.start_child(child, call, out);
        }
    }

    fn start_child(&mut self, child: LocalId, call: Expr, out: &mut Vec<Expr>) {
        let (Op::Call(target), at) = (call.op, call.at) else { return };
        let handle = self.builder.read(child, at);
        let start = Expr::new(Op::Start(Backing::Child, target), call.args, handle.ty, at);
        let group = *self.group.get_or_insert_with(|| self.builder.temporary(Ty::I64, at));
        let group = self.builder.read(group, at);
        let adopt =
            self.cx.call_native("adopt_child", [handle.clone(), group.clone()], Ty::I64, at);
        let cancel = self.cx.call_native("cancel_child", [handle], Ty::VOID, at);
        out.extend([
            start.then(Op::Let(child), Ty::VOID),
            group.assign(adopt),
            cancel.then(Op::Defer, Ty::VOID),
        ]);
    }

    /// Puts a function's body in the scope of the variable that ties its children together.
    pub(super) fn with_group(&self, body: Expr) -> Expr {
        let zero = Expr::word(0, Ty::I64, body.at);
        Expr::block(Vec::from_iter(self.group.map(|it| zero.then(Op::Let(it), Ty::VOID))), body)
    }

    /// Reports a use of a child other than `await`.
    pub(super) fn misused_child(&mut self, child: LocalId, at: Span) -> Expr {
        if self.is_whole(child, at, already_awaited) {
            let name = &self.builder.locals[child].name;
            let message = format!("async let binding `{name}` must be awaited");
            self.cx.error(codes::BAD_AWAIT, at, message);
            self.cx.help(format!("it stands for a running child: `await {name}` gives its result"));
        }
        Expr::error(at)
    }

    /// Types code in the scope of a loop's or an arm's bindings.
    pub(super) fn borrowing<T>(
        &mut self,
        bound: &[LocalId],
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.frame.borrower;
        if self.frame.is_async && self.checks_ownership() {
            let is_move_only = |&id: &LocalId| self.cx.is_move_only(self.builder.locals[id].ty);
            self.frame.borrower = bound.iter().copied().find(is_move_only).or(outer);
        }
        let result = work(self);
        self.frame.borrower = outer;
        result
    }
}
