//! `as` and `is`.

use super::Typer;
use super::coerce::is_flexible;
use crate::check::codes;
use crate::check::typed::{Expr, Op};
use crate::check::types::{Ty, value_of};
use crate::number::Number;
use crate::source::Span;
use crate::syntax::ast::{self, TypeDeclKind};

impl<'a> Typer<'_, 'a> {
    pub(super) fn cast(&mut self, operand: &'a ast::Expr, ty: &'a ast::Type, at: Span) -> Expr {
        let ty = self.resolve_type(ty);
        let mut value = self.expr(operand, if ty.number().is_some() { Ty::UNKNOWN } else { ty });
        let is_free = self.rules.casts_freely;
        if is_free && ty.number().is_some() && self.cx.is_plain_enum(value.ty) {
            value = self.enum_value(value);
        }
        if ty.number().is_some()
            && (value.ty.number().is_some() || (is_free && value.ty == Ty::BOOL))
        {
            // A literal stops being one, so that its place cannot pick another type for it.
            return if is_flexible(&value) {
                value.then(Op::Convert, ty)
            } else {
                value.convert(ty)
            };
        } else if self.fits(&value, ty) {
            return self.convert(value, ty);
        } else if is_free && value.ty.integer().is_some() && self.cx.is_plain_enum(ty) {
            return self.variant_of(value, ty, at);
        }
        let target = self.cx.show(ty);
        let is_downcast = self.may_be(value.ty, ty);
        if !(is_free && is_downcast) {
            let describe = |from: &str| format!("`{from}` cannot be converted to `{target}`");
            let error = self.reject(codes::BAD_OPERAND, &value, describe);
            if is_downcast {
                self.cx.help("test it with `as?`, which gives an `Option`");
            }
            return error;
        }
        let mut statements = Vec::new();
        let value = self.builder.keep(value, &mut statements);
        let failure = Expr::panic(&format!("the object is not a `{target}`"), ty, at);
        let checked =
            self.type_test(value.clone(), ty).choose(value.then(Op::Downcast, ty), failure);
        Expr::block(statements, checked)
    }

    /// The variant of `ty` that has this value. Any other value panics.
    fn variant_of(&mut self, number: Expr, ty: Ty, at: Span) -> Expr {
        let values = self.cx.types.definition(ty).and_then(|def| self.cx.enum_values(def));
        let Some(values) = values else { return Expr::error(at) };
        let backing = values.ty.integer().unwrap_or(Number::I64);
        let arms = values.words.iter().map(|&word| vec![value_of(backing, word) as u64]).collect();
        let variants = (0..values.words.len()).map(|case| Expr::new(Op::Case(case), [], ty, at));
        let failure = format!("no variant of `{}` has this value", self.cx.show(ty));
        let operands = [self.convert(number, Ty::ANY_INT)].into_iter().chain(variants);
        let operands: Vec<_> = operands.chain([Expr::panic(&failure, ty, at)]).collect();
        Expr::new(Op::Switch(arms), operands, ty, at)
    }

    pub(super) fn enum_value(&mut self, value: Expr) -> Expr {
        let values = self.cx.types.definition(value.ty).and_then(|def| self.cx.enum_values(def));
        let (Some(values), at) = (values, value.at) else { return Expr::error(value.at) };
        let case = match value.op {
            Op::Case(case) => return Expr::word(values.words[case], values.ty, at),
            _ => value.then(Op::CaseOf, Ty::I32),
        };
        if values.words.iter().copied().eq(0..values.words.len() as u64) {
            return case.convert(values.ty);
        }
        let arms = (1..values.words.len() as u64).map(|case| vec![case - 1]).collect();
        let words = values.words.iter().map(|&word| Expr::word(word, values.ty, at));
        Expr::new(
            Op::Switch(arms),
            [case].into_iter().chain(words).collect::<Vec<_>>(),
            values.ty,
            at,
        )
    }

    /// Whether an object of type `from` could turn out to be a `to`.
    fn may_be(&mut self, from: Ty, to: Ty) -> bool {
        let has_trait =
            [from, to].iter().any(|&ty| self.cx.kind_of(ty) == Some(TypeDeclKind::Trait));
        self.cx.is_object(from)
            && self.cx.is_object(to)
            && (has_trait || self.cx.is_subtype(to, from))
    }

    /// Whether `value`, which is cheap to repeat, is a `ty`.
    pub(super) fn type_test(&mut self, value: Expr, ty: Ty) -> Expr {
        if self.cx.is_subtype(value.ty, ty) {
            Expr::bool(true, value.at)
        } else if self.cx.types.is_nullable(value.ty) {
            let inner = value.clone().then(Op::Unwrap, self.cx.types.without_null(value.ty));
            value.then(Op::IsNull, Ty::BOOL).negated().and(self.type_test(inner, ty))
        } else if self.may_be(value.ty, ty) {
            value.then(Op::Is(ty), Ty::BOOL)
        } else {
            let target = self.cx.show(ty);
            self.reject(codes::BAD_OPERAND, &value, |from| {
                format!("`{from}` cannot be tested for `{target}`")
            })
        }
    }
}
