//! Lambdas, and functions as values.

use super::coerce::is_flexible;
use super::infer::Inference;
use super::{Frame, Typer};
use crate::check::codes;
use crate::check::hierarchy::Method;
use crate::check::typed::{Closure, Expr, Op};
use crate::check::types::{Head, Ty};
use crate::mono::ParamMode;
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Mode, TypeDeclKind};

impl<'a> Typer<'_, 'a> {
    /// The parameters and result that a place asks of a function of `count` parameters.
    fn wanted_signature(&mut self, hint: Ty, count: usize) -> (Vec<Ty>, Ty) {
        let hint = self.cx.types.without_null(hint);
        let wanted = self.cx.types.signature(hint).filter(|(params, _)| params.len() == count);
        let fallback = if hint == Ty::ERROR { hint } else { Ty::UNKNOWN };
        wanted.unwrap_or_else(|| (vec![fallback; count], fallback))
    }

    pub(super) fn lambda(&mut self, lambda: &'a ast::Lambda, hint: Ty, at: Span) -> Expr {
        if !self.rules.has_ownership {
            return self.capturing(lambda, hint, at);
        }
        for param in
            lambda.params.iter().filter(|it| it.mode != Mode::Plain || it.default.is_some())
        {
            let message = "a closure's parameters cannot be `move` or `inout`, or have defaults";
            self.cx.error(codes::BAD_DECLARATION, param.name.span, message);
        }
        self.scoped(|this| {
            let mut statements = Vec::new();
            let handed = this.hand_over(&lambda.moves, &mut statements);
            let closure = this.capturing(lambda, hint, at);
            this.require_captured(&handed, at);
            Expr::block(statements, this.sendable(closure, hint, &handed))
        })
    }

    fn capturing(&mut self, lambda: &'a ast::Lambda, hint: Ty, at: Span) -> Expr {
        let (wanted, result) = self.wanted_signature(hint, lambda.params.len());
        let result = if self.rules.returns_by_shape { Ty::VOID } else { result };
        let result = lambda.result.as_ref().map_or(result, |result| self.resolve_type(result));
        self.outer_frames.push(std::mem::replace(&mut self.frame, Frame::returning(result)));
        let ((params, body), _) = self.run_later(at.start, |this| {
            this.flow.is_reachable = true;
            this.scoped(|this| {
                let params = lambda.params.iter().zip(wanted).map(|(param, wanted)| {
                    let is_told = param.ty.is_none() && this.cx.types.is_known(wanted);
                    let ty =
                        if is_told { wanted } else { this.stated_type(&param.ty, &param.name) };
                    if param.mode == Mode::InOut
                        && this.cx.kind_of(ty) == Some(TypeDeclKind::Struct)
                        && !this.rules.has_ownership
                    {
                        this.cx.refuse_part(param.name.span, "a lambda cannot take a `mut` struct");
                        this.cx.help(
                            "a function type cannot say so: leave `mut` out to work on a copy",
                        );
                    }
                    this.declare(&param.name, param.name.span, ty)
                });
                (params.collect(), this.lambda_body(&lambda.body, at))
            })
        });
        let outer = self.outer_frames.pop().expect("it was pushed above");
        let Frame { captures, result, .. } = std::mem::replace(&mut self.frame, outer);
        let closure = Closure { params, captures, is_written: true };
        self.closure(closure, Expr { ty: result, ..body }, at)
    }

    fn lambda_body(&mut self, body: &'a ast::Expr, at: Span) -> Expr {
        self.frame.returned = (!self.cx.types.is_known(self.frame.result)).then(Vec::new);
        let (mut statements, is_value) = match &body.kind {
            ExprKind::Block(block, None) => (self.block(block), false),
            _ if self.frame.result == Ty::VOID => (self.effect(body), false),
            _ => {
                let value = self.expr(body, self.frame.result);
                (self.result(value), true)
            }
        };
        if self.frame.returned.take().is_some() {
            self.convert_returns(&mut statements);
        }
        if is_value {
            return self.coerce(statements, self.frame.result);
        } else if !self.cx.types.is_known(self.frame.result) {
            self.frame.result = Ty::VOID;
        }
        let written = if let ExprKind::Block(block, _) = &body.kind { Some(block) } else { None };
        self.end_of_body(statements, written, &"this closure", at)
    }

    /// Converts what a function gives back, unless its result is still being worked out.
    pub(super) fn result(&mut self, value: Expr) -> Expr {
        let Some(mut returned) = self.frame.returned.take() else {
            return self.coerce(value, self.frame.result);
        };
        // Only a literal matters for more than its type.
        returned.push(if is_flexible(&value) {
            value.clone()
        } else {
            Expr { ty: value.ty, ..Expr::error(value.at) }
        });
        if returned.len() == 1 {
            let ty = if value.ty == Ty::NEVER { Ty::VOID } else { value.ty };
            self.frame.result = self.cx.types.without_length(ty);
        } else if !self.fits(&value, self.frame.result)
            && let Some(wider) = self.meeting_type(&returned, Ty::UNKNOWN)
        {
            self.frame.result = wider;
        }
        self.frame.returned = Some(returned);
        value
    }

    fn convert_returns(&mut self, code: &mut Expr) {
        if !matches!(code.op, Op::Closure(_)) {
            code.args.iter_mut().for_each(|operand| self.convert_returns(operand));
        }
        if let Op::Return = code.op {
            let value = code.args.remove(0);
            code.args.push(self.coerce(value, self.frame.result));
        }
    }

    pub(super) fn closure(&mut self, closure: Closure, body: Expr, at: Span) -> Expr {
        let types = closure.params.iter().map(|&param| self.builder.locals[param].ty);
        let ty = self.cx.types.function(types, body.ty);
        Expr::new(Op::Closure(Box::new(closure)), [body], ty, at)
    }

    /// A named function as a value: a closure that calls it.
    pub(super) fn function_value(&mut self, (func, given): Method, hint: Ty, at: Span) -> Expr {
        let signature = self.cx.signature(func);
        let name = &self.cx.funcs[func].decl.name.text;
        if self.rules.async_is_effect && signature.is_async {
            let message = format!("`{name}` is async and cannot be stored as a function value");
            self.cx.error(codes::ASYNC_CALL, at, message);
            self.cx.help("a function type does not say that its calls must be awaited");
            return Expr::error(at);
        } else if self.rules.has_ownership && signature.all_modes().any(|it| it != ParamMode::Lent)
        {
            let message =
                format!("`{name}` has a `move` or `inout` parameter, so it is not a value");
            return self.fail(codes::WRONG_KIND, at, message);
        }
        let (wanted, result) = self.wanted_signature(hint, signature.params.len());
        let mut inference = Inference::new(self.cx.funcs[func].site.generics.clone(), &given);
        let awaited = self.cx.types.inside(Head::Future, result).filter(|_| signature.is_async);
        self.wish(&mut inference, signature.result, awaited.unwrap_or(result));
        for (&param, &wanted) in signature.params.iter().zip(&wanted) {
            self.learn(&mut inference, param, wanted);
        }
        let type_args = self.conclude(inference, at);
        if self.cx.lends_a_place(func, &type_args) {
            return self.fail(
                codes::WRONG_KIND,
                at,
                "a function that takes a `mut` struct is not a value",
            );
        }
        let (mut params, mut values) = (Vec::new(), Vec::new());
        for (&param, wanted) in signature.params.iter().zip(wanted) {
            let param = self.cx.types.substitute(param, &type_args);
            let own = if param == Ty::ANY_INT { Ty::I64 } else { param };
            let is_adapted = self.cx.types.is_known(wanted) && self.converts(wanted, param);
            let local = self.builder.temporary(if is_adapted { wanted } else { own }, at);
            params.push(local);
            values.push(self.convert(self.builder.read(local, at), param));
        }
        let call = self.cx.call_method((func, type_args), values, at);
        let is_adapted = self.cx.types.is_known(result) && self.fits(&call, result);
        let call = if is_adapted { self.convert(call, result) } else { call };
        let closure = Closure { params, captures: Vec::new(), is_written: false };
        let closure = self.closure(closure, call, at);
        self.sendable(closure, hint, &[])
    }
}
