//! Makes expressions, working out at once those whose operands are constants.

use crate::number::{BinaryOp, Comparison, Number, UnaryOp};
use crate::tree::{BOOL, Expr, REFERENCE};

pub const NULL: Expr = Expr::Const(REFERENCE, 0);

pub fn boolean(value: bool) -> Expr {
    Expr::Const(BOOL, value.into())
}

pub fn int(value: u64) -> Expr {
    Expr::Const(Number::I64, value)
}

pub fn unary(op: UnaryOp, ty: Number, operand: Expr) -> Expr {
    match operand {
        Expr::Const(_, word) => Expr::Const(ty, op.apply(ty, word)),
        _ => Expr::Unary(op, ty, operand.into()),
    }
}

pub fn binary(op: BinaryOp, ty: Number, left: Expr, right: Expr) -> Expr {
    match (&left, &right) {
        (&Expr::Const(_, left), &Expr::Const(_, right)) if right != 0 => {
            Expr::Const(ty, op.apply(ty, left, right))
        }
        _ => Expr::Binary(op, ty, [left, right].into()),
    }
}

pub fn compare(op: Comparison, ty: Number, left: Expr, right: Expr) -> Expr {
    match (&left, &right) {
        (&Expr::Const(_, left), &Expr::Const(_, right)) => boolean(op.apply(ty, left, right)),
        // A tag need not be widened just to be compared with a constant.
        (Expr::Convert { from, value, .. }, &Expr::Const(_, word))
            if ty.is_signed()
                && !from.is_float()
                && from.bits() < ty.bits()
                && from.wrap(word) == word =>
        {
            Expr::Compare(op, *from, [(**value).clone(), Expr::Const(*from, word)].into())
        }
        // Whether a power of two divides a number does not depend on its sign.
        (Expr::Binary(BinaryOp::Remainder, _, pair), Expr::Const(_, 0))
            if matches!(op, Comparison::Equal | Comparison::NotEqual)
                && let Expr::Const(_, divisor) = pair[1]
                && divisor.is_power_of_two() =>
        {
            let low_bits = binary(BinaryOp::And, ty, pair[0].clone(), Expr::Const(ty, divisor - 1));
            Expr::Compare(op, ty, [low_bits, right].into())
        }
        _ => Expr::Compare(op, ty, [left, right].into()),
    }
}

pub fn not(operand: Expr) -> Expr {
    compare(Comparison::Equal, BOOL, operand, boolean(false))
}

pub fn is_not_null(reference: Expr) -> Expr {
    compare(Comparison::NotEqual, REFERENCE, reference, NULL)
}

pub fn convert(from: Number, to: Number, value: Expr) -> Expr {
    match value {
        _ if from == to => value,
        Expr::Const(_, word) => Expr::Const(to, from.convert(word, to)),
        // A length fits an `i32`, so widening it again gives what it was.
        Expr::Convert { from: Number::I64, to: Number::I32, value: length }
            if to == Number::I64
                && matches!(*length, Expr::ArrayLength(_) | Expr::StringLength(_)) =>
        {
            *length
        }
        _ => Expr::Convert { from, to, value: value.into() },
    }
}

pub fn reinterpret(from: Number, to: Number, value: Expr) -> Expr {
    if from == to { value } else { Expr::Reinterpret { from, to, value: value.into() } }
}
