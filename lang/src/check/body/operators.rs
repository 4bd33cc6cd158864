//! Arithmetic, comparison and the joining of strings.

use super::Typer;
use super::coerce::{is_bitwise, is_shift};
use super::interpolation::as_text;
use super::locals::into_declared;
use crate::check::codes;
use crate::check::rules::bounds::Property;
use crate::check::typed::{Expr, Op, Structural};
use crate::check::types::{Head, Ty};
use crate::number::{BinaryOp, Comparison, UnaryOp};
use crate::source::Span;
use crate::syntax::ast::{self, Prefix};

impl<'a> Typer<'_, 'a> {
    /// What a literal, or the left operand of arithmetic, is asked to be.
    pub(super) fn number_hint(&self, hint: Ty) -> Ty {
        if self.rules.left_operand_leads && hint.number().is_some() { hint } else { Ty::UNKNOWN }
    }

    /// A literal such as `0xFF00_0000`, which only its top bit keeps from being a `ty`, as the
    /// `ty` with those bits. Anything else is left as it is.
    pub(super) fn as_bits(&self, value: Expr, ty: Ty) -> Expr {
        let (&Op::Int(literal), Some(number)) = (&value.op, ty.integer()) else { return value };
        let values = 1 << number.bits();
        let spells_bits = number.is_signed()
            && !self.rules.left_operand_leads
            && (values / 2..values).contains(&literal)
            && self.cx.loader.sources.text(value.at).contains(char::is_alphabetic);
        if spells_bits { Expr { op: Op::Int(literal - values), ty, ..value } } else { value }
    }

    /// The operands of arithmetic whose result should be a `hint`. If that is wider than the other
    /// operand, a literal keeps its value: `byte & 0xFF` is no negative number.
    pub(super) fn with_bits(&self, left: Expr, right: Expr, hint: Ty) -> (Expr, Expr) {
        let kept = |ty| if ty == hint || ty == Ty::I64 { ty } else { Ty::UNKNOWN };
        let (left_ty, right_ty) = (kept(left.ty), kept(right.ty));
        (self.as_bits(left, right_ty), self.as_bits(right, left_ty))
    }

    pub(super) fn right_operand(&mut self, operand: &'a ast::Expr, left: Ty) -> Expr {
        match left {
            _ if !left.is_primitive() => self.expr(operand, left),
            _ if self.rules.left_operand_leads => self.expect(operand, left),
            _ => self.expr(operand, Ty::UNKNOWN),
        }
    }

    pub(super) fn unary(&mut self, op: Prefix, operand: &'a ast::Expr, hint: Ty, at: Span) -> Expr {
        let value = self.expr(operand, self.number_hint(hint));
        let (op, number) = match op {
            Prefix::Negate => (UnaryOp::Negate, value.ty.number()),
            _ => (UnaryOp::Complement, value.ty.integer()),
        };
        match number {
            Some(number) => Expr::new(Op::Unary(op), [value], Ty::of(number), at),
            None => self.bad_operand(&value, at),
        }
    }

    fn bad_operand(&mut self, value: &Expr, operator: Span) -> Expr {
        let operator = self.cx.loader.sources.text(operator).to_owned();
        self.reject(codes::BAD_OPERAND, value, |ty| {
            format!("`{operator}` does not apply to `{ty}`")
        })
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Expr, right: Expr, at: Span) -> Expr {
        if left.ty == Ty::ERROR || right.ty == Ty::ERROR {
            return Expr::error(at);
        } else if op == BinaryOp::Add && (left.ty == Ty::STR || right.ty == Ty::STR) {
            return self.join_strings(left, right, at);
        }
        let is_open = self.is_checked_late(left.ty);
        let applies = |ty: Ty| match is_bitwise(op) {
            true => ty.integer().is_some() || (ty == Ty::BOOL && !is_shift(op)),
            false => ty.number().is_some() || is_open,
        };
        if let Some(operand) = [&left, &right].into_iter().find(|operand| !applies(operand.ty)) {
            return self.bad_operand(operand, at);
        }
        let operands = if is_shift(op) { Some([left, right]) } else { self.alike(left, right, at) };
        let Some(operands) = operands else { return Expr::error(at) };
        let ty = operands[0].ty;
        Expr::new(Op::Binary(op), operands, ty, at)
    }

    fn is_checked_late(&self, ty: Ty) -> bool {
        self.rules.checks_operators_late && matches!(self.cx.types.head(ty), Head::Generic(..))
    }

    fn join_strings(&mut self, left: Expr, right: Expr, at: Span) -> Expr {
        let joins = |ty: Ty| {
            let is_declared = matches!(self.cx.types.head(ty), Head::Named(_) | Head::Generic(..));
            ty.is_primitive() || (is_declared && self.rules.prints_anything)
        };
        if let Some(operand) = [&left, &right].into_iter().find(|operand| !joins(operand.ty)) {
            return self.bad_operand(operand, at);
        }
        let mut pieces = if let Op::Concat = left.op { left.args } else { vec![as_text(left)] };
        pieces.push(as_text(right));
        Expr::new(Op::Concat, pieces, Ty::STR, at)
    }

    /// Converts the operands of `operator` to one type.
    pub(super) fn alike(&mut self, left: Expr, right: Expr, operator: Span) -> Option<[Expr; 2]> {
        let operands = [left, right];
        if operands[0].ty == operands[1].ty {
            return Some(operands);
        }
        let Some(ty) = self.meeting_type(&operands, Ty::UNKNOWN) else {
            let [left, right] = &operands;
            let (a, b) = (self.cx.show(left.ty), self.cx.show(right.ty));
            let text = self.cx.loader.sources.text(operator);
            let message = format!("`{text}` needs operands of one type, and has `{a}` and `{b}`");
            self.cx.error(codes::MISMATCH, operator, message);
            if left.ty.number().and(right.ty.number()).is_some() {
                self.cx.help("convert one of them with `as`");
            }
            self.help_to_unwrap(left, Some(right.ty));
            self.help_to_unwrap(right, Some(left.ty));
            return None;
        };
        (ty != Ty::ERROR).then(|| operands.map(|operand| self.convert(operand, ty)))
    }

    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        left: Expr,
        right: Expr,
        at: Span,
    ) -> Expr {
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        if !is_equality
            && self.rules.casts_freely
            && left.ty == right.ty
            && self.cx.is_plain_enum(left.ty)
        {
            let (left, right) = (self.enum_value(left), self.enum_value(right));
            return self.compare(comparison, left, right, at);
        }
        let is_ordered = matches!(self.cx.types.head(left.ty), Head::Generic(..))
            && match self.rules.checks_operators_late {
                true => !is_equality,
                false => self.cx.has(left.ty, Property::Order),
            };
        let is_unordered =
            |operand: &&Expr| operand.ty.number().is_none() && operand.ty != Ty::STR && !is_ordered;
        if let Some(operand) =
            [&left, &right].into_iter().find(is_unordered).filter(|_| !is_equality)
        {
            return self.bad_operand(operand, at);
        }
        let right = if is_equality { self.as_bits(right, left.ty) } else { right };
        let left = if is_equality { self.as_bits(left, right.ty) } else { left };
        let Some(operands) = self.alike(left, right, at) else { return Expr::error(at) };
        if operands[0].ty.is_primitive() || is_ordered {
            return Expr::new(Op::Compare(comparison), operands, Ty::BOOL, at);
        }
        let equal = Expr::new(Op::Structural(Structural::Equal), operands, Ty::BOOL, at);
        if comparison == Comparison::Equal { equal } else { equal.negated() }
    }

    /// `value` as a type that can hold `null`, whatever is known of it.
    pub(super) fn as_nullable(&mut self, value: Expr) -> Expr {
        let value = into_declared(value);
        let ty = self.cx.types.make(Head::Nullable, &[value.ty]);
        self.convert(value, ty)
    }

    pub(super) fn coalesce(&mut self, left: &'a ast::Expr, right: &'a ast::Expr, hint: Ty) -> Expr {
        let (value, mut statements) = (self.expr(left, hint), Vec::new());
        if value.ty == Ty::NULL {
            return Expr::block(vec![value], self.expr(right, hint));
        }
        let value = self.as_nullable(value);
        let inner = self.cx.types.without_null(value.ty);
        let value = self.hold(value, left.span, &mut statements);
        let present = self.flow.clone();
        let fallback = self.expr(right, if self.cx.types.is_known(hint) { hint } else { inner });
        self.flow.join(present);
        let (branches, ty) = self.meet(vec![value.clone().then(Op::Unwrap, inner), fallback], hint);
        let mut operands = vec![value.then(Op::IsNull, Ty::BOOL).negated()];
        operands.extend(branches);
        Expr::block(statements, Expr::new(Op::If, operands, ty, left.at))
    }
}
