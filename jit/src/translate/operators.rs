//! The operators of [`hotframe_lang::number`], with no operand that can trap.

use cranelift_codegen::ir::condcodes::{CondCode, FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I32};
use cranelift_codegen::ir::{InstBuilder, Value};
use hotframe_lang::number::{BinaryOp, Comparison, Number, UnaryOp};
use hotframe_lang::tree::Expr;

use super::Translator;
use crate::convention::type_of;

impl Translator<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, ty: Number, value: Value) -> Value {
        let ins = self.builder.ins();
        match op {
            UnaryOp::Negate if ty.is_float() => ins.fneg(value),
            UnaryOp::Negate => ins.ineg(value),
            UnaryOp::Complement => ins.bnot(value),
            UnaryOp::Sqrt => ins.sqrt(value),
            UnaryOp::Abs => ins.fabs(value),
            UnaryOp::Floor => ins.floor(value),
            UnaryOp::Ceil => ins.ceil(value),
            UnaryOp::CountOnes => ins.popcnt(value),
            UnaryOp::LeadingZeros => ins.clz(value),
            UnaryOp::TrailingZeros => ins.ctz(value),
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, ty: Number, left: Value, right: Value) -> Value {
        let ins = self.builder.ins();
        match op {
            BinaryOp::Add if ty.is_float() => ins.fadd(left, right),
            BinaryOp::Subtract if ty.is_float() => ins.fsub(left, right),
            BinaryOp::Multiply if ty.is_float() => ins.fmul(left, right),
            BinaryOp::Divide if ty.is_float() => ins.fdiv(left, right),
            BinaryOp::Add => ins.iadd(left, right),
            BinaryOp::Subtract => ins.isub(left, right),
            BinaryOp::Multiply => ins.imul(left, right),
            BinaryOp::Divide | BinaryOp::Remainder => self.divide(op, ty, left, right),
            BinaryOp::And => ins.band(left, right),
            BinaryOp::Or => ins.bor(left, right),
            BinaryOp::Xor => ins.bxor(left, right),
            BinaryOp::ShiftLeft => ins.ishl(left, right),
            BinaryOp::ShiftRight if ty.is_signed() => ins.sshr(left, right),
            BinaryOp::ShiftRight | BinaryOp::ShiftRightLogical => ins.ushr(left, right),
        }
    }

    fn divide(&mut self, op: BinaryOp, ty: Number, left: Value, right: Value) -> Value {
        // Only at 32 and 64 bits does Cranelift turn a constant divisor into a multiplication.
        if ty.bits() < 32 {
            let wide = if ty.is_signed() { Number::I32 } else { Number::U32 };
            let [left, right] = [left, right].map(|value| self.reinterpret(value, ty, wide));
            let result = self.divide(op, wide, left, right);
            return self.reinterpret(result, wide, ty);
        }
        match (op, ty.is_signed()) {
            (BinaryOp::Remainder, false) => self.builder.ins().urem(left, right),
            // Cranelift itself defines `MIN % -1` as zero.
            (BinaryOp::Remainder, true) => self.builder.ins().srem(left, right),
            (_, false) => self.builder.ins().udiv(left, right),
            // `MIN / -1` would trap, so -1 negates instead. For a constant this folds away.
            (_, true) => {
                let negates = self.builder.ins().icmp_imm_s(IntCC::Equal, right, -1);
                let (one, negated) = (self.constant(ty, 1), self.builder.ins().ineg(left));
                let dividend = self.builder.ins().select(negates, negated, left);
                let divisor = self.builder.ins().select(negates, one, right);
                self.builder.ins().sdiv(dividend, divisor)
            }
        }
    }

    /// Whether the comparison comes out as `wanted`.
    pub(super) fn compare(
        &mut self,
        test: Comparison,
        wanted: bool,
        ty: Number,
        operands: &[Expr; 2],
    ) -> Value {
        let [left, right] = operands.each_ref().map(|operand| self.operand(operand, ty));
        let (float, signed) = match test {
            Comparison::Equal => (FloatCC::Equal, IntCC::Equal),
            Comparison::NotEqual => (FloatCC::NotEqual, IntCC::NotEqual),
            Comparison::Less => (FloatCC::LessThan, IntCC::SignedLessThan),
            Comparison::LessOrEqual => (FloatCC::LessThanOrEqual, IntCC::SignedLessThanOrEqual),
            Comparison::Greater => (FloatCC::GreaterThan, IntCC::SignedGreaterThan),
            Comparison::GreaterOrEqual => {
                (FloatCC::GreaterThanOrEqual, IntCC::SignedGreaterThanOrEqual)
            }
        };
        let (float, signed) =
            if wanted { (float, signed) } else { (float.complement(), signed.complement()) };
        if ty.is_float() {
            return self.builder.ins().fcmp(float, left, right);
        }
        let integer = if ty.is_signed() { signed } else { signed.unsigned() };
        self.builder.ins().icmp(integer, left, right)
    }

    /// As Rust's `as`.
    pub(super) fn convert(&mut self, value: Value, from: Number, to: Number) -> Value {
        match (from, to) {
            (Number::F32, Number::F64) => self.builder.ins().fpromote(F64, value),
            (Number::F64, Number::F32) => self.builder.ins().fdemote(F32, value),
            _ if from.is_float() == to.is_float() => self.reinterpret(value, from, to),
            _ if from.is_float() => self.saturate(value, to),
            (Number::U64, _) => self.builder.ins().fcvt_from_uint(type_of(to), value),
            _ => {
                let value = self.reinterpret(value, from, Number::I64);
                self.builder.ins().fcvt_from_sint(type_of(to), value)
            }
        }
    }

    fn saturate(&mut self, float: Value, to: Number) -> Value {
        match (to.bits(), to.is_signed()) {
            (32.., true) => self.builder.ins().fcvt_to_sint_sat(type_of(to), float),
            (32.., false) => self.builder.ins().fcvt_to_uint_sat(type_of(to), float),
            // Cranelift has no narrower conversion.
            (bits, is_signed) => {
                let most: i64 = (1 << (bits - u32::from(is_signed))) - 1;
                let least = if is_signed { -most - 1 } else { 0 };
                let [least, most] =
                    [least, most].map(|bound| self.constant(Number::I32, bound as u64));
                let wide = self.builder.ins().fcvt_to_sint_sat(I32, float);
                let raised = self.builder.ins().smax(wide, least);
                let clamped = self.builder.ins().smin(raised, most);
                self.reinterpret(clamped, Number::I32, to)
            }
        }
    }
}
