//! Types one body, and removes its sugar on the way.
//!
//! Types flow both ways. An expression is given a *hint*, the type that its place would like, in
//! which any part may be unknown. It answers with the type that it has, and the place converts it.

mod assignments;
mod calls;
mod casts;
mod children;
mod coerce;
mod collections;
mod conditions;
mod construct;
mod coverage;
mod expressions;
mod flow;
mod handles;
mod infer;
mod interpolation;
mod lambdas;
mod locals;
mod long_blocks;
mod loops;
mod matching;
mod members;
mod natives;
mod operators;
mod outcomes;
mod ownership;
mod packages;
mod paths;
mod patterns;
mod places;
mod statements;
mod value_arrays;
mod written_types;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use assignments::Assignments;
use flow::Flow;
use loops::Loop;
use ownership::Loans;

use super::rules::Rules;
use super::rules::returns::always_returns;
use super::symbols::{Code, FuncId, Site};
use super::typed::{Body, Builder, Expr, Op, Role};
use super::types::Ty;
use super::{Checker, codes};
use crate::mono::{LocalId, ParamMode};
use crate::source::Span;
use crate::syntax::ast::{self, FunctionKind};

/// Resolves and types whatever is written at one site.
pub(super) struct Typer<'c, 'a> {
    cx: &'c mut Checker<'a>,
    rules: &'static Rules,
    site: Site,
    func: Option<FuncId>,
    builder: Builder,
    names: FxHashMap<&'a str, LocalId>,
    /// Each name that is declared in an open scope, with what it meant before.
    shadowed: Vec<(&'a str, Option<LocalId>)>,
    /// Locals from this one on belong to the innermost scope.
    scope_start: LocalId,
    flow: Flow,
    narrowed_for_good: FxHashMap<LocalId, Ty>,
    frame: Frame,
    /// The frames around the closure that is being typed.
    outer_frames: Vec<Frame>,
    /// Where each loop, closure and clean-up around the node starts, outermost first.
    regions: Vec<u32>,
    assignments: Assignments<'a>,
    calls_super: bool,
    loans: Loans,
    /// The `(` of the call that may be async, until one is found there.
    awaited: Option<Span>,
    /// Names the function's children as one group, if it has any.
    group: Option<LocalId>,
}

/// A function or closure.
struct Frame {
    /// Unknown in a closure that has not said or shown it yet.
    result: Ty,
    /// What a closure with no stated result has returned so far. These meet in its result.
    returned: Option<Vec<Expr>>,
    loops: Vec<Loop>,
    /// How many `defer` and `finally` bodies are around the node.
    clean_ups: usize,
    captures: Vec<LocalId>,
    is_async: bool,
    has_defer: bool,
    /// How many blocks, and how many interpolations, are around the node.
    blocks: usize,
    interpolations: usize,
    /// A binding of a loop or arm around the node that holds something move-only.
    borrower: Option<LocalId>,
}

impl Frame {
    fn returning(result: Ty) -> Self {
        Self {
            result,
            returned: None,
            loops: Vec::new(),
            clean_ups: 0,
            captures: Vec::new(),
            is_async: false,
            has_defer: false,
            blocks: 0,
            interpolations: 0,
            borrower: None,
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn typer(&mut self, site: &Site) -> Typer<'_, 'a> {
        Typer {
            rules: self.rules_in(site.module),
            cx: self,
            site: site.clone(),
            func: None,
            builder: Builder::default(),
            names: FxHashMap::default(),
            shadowed: Vec::new(),
            scope_start: LocalId::from_u32(0),
            flow: Flow::default(),
            narrowed_for_good: FxHashMap::default(),
            frame: Frame::returning(Ty::ERROR),
            outer_frames: Vec::new(),
            regions: Vec::new(),
            assignments: Assignments::default(),
            calls_super: false,
            loans: Loans::default(),
            awaited: None,
            group: None,
        }
    }

    pub(super) fn body(&mut self, code: Code) -> Rc<Body> {
        if let Code::Global(global) = code {
            self.global_type(global);
        }
        self.typed_body(code)
    }

    /// Like `body`, for one who is watching for a constant that depends on itself.
    pub(super) fn typed_body(&mut self, code: Code) -> Rc<Body> {
        if let Some(body) = self.bodies.get(&code) {
            return body.clone();
        }
        let site = self.site_of(code).clone();
        let body = Rc::new(match code {
            Code::Function(func) => self.typer(&site).function(func),
            Code::Field(def, index) => {
                let field = self.type_defs[def].fields[index];
                self.typer(&site).initial_value(field)
            }
            Code::Global(global) => {
                let field = self.globals[global].decl;
                self.typer(&site).initial_value(field)
            }
        });
        self.bodies.insert(code, body.clone());
        body
    }
}

impl<'a> Typer<'_, 'a> {
    fn function(mut self, func: FuncId) -> Body {
        let (decl, signature) = (self.cx.funcs[func].decl, self.cx.signature(func));
        let (at, result) = (decl.name.span, signature.result);
        (self.func, self.frame.result, self.frame.is_async) =
            (Some(func), result, signature.is_async);
        if let Some((this, mode)) = signature.receiver {
            let local = self.parameter("self", at, this, mode);
            self.builder.locals[local].is_const |= self.cx.is_object(this);
        }
        for ((param, &ty), &mode) in decl.params.iter().zip(&signature.params).zip(&signature.modes)
        {
            let ty = if ty == Ty::ANY_INT { Ty::I64 } else { ty };
            self.parameter(&param.name, param.name.span, ty, mode);
        }
        let params = signature.all_modes().collect();
        let Some(block) = decl.body.as_ref().and_then(|body| self.cx.loader.body(body)) else {
            return self.builder.finish(params, Expr::panic("abstract method", result, at));
        };
        self.assignments = Assignments::in_block(block);
        let mut value = self.block(block);
        if decl.kind == FunctionKind::Constructor && !self.calls_super {
            value = Expr::block(Vec::from_iter(self.implicit_super(at)), value);
        }
        let value = self.end_of_body(value, Some(block), &format_args!("`{}`", decl.name.text), at);
        let value = self.with_group(value);
        self.builder.finish(params, value)
    }

    fn parameter(&mut self, name: &'a str, at: Span, ty: Ty, mode: ParamMode) -> LocalId {
        let id = self.declare(name, at, ty);
        if self.rules.has_ownership && mode != ParamMode::Lent {
            let local = &mut self.builder.locals[id];
            local.role = if mode == ParamMode::Moved { Role::Owned } else { Role::InOut };
            local.is_const = mode == ParamMode::Moved;
        }
        id
    }

    /// A body of statements, which gives the result only by `return`.
    fn end_of_body(
        &mut self,
        body: Expr,
        written: Option<&ast::Block>,
        what: &dyn std::fmt::Display,
        at: Span,
    ) -> Expr {
        let result = self.frame.result;
        if result == Ty::VOID {
            return body.discarded();
        }
        let goes_by_shape = self.rules.returns_by_shape && !self.in_library();
        let may_end =
            self.flow.is_reachable || (goes_by_shape && !written.is_some_and(always_returns));
        if may_end && result != Ty::ERROR {
            let (quote, result) = (if goes_by_shape { "" } else { "`" }, self.cx.show(result));
            let message = format!("{what} must return {quote}{result}{quote} on every path");
            self.cx.error(codes::MISSING_RETURN, at, message);
        }
        body.diverging_as(result)
    }

    fn initial_value(mut self, field: &'a ast::Field) -> Body {
        let (ty, at) = (field.ty.as_ref().map(|ty| self.resolve_type(ty)), field.name.span);
        self.assignments = field.value.as_ref().map(Assignments::in_value).unwrap_or_default();
        let value = match (&field.value, ty) {
            (Some(value), Some(ty)) => self.expect_owned(value, ty),
            (Some(value), None) => self.expr(value, Ty::UNKNOWN),
            (None, ty) => {
                let ty = ty.unwrap_or(Ty::ERROR);
                self.cx.blank(&mut self.builder, ty, at).unwrap_or_else(|| {
                    let message = format!("`{}` needs a first value", field.name.text);
                    self.fail(codes::UNASSIGNED, at, message)
                })
            }
        };
        self.builder.finish(Vec::new(), value)
    }

    /// Reports an error, and gives what stands in for the expression.
    fn fail(&mut self, code: &'static str, at: Span, message: impl Into<String>) -> Expr {
        self.cx.error(code, at, message);
        Expr::error(at)
    }

    /// Reports that `value` is no good for its place, unless something about it has been reported.
    /// `describe` is given its type.
    fn reject(
        &mut self,
        code: &'static str,
        value: &Expr,
        describe: impl FnOnce(&str) -> String,
    ) -> Expr {
        if !self.cx.types.has_error(value.ty) {
            let is_nullable = self.cx.types.is_nullable(value.ty);
            let code =
                if is_nullable && code == codes::BAD_OPERAND { codes::MAY_BE_NULL } else { code };
            self.cx.error(code, value.span, describe(&self.cx.show(value.ty)));
            self.help_to_unwrap(value, None);
        }
        Expr::error(value.span)
    }

    /// Says how to get at what a handle or a nullable holds, if that would do for `wanted`.
    fn help_to_unwrap(&mut self, value: &Expr, wanted: Option<Ty>) {
        use super::types::Head::{Future, Nullable};
        let head @ (Future | Nullable) = self.cx.types.head(value.ty) else { return };
        let inner = self.cx.types.args(value.ty)[0];
        if wanted.is_none_or(|wanted| self.converts(inner, wanted)) {
            self.cx.help(match (head, &value.op) {
                (Future, _) => "add `await` to get its value",
                (_, &Op::Local(local)) if !self.is_steady(local) => {
                    "a closure shares it, so it could turn null: test a copy of it instead"
                }
                (_, Op::Local(_)) => "compare it with `null` first, or give a fallback with `??`",
                _ => "put it in a local and compare that with `null`, or give a fallback with `??`",
            });
        }
    }

    fn in_library(&self) -> bool {
        self.cx.loader[self.site.module].is_library
    }
}
