//! The conversions that need no `as`.

use super::Typer;
use super::locals::{declared, into_declared};
use crate::check::codes;
use crate::check::typed::{Expr, Op};
use crate::check::types::{Head, Labels, Ty, range_of};
use crate::number::{BinaryOp, Comparison, Number, UnaryOp};
use crate::syntax::ast;

/// The operands that have the type of a number expression, if it is one that literals can make.
fn same_typed(expr: &Expr) -> Option<std::ops::Range<usize>> {
    match expr.op {
        Op::Int(_) | Op::Float(_) => Some(0..0),
        Op::Binary(op) if is_shift(op) => Some(0..1),
        Op::Binary(_) => Some(0..2),
        Op::Unary(UnaryOp::Negate | UnaryOp::Complement) => Some(0..1),
        Op::If => Some(1..3),
        _ => None,
    }
}

pub fn is_shift(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight | BinaryOp::ShiftRightLogical)
}

pub fn is_bitwise(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) || is_shift(op)
}

/// Whether `expr` is made of number literals alone, so that its place picks its type.
pub fn is_flexible(expr: &Expr) -> bool {
    same_typed(expr).is_some_and(|operands| expr.args[operands].iter().rev().all(is_flexible))
}

/// Whether a flexible expression can be a `number`.
fn can_be(expr: &Expr, number: Number) -> bool {
    let is_possible = match expr.op {
        Op::Int(value) if !number.is_float() => {
            let (least, greatest) = range_of(number);
            (least..=greatest).contains(&value)
        }
        Op::Float(_) => number.is_float(),
        Op::Binary(op) => !(is_bitwise(op) && number.is_float()),
        Op::Unary(UnaryOp::Complement) => !number.is_float(),
        _ => true,
    };
    is_possible
        && expr.args[same_typed(expr).unwrap_or_default()].iter().all(|it| can_be(it, number))
}

fn retype(expr: &mut Expr, ty: Ty) {
    expr.ty = ty;
    let operands = same_typed(expr).unwrap_or_default();
    expr.args[operands].iter_mut().for_each(|operand| retype(operand, ty));
}

impl<'a> Typer<'_, 'a> {
    /// Types `expr` for a place that needs a `ty`.
    pub fn expect(&mut self, expr: &'a ast::Expr, ty: Ty) -> Expr {
        let value = self.expr(expr, ty);
        self.coerce(value, ty)
    }

    pub(super) fn coerce(&mut self, value: Expr, ty: Ty) -> Expr {
        if self.fits(&value, ty) {
            return self.convert(value, ty);
        }
        let target = self.cx.types.without_null(ty);
        if let Head::FixedArray(length) = self.cx.types.head(target)
            && self.cx.types.without_length(target) == value.ty
        {
            let array = self.with_checked_length(value, length, target);
            return self.convert(array, ty);
        }
        let (wanted, found) = (self.cx.show(ty), self.cx.show(value.ty));
        if let (Op::Int(literal), Some(_)) = (&value.op, target.integer()) {
            return self.fail(
                codes::OUT_OF_RANGE,
                value.span,
                format!("{literal} does not fit `{wanted}`"),
            );
        }
        let inner = self.cx.types.without_null(value.ty);
        let is_null = value.ty == Ty::NULL || self.converts(inner, ty);
        let code = if is_null { codes::MAY_BE_NULL } else { codes::MISMATCH };
        self.cx.error(code, value.span, format!("expected `{wanted}`, found `{found}`"));
        if value.ty == Ty::NULL {
            self.cx.help(format!("only `{wanted} | null` holds `null`"));
        } else if value.ty.number().and(target.number()).is_some() {
            self.cx.help(format!("convert it with `as {}`", self.cx.show(target)));
        }
        self.help_to_unwrap(&value, Some(ty));
        Expr::error(value.span)
    }

    /// A `T[]` as the `T[N]` that `ty` is.
    fn with_checked_length(&mut self, array: Expr, length: u32, ty: Ty) -> Expr {
        let (mut statements, at) = (Vec::new(), array.at);
        let array = self.builder.keep(array, &mut statements);
        let length = Expr::word(length.into(), Ty::I32, at);
        let agrees = array.clone().then(Op::Length, Ty::I32).compare(Comparison::Equal, length);
        let failure = format!("the array's length is not that of `{}`", self.cx.show(ty));
        let checked = agrees.choose(array.then(Op::Upcast, ty), Expr::panic(&failure, ty, at));
        Expr::block(statements, checked)
    }

    /// Like `converts`, but a literal may fit where its usual type does not.
    pub(super) fn fits(&mut self, value: &Expr, ty: Ty) -> bool {
        let target = self.cx.types.without_null(ty);
        match target.number() {
            _ if value.ty == ty => true,
            Some(number) if is_flexible(value) => can_be(value, number),
            _ if matches!(value.op, Op::Record) && self.tuples_agree(value.ty, target) => {
                let parts = self.cx.types.args(target);
                value.args.iter().zip(parts.iter()).all(|(part, &ty)| self.fits(part, ty))
            }
            _ => self.converts(value.ty, ty),
        }
    }

    /// Whether both are tuples of one length, whose labels do not differ.
    fn tuples_agree(&self, from: Ty, to: Ty) -> bool {
        let types = &self.cx.types;
        let (Head::Tuple(a), Head::Tuple(b)) = (types.head(from), types.head(to)) else {
            return false;
        };
        (a == b || a == Labels::NONE || b == Labels::NONE)
            && types.args(from).len() == types.args(to).len()
    }

    pub(super) fn converts(&mut self, from: Ty, to: Ty) -> bool {
        let types = &self.cx.types;
        if from == to || from == Ty::NEVER || types.has_error(from) || types.has_error(to) {
            return true;
        }
        match (types.head(from), types.head(to)) {
            (Head::Number(from), Head::Number(to)) => (self.rules.widens)(from, to),
            (Head::Number(from), Head::AnyInt) => !from.is_float(),
            (Head::Null, Head::Nullable) => true,
            (_, Head::Nullable) => self.converts(types.without_null(from), types.without_null(to)),
            (Head::FixedArray(_), Head::Array) | (Head::SendFunction, Head::Function) => {
                types.args(from) == types.args(to)
            }
            _ if self.tuples_agree(from, to) => {
                let (from, to) = (types.args(from), types.args(to));
                from.iter().zip(to.iter()).all(|(&from, &to)| self.converts(from, to))
            }
            _ => self.cx.is_subtype(from, to),
        }
    }

    /// Converts a value that `fits`.
    pub(super) fn convert(&mut self, mut value: Expr, ty: Ty) -> Expr {
        match self.cx.types.head(ty) {
            _ if value.ty == ty => value,
            _ if value.ty == Ty::NEVER => value.diverging_as(ty),
            _ if self.cx.types.has_error(value.ty) => value,
            _ if declared(&value).ty == ty => into_declared(value),
            Head::AnyInt if is_flexible(&value) && can_be(&value, Number::I64) => {
                self.convert(value, Ty::I64)
            }
            Head::AnyInt => value.convert(Ty::I64),
            Head::Number(_) if is_flexible(&value) => {
                retype(&mut value, ty);
                value
            }
            Head::Number(_) => value.convert(ty),
            Head::Nullable => self.convert_to_nullable(value, ty),
            Head::Tuple(_) if self.cx.types.args(value.ty) != self.cx.types.args(ty) => {
                self.convert_parts(value, ty)
            }
            _ => {
                self.refuse_erasure(&value, ty);
                value.then(Op::Upcast, ty)
            }
        }
    }

    fn convert_to_nullable(&mut self, value: Expr, ty: Ty) -> Expr {
        let (null, inner) = (Expr::new(Op::Null, [], ty, value.at), self.cx.types.without_null(ty));
        match self.cx.types.head(value.ty) {
            Head::Null if matches!(value.op, Op::Null) => null,
            Head::Null => Expr::block(vec![value], null),
            Head::Nullable => {
                let (mut statements, held) = (Vec::new(), self.cx.types.without_null(value.ty));
                let value = self.builder.keep(value, &mut statements);
                let present = self.convert(value.clone().then(Op::Unwrap, held), inner);
                let is_null = value.then(Op::IsNull, Ty::BOOL);
                Expr::block(statements, is_null.choose(null, present.then(Op::Wrap, ty)))
            }
            _ => self.convert(value, inner).then(Op::Wrap, ty),
        }
    }

    fn convert_parts(&mut self, value: Expr, ty: Ty) -> Expr {
        let (mut statements, at) = (Vec::new(), value.at);
        let parts = if let Op::Record = value.op {
            value.args
        } else {
            let types = self.cx.types.args(value.ty);
            let whole = self.builder.keep(value, &mut statements);
            types
                .iter()
                .enumerate()
                .map(|(index, &ty)| whole.clone().then(Op::Part(index), ty))
                .collect()
        };
        let types = self.cx.types.args(ty);
        let parts = parts.into_iter().zip(types.iter()).map(|(part, &ty)| self.convert(part, ty));
        Expr::block(statements, Expr::new(Op::Record, parts.collect::<Vec<_>>(), ty, at))
    }

    /// The narrowest type that both convert to.
    pub(super) fn common_type(&mut self, a: Ty, b: Ty) -> Option<Ty> {
        if self.converts(b, a) {
            return Some(a);
        } else if self.converts(a, b) {
            return Some(b);
        }
        let solid = |ty| if ty == Ty::NULL { Ty::NEVER } else { self.cx.types.without_null(ty) };
        if (solid(a), solid(b)) != (a, b) {
            let inner = self.common_type(solid(a), solid(b))?;
            return Some(self.cx.types.make(Head::Nullable, &[inner]));
        }
        let mut wider = self.cx.ancestors(a).to_vec();
        wider.push(self.cx.types.without_length(a));
        wider.into_iter().find(|&wider| self.converts(b, wider))
    }

    /// The one type for values that meet, as the branches of a condition do.
    pub(super) fn meeting_type(&mut self, values: &[Expr], hint: Ty) -> Option<Ty> {
        let (mut rigid, mut literal_types) = (Some(Ty::NEVER), Vec::new());
        for value in values {
            if self.cx.types.has_error(value.ty) {
                return Some(Ty::ERROR);
            } else if !is_flexible(value) {
                rigid = rigid.and_then(|rigid| self.common_type(rigid, value.ty));
            } else if !literal_types.contains(&value.ty) {
                literal_types.push(value.ty);
            }
        }
        let mut candidates = Vec::from_iter(rigid);
        if self.cx.types.is_known(hint) && hint != Ty::ANY_INT {
            candidates.insert(0, hint);
        }
        candidates.extend(literal_types.into_iter().filter_map(|ty| self.common_type(rigid?, ty)));
        candidates.into_iter().find(|&ty| values.iter().all(|value| self.fits(value, ty)))
    }

    /// Converts values that meet to one type, and gives it.
    pub(super) fn meet(&mut self, values: Vec<Expr>, hint: Ty) -> (Vec<Expr>, Ty) {
        // Without one, the errors are told against the hint, or else the first value.
        let ty = self.meeting_type(&values, hint).unwrap_or_else(|| {
            let first = values.iter().map(|value| value.ty).find(|&ty| ty != Ty::NEVER);
            if self.cx.types.is_known(hint) && hint != Ty::ANY_INT {
                hint
            } else {
                first.unwrap_or(hint)
            }
        });
        (values.into_iter().map(|value| self.coerce(value, ty)).collect(), ty)
    }
}
