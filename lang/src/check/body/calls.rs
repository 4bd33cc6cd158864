//! Calls of functions, methods and closures.

use super::Typer;
use super::infer::Inference;
use super::interpolation::as_text;
use super::members::length_of;
use super::paths::Meaning;
use crate::check::display::counted;
use crate::check::hierarchy::Method;
use crate::check::symbols::{Code, FuncId, Member};
use crate::check::typed::{Expr, Op, Structural, Target};
use crate::check::types::{Args, Head, Ty};
use crate::check::{Checker, codes};
use crate::mono::Backing;
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Name, TypeDeclKind, Visibility};

/// What is written after a callee.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub type_args: &'a [ast::Type],
    pub args: &'a [ast::Expr],
    pub hint: Ty,
    pub at: Span,
    /// Where a panic in it is reported.
    pub site: Span,
}

impl<'a> Call<'a> {
    pub fn plain(args: &'a [ast::Expr], hint: Ty, at: Span) -> Self {
        Self { type_args: &[], args, hint, at, site: at }
    }
}

impl Checker<'_> {
    /// A call with arguments that already have the right types. An `async fn` is only started.
    pub(in crate::check) fn call_method(
        &mut self,
        (func, args): Method,
        values: impl Into<Vec<Expr>>,
        at: Span,
    ) -> Expr {
        let signature = self.signature(func);
        let result = self.types.substitute(signature.result, &args);
        let target = match self.takes_object(func) && !self.is_private(func) {
            true => Target::Dispatch(func, args),
            false => Target::Direct(Code::Function(func), args),
        };
        if signature.is_async {
            let handle = self.types.make(Head::Future, &[result]);
            return Expr::new(Op::Start(Backing::Coroutine, target), values, handle, at);
        }
        Expr::new(Op::Call(target), values, result, at)
    }

    /// A method that takes `self`, and is neither async nor generic, for the language to call.
    pub(in crate::check) fn plain_method(&mut self, ty: Ty, name: &str) -> Option<Method> {
        let method = self.find_method(ty, name)?;
        let (signature, decl) = (self.signature(method.0), self.funcs[method.0].decl);
        (signature.receiver.is_some() && !signature.is_async && decl.generics.is_empty())
            .then_some(method)
    }
}

impl<'a> Typer<'_, 'a> {
    pub(super) fn call(&mut self, callee: &'a ast::Expr, call: &Call<'a>) -> Expr {
        let meaning = match &callee.kind {
            _ if callee.is_name("super") && self.rules.has_implicit_construction => {
                return self.super_constructor(call);
            }
            ExprKind::Field(object, name) if object.is_name("super") => {
                return self.super_method(name, call);
            }
            ExprKind::Field(object, name) if object.is_name("native") && self.in_library() => {
                return self.native_call(name, call);
            }
            ExprKind::Path(path) if *path.names[0] == *"native" && self.in_library() => {
                return self.native_call(&path.names[1], call);
            }
            ExprKind::Name(name) if let Some(meaning) = self.hidden_callee(name) => meaning,
            kind => match (self.meaning_of(callee), kind) {
                (Some(meaning), _) => meaning,
                (None, ExprKind::Field(object, name)) => {
                    return self.method_call(object, name, call);
                }
                (None, _) => Meaning::Value(self.expr(callee, Ty::UNKNOWN)),
            },
        };
        match meaning {
            Meaning::Value(closure) => self.call_value(closure, call),
            Meaning::Function(function) if self.is_join(function.0) => {
                self.join_call(function, call)
            }
            Meaning::Function(function) => self.invoke(function, None, call),
            Meaning::Variant(ty, index) => self.variant(ty, index, call),
            Meaning::Type(ty) => self.call_type(ty, call),
            Meaning::ThreadRun(thread) => self.thread_run(thread, call),
        }
    }

    /// Reports an error in a call, and still looks through its arguments.
    pub(super) fn fail_call(
        &mut self,
        code: &'static str,
        message: String,
        call: &Call<'a>,
    ) -> Expr {
        self.abandon(call.args, call.at);
        self.fail(code, call.at, message)
    }

    pub(super) fn wrong_count(&mut self, what: &str, wanted: &str, call: &Call<'a>) -> Expr {
        let message = format!("{what} takes {wanted}, and is given {}", call.args.len());
        self.fail_call(codes::ARGUMENT_COUNT, message, call)
    }

    fn call_value(&mut self, closure: Expr, call: &Call<'a>) -> Expr {
        let Some((params, result)) = self.cx.types.signature(closure.ty) else {
            self.reject(codes::BAD_OPERAND, &closure, |ty| format!("`{ty}` cannot be called"));
            return self.abandon(call.args, call.at);
        };
        if params.len() != call.args.len() {
            return self.wrong_count("this function", &counted(params.len(), "argument"), call);
        }
        let mut values = vec![closure];
        values.extend(call.args.iter().zip(params).map(|(arg, param)| self.expect(arg, param)));
        Expr::new(Op::Call(Target::Value), values, result, call.site)
    }

    fn method_call(&mut self, written: &'a ast::Expr, name: &Name, call: &Call<'a>) -> Expr {
        let object = self.expr(written, Ty::UNKNOWN);
        let (ty, found) = (object.ty, self.cx.member_of_type(object.ty, name));
        let method = self.cx.find_method(ty, name).or_else(|| match found? {
            (Member::Function(func), owner) => Some((func, self.cx.types.args(owner))),
            _ => None,
        });
        let Some(method) = method else { return self.undeclared_method(object, name, call) };
        if !self.cx.funcs[method.0].has_receiver {
            let path = self.cx.show_member(ty, name);
            let message = format!("`{}` is static: call it as `{path}(..)`", name.text);
            return self.fail_call(codes::WRONG_KIND, message, call);
        }
        self.require_owned_receiver(written, ty, name);
        self.check_visible(method.0, name.span);
        if let (Some(_), "min" | "max" | "pow", [other], []) =
            (ty.number(), &**name, call.args, call.type_args)
            && !self.rules.left_operand_leads
        {
            // These are operators in all but spelling, so either side may widen.
            let other = self.expr(other, Ty::UNKNOWN);
            return match self.alike(object, other, name.span) {
                Some(operands) => self.cx.call_on(name, operands, call.site),
                None => Expr::error(call.at),
            };
        }
        let (func, value) = (method.0, self.invoke(method, Some(object), call));
        self.as_receiver(value, func, ty)
    }

    /// A call of a method that returns `Self` has the type of its receiver.
    fn as_receiver(&self, call: Expr, func: FuncId, receiver: Ty) -> Expr {
        let is_narrower = call.ty != receiver && self.cx.returns_self(func);
        if is_narrower { call.then(Op::Downcast, receiver) } else { call }
    }

    /// One of the few methods that no source declares, or else a field that holds a function.
    fn undeclared_method(&mut self, object: Expr, name: &Name, call: &Call<'a>) -> Expr {
        let ty = object.ty;
        match (&**name, self.cx.types.head(ty), call.args) {
            ("toString", Head::Named(_) | Head::Generic(..), []) if self.rules.prints_anything => {
                return as_text(object);
            }
            ("length" | "byteLength", Head::Str | Head::Array | Head::FixedArray(_), [])
                if !self.rules.has_collections =>
            {
                return self.field(object, name);
            }
            _ if !self.rules.has_collections => {}
            ("len", Head::Array | Head::ValueArray(_), []) => return length_of(object),
            ("clone", Head::Generic(..), []) => {
                return object.then(Op::Structural(Structural::Clone), ty);
            }
            ("init" | "deinit", Head::Named(_), _) if self.cx.is_class(ty) => {
                let message = format!("`{}` cannot be called directly", name.text);
                return self.fail_call(codes::BAD_CONSTRUCTION, message, call);
            }
            _ => {}
        }
        let callee = self.try_field(object, name);
        let callee = callee.unwrap_or_else(|object| self.missing_member(&object, "method", name));
        self.call_value(callee, call)
    }

    /// A method is as visible as the most visible one that it overrides.
    pub(super) fn check_visible(&mut self, func: FuncId, at: Span) {
        if self.sees_function(func) {
            return;
        }
        let (name, site) = (&self.cx.funcs[func].decl.name, self.cx.funcs[func].site.clone());
        let namesakes = site.this.map(|this| self.cx.members_named(this, name)).unwrap_or_default();
        if !namesakes
            .iter()
            .any(|it| matches!(it.0, Member::Function(other) if self.sees_function(other)))
        {
            self.cx.report_hidden_member(name, &site, at);
        }
    }

    fn sees_function(&mut self, func: FuncId) -> bool {
        let (decl, site) = (self.cx.funcs[func].decl, self.cx.funcs[func].site.clone());
        let is_open = decl.kind == ast::FunctionKind::Constructor
            && self.rules.has_implicit_construction
            && !self.cx.is_library(Code::Function(func))
            || site.this.and_then(|this| self.cx.kind_of(this)) == Some(TypeDeclKind::Trait);
        (is_open && decl.modifiers.visibility == Visibility::Unstated)
            || self.cx.sees_member(&self.site, &site, decl.modifiers.visibility)
    }

    /// Calls a declared function, whose owner's type arguments may be unknown.
    pub(super) fn invoke(
        &mut self,
        (func, given): Method,
        mut receiver: Option<Expr>,
        call: &Call<'a>,
    ) -> Expr {
        let (generics, signature) =
            (self.cx.funcs[func].site.generics.clone(), self.cx.signature(func));
        let own = generics.len() - given.len();
        if ![0, own].contains(&call.type_args.len()) {
            self.wrong_type_count(own, call.type_args.len(), call.at);
            return self.abandon(call.args, call.at);
        }
        let given = [&given[..], &self.resolve_types(call.type_args)].concat();
        let mut inference = Inference::new(generics, &given);
        let hint = self.cx.types.inside(Head::Future, call.hint).filter(|_| signature.is_async);
        self.wish(&mut inference, signature.result, hint.unwrap_or(call.hint));
        let Some(args) = self.paired_arguments(func, &signature.params, call) else {
            return Expr::error(call.at);
        };
        let modes = signature.modes.iter().copied();
        let (mut values, type_args) = self.arguments_by_mode(inference, &args, modes, call.at);
        self.lend_places(&mut values, &signature.modes);
        if let Some(receiver) = &mut receiver {
            self.lend_receiver(func, receiver);
        }
        let values: Vec<_> = receiver.into_iter().chain(values).collect();
        let mut value = self.cx.call_method((func, type_args), values, call.site);
        if self.rules.async_is_effect {
            value = self.async_call(value, func, call.at);
        } else if self.cx.library_callee(&value) == Some("malloc") {
            value = self.cx.with_inner_arrays(&mut self.builder, value);
        }
        value
    }

    /// Each argument, or the default for it, with its parameter's type.
    pub(super) fn paired_arguments(
        &mut self,
        func: FuncId,
        params: &[Ty],
        call: &Call<'a>,
    ) -> Option<Vec<(&'a ast::Expr, Ty)>> {
        let decl = self.cx.funcs[func].decl;
        let defaults = decl.params.iter().skip(call.args.len()).map_while(|it| it.default.as_ref());
        let args: Vec<_> = call.args.iter().chain(defaults).zip(params.iter().copied()).collect();
        if args.len() == params.len() && call.args.len() <= params.len() {
            return Some(args);
        }
        let least =
            decl.params.iter().rposition(|it| it.default.is_none()).map_or(0, |last| last + 1);
        let most = counted(params.len(), "argument");
        let wanted = if least == params.len() { most } else { format!("{least} to {most}") };
        self.wrong_count(&format!("`{}`", decl.name.text), &wanted, call);
        None
    }

    fn super_method(&mut self, name: &Name, call: &Call<'a>) -> Expr {
        if **name == *"init" && !self.rules.has_implicit_construction {
            return self.super_constructor(call);
        }
        let Some(object) = self.receiver(call) else { return Expr::error(call.at) };
        let ancestors = self.cx.ancestors(object.ty);
        let inherited = ancestors[1..].iter().find_map(|&ancestor| {
            let method = self.cx.find_method(ancestor, name)?;
            let func = &self.cx.funcs[method.0];
            (func.has_receiver && func.decl.body.is_some()).then_some(method)
        });
        let Some(method) = inherited else {
            let message =
                format!("`{}` inherits no method `{}`", self.cx.show(object.ty), name.text);
            return self.fail_call(codes::UNKNOWN_MEMBER, message, call);
        };
        self.check_visible(method.0, name.span);
        let (func, this) = (method.0, object.ty);
        let value = undispatched(self.invoke(method, Some(object), call));
        self.as_receiver(value, func, this)
    }

    /// `self`, for a use of `super`.
    pub(super) fn receiver(&mut self, call: &Call<'a>) -> Option<Expr> {
        let Some(&local) = self.names.get("self") else {
            self.fail_call(
                codes::WRONG_KIND,
                "`super` belongs in a method or constructor".into(),
                call,
            );
            return None;
        };
        Some(self.mention(local, call.at))
    }
}

/// The same call, of the very method that was found rather than of an override.
pub fn undispatched(mut call: Expr) -> Expr {
    if let Op::Call(target) | Op::Start(_, target) = &mut call.op
        && let Target::Dispatch(func, args) = target
    {
        *target = Target::Direct(Code::Function(*func), Args::clone(args));
    }
    call
}
