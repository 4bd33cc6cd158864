//! Beans' `Option` and `Result`: their predefined names, `?` and `as?`.

use super::Typer;
use super::calls::Call;
use super::paths::Meaning;
use crate::check::codes;
use crate::check::typed::{Expr, Op};
use crate::check::types::Ty;
use crate::source::Span;
use crate::syntax::ast;

// The order of the prelude's variants.
const NONE: usize = 0;
const SOME: usize = 1;
const OK: usize = 0;
const ERR: usize = 1;

impl<'a> Typer<'_, 'a> {
    pub(super) fn predefined_variant(&mut self, name: &str) -> Option<Meaning> {
        let (family, arity, case) = match name {
            _ if !self.rules.has_outcomes => return None,
            "none" => ("Option", 1, NONE),
            "some" => ("Option", 1, SOME),
            "ok" => ("Result", 2, OK),
            "err" => ("Result", 2, ERR),
            _ => return None,
        };
        let is_hidden = self.cx.lookup(self.site.module, name).is_some();
        (!is_hidden)
            .then(|| Meaning::Variant(self.cx.builtin(family, &[Ty::UNKNOWN; 2][..arity]), case))
    }

    /// `err(..)` where the place asks for a `Result` of an `Error`, which strings may stand for.
    pub(super) fn error_result(&mut self, ty: Ty, case: usize, call: &Call<'a>) -> Option<Expr> {
        let is_result = |ty| self.cx.library_name(ty) == Some("Result");
        let is_wanted = is_result(ty) && is_result(call.hint) && self.cx.types.is_known(call.hint);
        let error = (is_wanted && case == ERR).then(|| self.cx.types.args(call.hint)[1])?;
        if self.cx.library_name(error) != Some("Error") {
            return None;
        }
        let (first, kind) = match call.args {
            [only] => (self.expr(only, error), Expr::text("", call.at)),
            [message, kind] => (self.expect(message, Ty::STR), self.expect(kind, Ty::STR)),
            _ => return Some(self.wrong_count("`err`", "a message and perhaps a kind", call)),
        };
        let payload = match first.ty {
            Ty::STR => self.cx.new_builtin(error, vec![first, kind], call.site),
            _ => self.coerce(first, error),
        };
        Some(payload.then(Op::Case(ERR), call.hint))
    }

    pub(super) fn propagate(&mut self, operand: &'a ast::Expr, hint: Ty, at: Span) -> Expr {
        self.require_function("?", at);
        let result = self.frame.result;
        let (family, mut wanted) =
            (self.cx.types.head(result), self.cx.types.args(result).to_vec());
        let wanted = match self.cx.library_name(result) {
            Some("Option" | "Result") => {
                wanted[0] = hint;
                self.cx.types.make(family, &wanted)
            }
            _ => Ty::UNKNOWN,
        };
        let subject = self.expr(operand, wanted);
        self.require_owned(operand, subject.ty);
        let (name, success, failure) = match self.cx.library_name(subject.ty) {
            Some("Option") => ("Option", SOME, NONE),
            Some("Result") => ("Result", OK, ERR),
            _ => {
                let describe = |ty: &str| format!("`?` needs an Option or a Result, not `{ty}`");
                return self.reject(codes::BAD_OPERAND, &subject, describe);
            }
        };
        let (mut statements, types) = (Vec::new(), self.cx.types.args(subject.ty));
        let is_same_family = self.cx.types.head(subject.ty) == family;
        let subject = self.builder.keep(subject, &mut statements);
        let payload = |case, ty| subject.clone().then(Op::Payload { case, index: 0 }, ty);
        if self.frame.clean_ups > 0 {
            self.cx.error(codes::BAD_JUMP, at, "`?` is not allowed inside defer");
        } else if is_same_family {
            let errors = types.get(1).zip(self.cx.types.args(result).get(1).copied());
            let error = errors.map(|(&from, to)| self.coerce(payload(ERR, from), to));
            let failed = Expr::new(Op::Case(failure), Vec::from_iter(error), result, at);
            let leave = failed.then(Op::Return, Ty::VOID);
            statements.push(subject.clone().holds_case(success).choose(Expr::void(at), leave));
        } else if result != Ty::ERROR {
            let found = self.cx.show(result);
            let message =
                format!("`?` needs a function that returns {name}, and this returns `{found}`");
            self.cx.error(codes::MISMATCH, at, message);
            self.cx.help("handle it here instead, with `match`, `or` or `expect`");
        }
        Expr::block(statements, payload(success, types[0]))
    }

    pub(super) fn try_cast(&mut self, operand: &'a ast::Expr, ty: &'a ast::Type, at: Span) -> Expr {
        let (value, ty) = (self.expr(operand, Ty::UNKNOWN), self.resolve_type(ty));
        let is_narrower = ty != value.ty && self.cx.is_subtype(ty, value.ty);
        if ty == Ty::ERROR {
            return Expr::error(at);
        } else if !is_narrower || !self.cx.is_object(ty) || !self.cx.types.args(ty).is_empty() {
            let to = self.cx.show(ty);
            return self.reject(codes::BAD_OPERAND, &value, |from| {
                format!("`as?` needs a strict subtype of `{from}` that is not generic, not `{to}`")
            });
        }
        let (mut statements, option) = (Vec::new(), self.cx.builtin("Option", &[ty]));
        let value = self.builder.keep(value, &mut statements);
        let found = value.clone().then(Op::Downcast, ty).then(Op::Case(SOME), option);
        let missed = Expr::new(Op::Case(NONE), [], option, at);
        Expr::block(statements, value.then(Op::Is(ty), Ty::BOOL).choose(found, missed))
    }
}
