//! Blocks and statements.

use super::Typer;
use super::flow::Flow;
use crate::check::codes;
use crate::check::constants::as_leaf;
use crate::check::typed::{Expr, Op, Role};
use crate::check::types::{Head, Ty};
use crate::limits::MAX_CLEAN_UP_NESTING;
use crate::source::Span;
use crate::syntax::ast::{self, LetKind, PatternKind, StmtKind};

impl<'a> Typer<'_, 'a> {
    pub(super) fn block(&mut self, block: &'a ast::Block) -> Expr {
        self.block_then(block, |_| Expr::void(block.span))
    }

    /// A block whose value `last` types, in its scope.
    pub(super) fn block_then(
        &mut self,
        block: &'a ast::Block,
        last: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        self.frame.blocks += 1;
        let value = self.scoped(|this| {
            let mut statements = Vec::with_capacity(block.statements.len() + 1);
            for statement in &block.statements {
                this.statement(statement, &mut statements);
                this.settle_narrowing(statement.span.end);
            }
            let value = last(this);
            Expr::block(this.narrow_scopes(statements, &value), value)
        });
        self.frame.blocks -= 1;
        for statement in &block.statements {
            if let StmtKind::Defer(_) = statement.kind {
                self.forget_on_every_exit(statement.span);
            }
        }
        value
    }

    fn statement(&mut self, statement: &'a ast::Stmt, out: &mut Vec<Expr>) {
        let at = statement.span;
        let typed = match &statement.kind {
            StmtKind::Let { kind, pattern, ty, value } => {
                return self.binding(*kind, pattern, ty.as_deref(), value.as_deref(), out);
            }
            StmtKind::Assign { target, op, value, at } => self.assignment(target, *op, value, *at),
            StmtKind::Expr(expr) => self.effect(expr),
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { condition, then, otherwise } => {
                let (condition, then, otherwise) = self.branches(
                    condition,
                    |this| this.block(then),
                    |this| otherwise.as_ref().map_or(Expr::void(at), |block| this.block(block)),
                );
                condition.choose(then, otherwise)
            }
            StmtKind::While { condition, body } => self.while_loop(condition.as_deref(), body, at),
            StmtKind::DoWhile { body, condition } => self.do_while(body, condition, at),
            StmtKind::For { bindings, source, body } => self.for_loop(bindings, source, body, at),
            StmtKind::Break => self.jump(false, at),
            StmtKind::Continue => self.jump(true, at),
            StmtKind::Return(value) => self.return_statement(value.as_deref(), at),
            StmtKind::Throw(value) => self.throw(value, at),
            StmtKind::Try { body, catches, finally } => {
                self.try_statement(body, catches, finally.as_ref())
            }
            StmtKind::Defer(block) => self.defer(block, at),
            StmtKind::Synchronized { object, body } => self.synchronized(object, body, at),
        };
        out.push(typed);
    }

    fn binding(
        &mut self,
        kind: LetKind,
        pattern: &'a ast::Pattern,
        ty: Option<&'a ast::Type>,
        value: Option<&'a ast::Expr>,
        out: &mut Vec<Expr>,
    ) {
        let (ty, at) = (ty.map(|ty| self.resolve_type(ty)), pattern.span);
        if kind == LetKind::Async {
            return self.async_let(pattern, ty.unwrap_or(Ty::ERROR), value, out);
        }
        let is_const = kind == LetKind::Immutable;
        let is_whole = matches!(pattern.kind, PatternKind::Binding(..));
        let first = match (value, ty) {
            (Some(value), Some(ty)) => Some(Expr { ty, ..self.expect_owned(value, ty) }),
            (Some(value), None) => Some(self.inferred_value(pattern, value)),
            (None, Some(ty)) if is_whole && !is_const => self.cx.blank(&mut self.builder, ty, at),
            _ if is_const || !is_whole => {
                Some(self.fail(codes::UNASSIGNED, at, "this needs a value"))
            }
            _ => Some(self.fail(codes::CANNOT_INFER, at, "this needs a type or a value")),
        };
        let is_assigned = first.is_some();
        let value = first.unwrap_or_else(|| Expr::new(Op::Zero, [], ty.unwrap_or(Ty::ERROR), at));
        // Where anything can be moved or narrowed, even a constant has to stay a variable.
        let is_variable =
            !is_const || self.rules.has_ownership || self.cx.types.is_nullable(value.ty);
        let known = as_leaf(&value).filter(|_| is_whole && !is_variable);
        let scope_start = self.scope_start;
        if self.rules.has_shadowing {
            self.scope_start = self.builder.locals.next_key();
        }
        let bound = self.bind(pattern, value, out);
        self.scope_start = scope_start;
        for id in bound {
            let local = &mut self.builder.locals[id];
            (local.is_const, local.known, local.role) = (is_const, known.clone(), Role::Owned);
            if !is_assigned {
                self.flow.declare_unassigned(id);
            }
        }
    }

    /// The value of a `let` that states no type.
    fn inferred_value(&mut self, pattern: &ast::Pattern, written: &'a ast::Expr) -> Expr {
        let mut value = self.expr(written, Ty::UNKNOWN);
        if value.ty == Ty::NULL {
            let message = "`null` alone has no type: write one, as in `let x : T | null`";
            return self.fail(codes::CANNOT_INFER, written.span, message);
        }
        let PatternKind::Binding(name, _) = &pattern.kind else { return value };
        // The length of an array is known only in a variable that never holds another.
        let is_array = self.cx.types.element(value.ty).is_some();
        if is_array && self.assignments.after(name, name.span.start) {
            let ty = self.cx.types.without_length(value.ty);
            value = self.convert(value, ty);
        } else if let Op::Array = value.op {
            let element = self.cx.types.args(value.ty);
            value.ty = self.cx.types.make(Head::FixedArray(value.args.len() as u32), &element);
        }
        value
    }

    fn return_statement(&mut self, written: Option<&'a ast::Expr>, at: Span) -> Expr {
        self.require_function("return", at);
        if self.frame.clean_ups > 0 {
            self.cx.error(codes::BAD_JUMP, at, "`return` cannot leave a `defer` or `finally`");
        }
        let value = written.map_or(Expr::void(at), |value| self.expr(value, self.frame.result));
        if let Some(written) = written {
            let func = self.func.filter(|_| self.outer_frames.is_empty());
            if !func.is_some_and(|func| self.cx.returns_self(func)) {
                self.require_owned(written, value.ty);
            } else if !self.cx.is_self(written, self.frame.result) {
                let message = "a method that returns `Self` must return `self`";
                self.cx.error(codes::MISMATCH, written.span, message);
            }
        }
        let value = self.result(value);
        self.flow.is_reachable = false;
        Expr::new(Op::Return, [value], Ty::VOID, at)
    }

    /// Reports a way out of a function, if it is in the first value of a field or constant.
    pub(super) fn require_function(&mut self, word: &str, at: Span) {
        if self.func.is_none() && self.outer_frames.is_empty() {
            self.cx.error(
                codes::BAD_JUMP,
                at,
                format!("`{word}` is not in the body of a function"),
            );
        }
    }

    fn throw(&mut self, value: &'a ast::Expr, at: Span) -> Expr {
        let mut value = self.expr(value, Ty::UNKNOWN);
        if !self.cx.is_exception(value.ty) {
            value =
                self.reject(codes::MISMATCH, &value, |ty| format!("`{ty}` is not an exception"));
        }
        self.flow.is_reachable = false;
        Expr::new(Op::Throw, [value], Ty::VOID, at)
    }

    fn defer(&mut self, block: &'a ast::Block, at: Span) -> Expr {
        let (clean_up, _) = self.run_later(at.start, |this| this.clean_up(block));
        if !self.rules.defers_first {
            return clean_up;
        } else if self.frame.blocks > 1 {
            self.cx.error(
                codes::BAD_JUMP,
                at,
                "`defer` belongs at the top level of a function's body",
            );
            self.cx.help("it runs when the function ends, after this block's variables are gone");
        }
        self.frame.has_defer = true;
        Expr { op: Op::DeferFirst, ..clean_up }
    }

    fn clean_up(&mut self, block: &'a ast::Block) -> Expr {
        if self.frame.clean_ups == MAX_CLEAN_UP_NESTING {
            let message = format!("`defer` and `finally` nest at most {MAX_CLEAN_UP_NESTING} deep");
            self.cx.error(codes::PAST_LIMIT, block.span, message);
        }
        self.frame.clean_ups += 1;
        let body = self.block(block);
        self.frame.clean_ups -= 1;
        body.then(Op::Defer, Ty::VOID)
    }

    fn try_statement(
        &mut self,
        body: &'a ast::Block,
        catches: &'a [ast::Catch],
        finally: Option<&'a ast::Block>,
    ) -> Expr {
        let mut interrupted = self.flow.clone();
        let mut operands = vec![self.block(body)];
        let mut after = self.switch_flow(interrupted);
        self.forget_assigned(body.span);
        interrupted = self.flow.clone();
        let mut classes = Vec::new();
        for catch in catches {
            let class = self.resolve_exception(&catch.ty);
            operands.push(self.scoped(|this| {
                classes.push((class, this.declare(&catch.name, catch.name.span, class)));
                this.block(&catch.body)
            }));
            after.join(self.switch_flow(interrupted.clone()));
        }
        let mut statements = Vec::new();
        if let Some(finally) = finally {
            catches.iter().for_each(|catch| self.forget_assigned(catch.body.span));
            statements.push(self.clean_up(finally));
            after.pass_through(&self.switch_flow(Flow::UNREACHABLE));
        }
        self.flow = after;
        finally.inspect(|finally| self.forget_on_every_exit(finally.span));
        let op = if classes.is_empty() { Op::Block } else { Op::Try(classes) };
        Expr::block(statements, Expr::new(op, operands, Ty::VOID, body.span))
    }
}
