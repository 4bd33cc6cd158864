//! Values that are known before the program runs: constants, array lengths and enum values.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::symbols::*;
use super::typed::{Expr, Op};
use super::types::{Ty, range_of, value_of};
use super::{Checker, codes};
use crate::number::{BinaryOp, Number, UnaryOp};

/// The word of a literal, or of integer arithmetic on literals and constants.
pub fn fold(expr: &Expr) -> Option<u64> {
    let float = |value: f64| match expr.ty.number() {
        Some(Number::F32) => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    };
    let operand = |index: usize| {
        let operand = &expr.args[index];
        Some(value_of(operand.ty.integer()?, fold(operand)?))
    };
    let value = match expr.op {
        Op::Const(word) => return Some(word),
        Op::Float(value) => return Some(float(value)),
        Op::Int(value) if expr.ty.integer().is_none() => return Some(float(value as f64)),
        Op::Int(value) => value,
        Op::Convert => operand(0)?,
        Op::Unary(UnaryOp::Negate) => -operand(0)?,
        Op::Unary(UnaryOp::Complement) => !operand(0)?,
        Op::Binary(op) => fold_binary(op, operand(0)?, operand(1)?, expr.ty.integer()?.bits())?,
        _ => return None,
    };
    Some(expr.ty.integer()?.wrap(value as u64))
}

fn fold_binary(op: BinaryOp, left: i128, right: i128, bits: u32) -> Option<i128> {
    let count = right as u32 % bits;
    Some(match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left.wrapping_mul(right),
        BinaryOp::Divide => left.checked_div(right)?,
        BinaryOp::Remainder => left.checked_rem(right)?,
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
        BinaryOp::ShiftLeft => left << count,
        BinaryOp::ShiftRight => left >> count,
        BinaryOp::ShiftRightLogical => (left & ((1 << bits) - 1)) >> count,
    })
}

/// An operator without operands that gives the same value as `expr`, if there is one.
pub fn as_leaf(expr: &Expr) -> Option<Op> {
    match expr.op {
        Op::Str(_) | Op::Null | Op::Zero => Some(expr.op.clone()),
        Op::Case(_) if expr.args.is_empty() => Some(expr.op.clone()),
        _ => fold(expr).map(Op::Const),
    }
}

impl Checker<'_> {
    pub(super) fn global_type(&mut self, id: GlobalId) -> Ty {
        let Global { decl, is_const, .. } = self.globals[id];
        let ty = match (&self.globals[id].ty, &decl.ty) {
            (Lazy::Done(ty), _) => return *ty,
            (Lazy::Working, _) => {
                let message = format!("the value of `{}` depends on itself", decl.name.text);
                self.error(codes::CYCLE, decl.name.span, message);
                return Ty::ERROR;
            }
            (Lazy::Unasked, written) => {
                self.globals[id].ty = Lazy::Working;
                self.on_demand(decl.name.span, |this| match written {
                    Some(ty) if !is_const => {
                        this.typer(&this.globals[id].site.clone()).resolve_type(ty)
                    }
                    _ => this.typed_body(Code::Global(id)).value.ty,
                })
            }
        };
        self.globals[id].ty = Lazy::Done(ty.unwrap_or(Ty::ERROR));
        ty.unwrap_or(Ty::ERROR)
    }

    /// A read of a global: its value, if it is a constant whose value is known.
    pub(super) fn read_global(&mut self, id: GlobalId, at: crate::source::Span) -> Expr {
        let ty = self.global_type(id);
        let is_known = self.globals[id].is_const && ty != Ty::ERROR;
        let leaf = is_known.then(|| as_leaf(&self.typed_body(Code::Global(id)).value)).flatten();
        Expr::new(leaf.unwrap_or(Op::Global(id)), [], ty, at)
    }

    pub(super) fn enum_values(&mut self, def: TypeDefId) -> Option<Rc<EnumValues>> {
        let name = &self.type_defs[def].decl.name;
        match &self.type_defs[def].values {
            Lazy::Done(values) => return Some(values.clone()),
            Lazy::Working => {
                let message = format!("the values of `{}` depend on themselves", name.text);
                self.error(codes::CYCLE, name.span, message);
                return None;
            }
            Lazy::Unasked => self.type_defs[def].values = Lazy::Working,
        }
        let values = Rc::new(self.on_demand(name.span, |this| this.number_variants(def))?);
        self.type_defs[def].values = Lazy::Done(values.clone());
        Some(values)
    }

    /// A variant without a value has the one after its predecessor's.
    fn number_variants(&mut self, def: TypeDefId) -> EnumValues {
        let (decl, site) = (self.type_defs[def].decl, self.type_defs[def].site.clone());
        let mut typer = self.typer(&site);
        let backing = decl.extends.iter().find_map(|ty| typer.resolve_type(ty).integer());
        let backing = backing.unwrap_or(Number::I32);
        let (ty, mut next, mut words) = (Ty::of(backing), 0, Vec::new());
        let mut owners = FxHashMap::default();
        for variant in &decl.members.variants {
            let name = &variant.name;
            let written = variant.value.as_ref().and_then(|it| self.typer(&site).constant(it, ty));
            let value = written.unwrap_or(next);
            if value > range_of(backing).1 {
                let message = format!("`{}` would be {value}, past `{}`", name.text, self.show(ty));
                self.error(codes::OUT_OF_RANGE, name.span, message);
            } else if let Some(first) = owners.insert(value, name) {
                let message = format!("`{}` and `{}` are both {value}", first.text, name.text);
                self.error(codes::DUPLICATE, name.span, message);
            }
            words.push(value as u64);
            next = value + 1;
        }
        EnumValues { ty, words }
    }
}
