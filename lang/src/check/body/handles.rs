//! Axle's async world: `await`, `spawn`, threads and `synchronized`, in terms of its library.

use super::Typer;
use super::calls::Call;
use crate::check::codes;
use crate::check::hierarchy::Method;
use crate::check::names::PRELUDE;
use crate::check::symbols::FuncId;
use crate::check::typed::{Closure, Expr, Op, Target};
use crate::check::types::{Args, Head, Ty};
use crate::mono::Backing;
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind};

impl<'a> Typer<'_, 'a> {
    fn refuse_in_clean_up(&mut self, at: Span) {
        if self.frame.clean_ups > 0 {
            self.cx.error(
                codes::AWAIT_IN_CLEAN_UP,
                at,
                "`await` is not allowed inside `defer` or `finally`",
            );
        }
    }

    pub(super) fn await_one(&mut self, operand: &'a ast::Expr, hint: Ty, at: Span) -> Expr {
        self.refuse_in_clean_up(at);
        let hint = self.cx.types.make(Head::Future, &[hint]);
        let handle = self.expr(operand, hint);
        let Some(ty) = self.cx.types.inside(Head::Future, handle.ty) else {
            let error = self.reject(codes::NOT_AWAITABLE, &handle, |ty| {
                format!("`await` needs a `Future`, not `{ty}`")
            });
            if let Op::Call(target) = &handle.op
                && let Some((func, _)) = target.function()
                && !self.cx.types.has_error(handle.ty)
            {
                self.cx.help(match &*self.cx.funcs[func].decl.name {
                    "sleep" => "`sleep` parks the task: `Async::sleep` is the one to await".into(),
                    name => format!("`{name}` is not an `async fn`: call it without `await`"),
                });
            }
            return error;
        };
        match handle.op {
            Op::Start(Backing::Coroutine, target) => {
                Expr::new(Op::Call(target), handle.args, ty, at)
            }
            _ => self.cx.call_on("join", [handle], at),
        }
    }

    /// Types what should be a `Future<T>[]`, and gives it with `T`.
    fn handles(
        &mut self,
        operand: &'a ast::Expr,
        code: &'static str,
        what: &str,
    ) -> Option<(Expr, Ty)> {
        let handles = self.expr(operand, Ty::UNKNOWN);
        let element = self.cx.types.element(handles.ty);
        let Some(ty) = element.and_then(|element| self.cx.types.inside(Head::Future, element))
        else {
            if !self.cx.types.has_error(handles.ty) {
                let message =
                    format!("{what} needs a `Future<T>[]`, not `{}`", self.cx.show(handles.ty));
                self.cx.error(code, operand.span, message);
            }
            return None;
        };
        Some((handles, ty))
    }

    pub(super) fn await_all(&mut self, operand: &'a ast::Expr, at: Span) -> Expr {
        self.refuse_in_clean_up(at);
        match self.handles(operand, codes::NOT_HANDLES, "`await all`") {
            Some((handles, ty)) => self.cx.call_library((PRELUDE, "joinAll"), &[ty], [handles], at),
            None => Expr::error(at),
        }
    }

    pub(super) fn is_join(&self, func: FuncId) -> bool {
        let func = &self.cx.funcs[func];
        *func.decl.name == *"all" && self.cx.is_library_type(func.owner, "Async")
    }

    /// `Async::all`, whose misuse has a code of its own.
    pub(super) fn join_call(&mut self, (func, _): Method, call: &Call<'a>) -> Expr {
        let [operand] = call.args else {
            let message = format!(
                "`Async::all` takes one `Future<T>[]`, and is given {} arguments",
                call.args.len()
            );
            return self.fail_call(codes::BAD_JOIN, message, call);
        };
        match self.handles(operand, codes::BAD_JOIN, "`Async::all`") {
            Some((handles, ty)) => self.cx.call_method((func, [ty].into()), [handles], call.at),
            None => Expr::error(call.at),
        }
    }

    /// Takes apart a call that is to run on another task: its target, arguments and result.
    fn detach(&mut self, call: Expr, what: &str) -> Option<(Target, Vec<Expr>, Ty)> {
        let (target, result) = match call.op {
            Op::Start(Backing::Coroutine, target) => (target, self.cx.types.args(call.ty)[0]),
            Op::Call(target) => (target, call.ty),
            _ => {
                self.reject(codes::NOT_AWAITABLE, &call, |_| {
                    format!("{what} needs a call of a function")
                });
                return None;
            }
        };
        let lends = |(func, args): (FuncId, &Args)| {
            self.cx.lends_a_place(func, args)
                || call.args.first().is_some_and(|first| self.cx.lends_receiver(func, first.ty))
        };
        if target.function().is_some_and(lends) {
            self.cx.refuse_lending_to_task(what, call.span);
        }
        Some((target, call.args, if result == Ty::NEVER { Ty::VOID } else { result }))
    }

    pub(super) fn spawn(&mut self, operand: &'a ast::Expr, backing: Backing, at: Span) -> Expr {
        let is_reachable = self.flow.is_reachable;
        let (call, _) = self.expecting_async(operand, Ty::UNKNOWN);
        self.flow.is_reachable = is_reachable;
        if !matches!(operand.kind, ExprKind::Call { .. } | ExprKind::Question(_)) {
            return self.reject(codes::NOT_AWAITABLE, &call, |_| {
                "`spawn` needs a call of a function".into()
            });
        }
        let Some((target, values, result)) = self.detach(call, "`spawn`") else {
            return Expr::error(at);
        };
        Expr::new(
            Op::Start(backing, target),
            values,
            self.cx.types.make(Head::Future, &[result]),
            at,
        )
    }

    /// `Thread::run(f, args...)` evaluates the arguments, then starts a closure that calls `f`.
    pub(super) fn thread_run(&mut self, thread: Ty, call: &Call<'a>) -> Expr {
        let (mut statements, at) = (Vec::new(), call.at);
        let body = match call.args {
            [] => return self.wrong_count("`Thread::run`", "a function and its arguments", call),
            [lambda] if matches!(&lambda.kind, ExprKind::Lambda(it) if it.params.is_empty()) => {
                self.expr(lambda, Ty::UNKNOWN)
            }
            [function, args @ ..] => {
                let inner = self.call(function, &Call::plain(args, Ty::UNKNOWN, function.span));
                let Some((target, values, result)) = self.detach(inner, "`Thread::run`") else {
                    return Expr::error(at);
                };
                let values =
                    values.into_iter().map(|value| self.builder.keep(value, &mut statements));
                let inner =
                    Expr::new(Op::Call(target), values.collect::<Vec<_>>(), result, function.span);
                let kept = statements
                    .iter()
                    .filter_map(|it| if let Op::Let(local) = it.op { Some(local) } else { None });
                let (params, captures) = (Vec::new(), kept.collect());
                self.closure(Closure { params, captures, is_written: false }, inner, at)
            }
        };
        let started = match (self.cx.find_method(thread, "start"), self.cx.types.signature(body.ty))
        {
            (Some((start, _)), Some((_, result))) => {
                self.cx.call_method((start, [result].into()), [body], at)
            }
            _ => self.cx.lacking("Thread::start", at),
        };
        Expr::block(statements, started)
    }

    pub(super) fn synchronized(
        &mut self,
        object: &'a ast::Expr,
        body: &'a ast::Block,
        at: Span,
    ) -> Expr {
        let (mut statements, object) = (Vec::new(), self.expr(object, Ty::UNKNOWN));
        let is_reference = self.cx.types.element(object.ty).is_some()
            || self.cx.is_object(object.ty)
            || self.cx.base_class(object.ty).is_some();
        if is_reference {
            // The object is held too, so that no other can take its address and its monitor.
            let object = self.hold(object, at, &mut statements);
            let monitor =
                self.cx.call_library(("monitor", "monitorOf"), &[object.ty], [object], at);
            let monitor = self.builder.keep(monitor, &mut statements);
            statements.push(self.cx.call_on("lock", [monitor.clone()], at));
            statements.push(self.cx.call_on("unlock", [monitor], at).then(Op::Defer, Ty::VOID));
        } else {
            self.reject(codes::BAD_OPERAND, &object, |ty| {
                format!("`synchronized` needs an object, not `{ty}`")
            });
        }
        Expr::block(statements, self.block(body))
    }
}
