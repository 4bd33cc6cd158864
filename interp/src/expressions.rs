//! Makes the node for each expression.

use hotframe_lang::number::{BinaryOp, Comparison, Number};
use hotframe_lang::tree::Expr;
use hotframe_runtime::heap::Object;

use crate::Interpreted;
use crate::activation::Scope;
use crate::memory::{self, object, reference};
use crate::node::{Step, with_constant};
use crate::operands::{Argument, Class, Int, Length, Operand, Read, Sum, with_kind};
use crate::uses::{Branch, Give, Use};

/// A closure for each pair of the kinds listed.
macro_rules! binary {
    ($pair:expr, $lefts:tt, $rights:tt, $to:expr, $apply:expr) => {{
        let [left, right] = $pair;
        with_kind!(left in $lefts => with_kind!(right in $rights => {
            $to.of(move |scope: Scope| $apply(left.read(scope), right.read(scope)))
        }))
    }};
}

impl Interpreted {
    pub fn operand(&self, expr: &Expr) -> Operand {
        self.leaf(expr).unwrap_or_else(|| Operand::Node(self.expression(expr, Give)))
    }

    pub fn arguments(&self, exprs: &[Expr]) -> Box<[Argument]> {
        exprs.iter().map(|expr| self.operand(expr).into_argument()).collect()
    }

    pub fn leaf(&self, expr: &Expr) -> Option<Operand> {
        Some(match *self.stand_ins.resolve(expr) {
            Expr::Const(_, word) => Operand::Const(word),
            Expr::Literal(id) => Operand::Const(self.image.literals[id.as_u32() as usize]),
            Expr::Local(local) => Operand::Local(local),
            Expr::Binary(op, ty, ref pair) => Operand::Sum(self.sum(op, ty, pair)?),
            Expr::Load(Number::I32, ref address) => Operand::Int(Int(self.field(address)?)),
            Expr::Load(ty, ref address) if ty.bits() == 64 => match address.index {
                None => Operand::Field(self.field(address)?),
                Some(_) => Operand::Element(self.element(address)?),
            },
            Expr::ArrayLength(ref array) => Operand::Length(Length(self.stand_ins.local(array)?)),
            Expr::ClassOf(ref instance) => Operand::Class(Class(self.stand_ins.local(instance)?)),
            _ => return None,
        })
    }

    fn sum(&self, op: BinaryOp, ty: Number, pair: &[Expr; 2]) -> Option<Sum> {
        let Expr::Const(_, word) = pair[1] else { return None };
        let addend = match op {
            BinaryOp::Add if ty.is_signed() => word,
            BinaryOp::Subtract if ty.is_signed() => word.wrapping_neg(),
            _ => return None,
        };
        let (local, spare) = (self.stand_ins.local(&pair[0])?, 64 - ty.bits() as u8);
        Some(Sum { local, addend: (addend as i64).try_into().ok()?, spare })
    }

    pub fn expression<U: Use>(&self, expr: &Expr, to: U) -> U::Made {
        let of = |expr| self.operand(expr);
        match *self.stand_ins.resolve(expr) {
            Expr::Const(..) | Expr::Literal(_) | Expr::Local(_) | Expr::Reinterpret { .. } => {
                let leaf = of(expr);
                with_kind!(leaf in [Local, Const] => to.of(move |scope| leaf.read(scope)))
            }
            Expr::Convert { from, to: wanted, ref value } => {
                conversion(from, wanted, of(value), to)
            }
            Expr::Unary(op, ty, ref value) => unary(of(value), to, move |word| op.apply(ty, word)),
            Expr::Binary(op, ty, ref pair) => arithmetic(op, ty, pair.each_ref().map(of), to),
            Expr::Compare(op, ty, ref pair) => any_comparison(op, ty, pair.each_ref().map(of), to),
            Expr::Load(ty, ref address) => memory::load(ty, self.place(address), to),
            Expr::ArrayLength(ref any) | Expr::StringLength(ref any) => {
                unary(of(any), to, |word| reference(word).map_or(0, |any| any.length() as u64))
            }
            Expr::IsAscii(ref any) => {
                unary(of(any), to, |word| reference(word).is_none_or(Object::is_ascii).into())
            }
            Expr::ClassOf(ref any) => unary(of(any), to, |word| object(word).shape().class.into()),
            Expr::HasOneReference(ref any) => {
                unary(of(any), to, |word| object(word).has_one_reference().into())
            }
            Expr::IsShared(ref any) => unary(of(any), to, |word| object(word).is_shared().into()),
            Expr::Settled(_, ref handle, slot) => memory::settled(of(handle), slot as usize, to),
            Expr::Statics => to.of(|scope| scope.cx().statics()),
            Expr::HasRegistered => to.of(|scope| scope.cx().has_registered().into()),
            Expr::StackIsLow => to.of(|scope| scope.cx().stack_is_low().into()),
        }
    }

    pub fn branch(&self, test: &Expr, to: Branch) -> Step {
        let of = |expr| self.operand(expr);
        match *self.stand_ins.resolve(test) {
            Expr::Compare(op, ty, ref pair) => match (op, &**pair) {
                (Comparison::Equal, [value, Expr::Const(_, 0)]) if !ty.is_float() => {
                    self.branch(value, to.negated())
                }
                (Comparison::NotEqual, [value, Expr::Const(_, 0)]) if !ty.is_float() => {
                    self.branch(value, to)
                }
                (_, pair) => comparison(op, ty, pair.each_ref().map(of), to),
            },
            Expr::Binary(BinaryOp::And, _, ref pair) => {
                binary!(pair.each_ref().map(of), [Local, Sum], [Const], to, |it, mask| it & mask)
            }
            Expr::Load(ty, ref address) => memory::load(ty, self.place(address), to),
            // Widening keeps zero apart from all else.
            Expr::Convert { from, to: wide, ref value }
                if !from.is_float() && from.bits() <= wide.bits() =>
            {
                self.branch(value, to)
            }
            _ => unary(of(test), to, |word| word),
        }
    }
}

fn unary<U: Use>(value: Operand, to: U, apply: impl Fn(u64) -> u64 + Sync + 'static) -> U::Made {
    with_kind!(value in [Local] => to.of(move |scope| apply(value.read(scope))))
}

/// One closure for every kind of operand, where more would seldom pay.
fn any_binary<U: Use>(
    pair: [Operand; 2],
    to: U,
    apply: impl Fn(u64, u64) -> u64 + Sync + 'static,
) -> U::Made {
    let [left, right] = pair.map(Operand::into_argument);
    to.of(move |scope| apply(left.read(scope), right.read(scope)))
}

fn conversion<U: Use>(from: Number, wanted: Number, value: Operand, to: U) -> U::Made {
    let general = || unary(value, to, move |word| from.convert(word, wanted));
    if from.is_float() {
        return general();
    }
    with_constant!(wanted, TY: Number in [I8, U8, I32, U32] => {
        unary(value, to, |word| TY.wrap(word))
    }, else general())
}

fn arithmetic<U: Use>(op: BinaryOp, ty: Number, pair: [Operand; 2], to: U) -> U::Made {
    let general = || any_binary(pair, to, move |left, right| op.apply(ty, left, right));
    macro_rules! specialised {
        ($types:tt, $ops:tt, $lefts:tt, $rights:tt) => {
            with_constant!(ty, TY: Number in $types => with_constant!(op, OP: BinaryOp in $ops => {
                binary!(pair, $lefts, $rights, to, |left, right| OP.apply(TY, left, right))
            }, else general()), else general())
        };
    }
    use BinaryOp::*;
    match (op, ty) {
        (_, Number::F64) => specialised!(
            [F64],
            [Add, Subtract, Multiply, Divide],
            [Local, Field, Element],
            [Local, Const, Field, Element]
        ),
        (Add | Subtract | Multiply, Number::I32) => {
            specialised!([I32], [Add, Subtract, Multiply], [Local, Int], [Local, Const, Int])
        }
        (Add | Subtract | Multiply, _) => {
            specialised!([I64], [Add, Subtract, Multiply], [Local, Field], [Local, Const, Field])
        }
        _ => specialised!(
            [I32, I64],
            [Divide, Remainder, And, Or, Xor, ShiftLeft, ShiftRight],
            [Local],
            [Local, Const]
        ),
    }
}

fn any_comparison<U: Use>(op: Comparison, ty: Number, pair: [Operand; 2], to: U) -> U::Made {
    let widest = if ty.is_signed() { Number::I64 } else { ty };
    with_constant!(widest, TY: Number in [I64, F64] => {
        with_constant!(op, OP: Comparison in [Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual] => {
            any_binary(pair, to, |left, right| OP.apply(TY, left, right).into())
        })
    }, else any_binary(pair, to, move |left, right| op.apply(ty, left, right).into()))
}

fn comparison(op: Comparison, ty: Number, pair: [Operand; 2], to: Branch) -> Step {
    use Comparison::*;
    macro_rules! specialised {
        ($ty:ident, $op:expr, $to:expr) => {
            binary!(pair, [Local, Const], [Local, Const, Field, Int, Length], $to, |left, right| {
                u64::from($op.apply(Number::$ty, left, right))
            })
        };
    }
    // Integers' words compare as the widest type of their kind does.
    match (op, ty.is_signed()) {
        _ if ty.is_float() => any_comparison(op, ty, pair, to),
        (Equal, _) => specialised!(U64, Equal, to),
        (Less, true) => specialised!(I64, Less, to),
        (Less, false) => specialised!(U64, Less, to),
        (Greater, true) => specialised!(I64, Greater, to),
        (Greater, false) => specialised!(U64, Greater, to),
        (NotEqual, _) => comparison(Equal, ty, pair, to.negated()),
        (GreaterOrEqual, _) => comparison(Less, ty, pair, to.negated()),
        (LessOrEqual, _) => comparison(Greater, ty, pair, to.negated()),
    }
}
