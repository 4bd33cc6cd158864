//! Expressions, and the loads and stores under them.
//!
//! A value has its number's own width. It is widened to a word only to leave compiled code.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::immediates::{Ieee32, Ieee64};
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};
use cranelift_entity::EntityRef;
use hotframe_lang::number::Number;
use hotframe_lang::tree::{Address, Expr};
use hotframe_runtime::abi::{context, frame, list, object, shape};
use hotframe_runtime::heap::{NON_ASCII, PAYLOAD};

use super::Translator;
use crate::convention::{WORD_BYTES, type_of};

const BOOL: Number = Number::U8;

/// Stands in for the null string, so that reading its header needs no branch.
static EMPTY_HEADER: [u64; PAYLOAD / WORD_BYTES] = [0; _];

impl Translator<'_> {
    /// The value of an expression, whose word is taken as a `ty`.
    pub(super) fn operand(&mut self, expr: &Expr, ty: Number) -> Value {
        let (value, own) = self.expr(expr);
        self.reinterpret(value, own, ty)
    }

    pub(super) fn word(&mut self, expr: &Expr) -> Value {
        self.operand(expr, Number::U64)
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> (Value, Number) {
        match expr {
            Expr::Const(ty, word) => (self.constant(*ty, *word), *ty),
            Expr::Local(local) => (self.get(*local), self.type_of(*local)),
            Expr::Literal(id) => {
                (self.constant(Number::U64, self.unit.image.literals[id.index()]), Number::U64)
            }
            Expr::Statics => (self.context_word(context::STATICS), Number::U64),
            Expr::Load(ty, address) => {
                let (base, offset) = self.address(address);
                (self.load(*ty, base, offset), *ty)
            }
            Expr::ArrayLength(array) => {
                let array = self.word(array);
                (self.length(array), Number::I64)
            }
            Expr::StringLength(string) => {
                let header = self.string_header(string);
                (self.length(header), Number::I64)
            }
            Expr::IsAscii(string) => {
                let (header, non_ascii) = (self.string_header(string), self.pointer(&NON_ASCII));
                let shape = self.load_word(header, object::SHAPE);
                (self.builder.ins().icmp(IntCC::NotEqual, shape, non_ascii), BOOL)
            }
            Expr::ClassOf(instance) => {
                let instance = self.word(instance);
                let shape = self.load_word(instance, object::SHAPE);
                (self.load(Number::U32, shape, shape::CLASS), Number::U32)
            }
            Expr::Settled(ty, handle, slot) => {
                let handle = self.word(handle);
                (self.load(*ty, handle, slot_offset(*slot)), *ty)
            }
            Expr::Unary(op, ty, value) => {
                let value = self.operand(value, *ty);
                (self.unary(*op, *ty, value), *ty)
            }
            Expr::Binary(op, ty, operands) => {
                let [left, right] = operands.each_ref().map(|operand| self.operand(operand, *ty));
                (self.binary(*op, *ty, left, right), *ty)
            }
            Expr::Compare(comparison, ty, operands) => {
                (self.compare(*comparison, true, *ty, operands), BOOL)
            }
            Expr::Convert { from, to, value } => {
                let value = self.operand(value, *from);
                (self.convert(value, *from, *to), *to)
            }
            Expr::Reinterpret { from, to, value } => {
                let value = self.operand(value, *from);
                (self.reinterpret(value, *from, *to), *to)
            }
            Expr::HasOneReference(object) => {
                let object = self.word(object);
                let count = self.load(Number::U32, object, object::COUNT);
                // Doubling it drops the top bit, which marks it as shared.
                let doubled = self.builder.ins().iadd(count, count);
                (self.builder.ins().icmp_imm_s(IntCC::Equal, doubled, 2), BOOL)
            }
            Expr::IsShared(object) => {
                let object = self.word(object);
                let count = self.load(Number::U32, object, object::COUNT);
                (self.is_shared(count), BOOL)
            }
            Expr::HasRegistered => {
                let sentinel = self.list(list::REGISTERED);
                let first = self.load_word(sentinel, list::NEXT);
                (self.builder.ins().icmp(IntCC::NotEqual, first, sentinel), BOOL)
            }
            Expr::StackIsLow => {
                let limit = self.context_word(context::STACK_LIMIT);
                let pointer = self.builder.ins().get_stack_pointer(I64);
                (self.builder.ins().icmp(IntCC::UnsignedLessThan, pointer, limit), BOOL)
            }
        }
    }

    pub(super) fn cx(&mut self) -> Value {
        self.builder.ins().get_pinned_reg(I64)
    }

    pub(super) fn context_word(&mut self, offset: usize) -> Value {
        let cx = self.cx();
        self.load_word(cx, offset)
    }

    fn string_header(&mut self, string: &Expr) -> Value {
        let (string, empty) = (self.word(string), self.pointer(&EMPTY_HEADER));
        self.builder.ins().select(string, string, empty)
    }

    fn length(&mut self, object: Value) -> Value {
        let length = self.load(Number::U32, object, object::LENGTH);
        self.builder.ins().uextend(I64, length)
    }

    /// A base, and an offset from it.
    pub(super) fn address(&mut self, address: &Address) -> (Value, usize) {
        let mut base = self.word(&address.object);
        if let Some((index, stride)) = &address.index {
            let index = self.word(index);
            let distance = self.builder.ins().imul_imm_u(index, i64::from(*stride));
            base = self.builder.ins().iadd(base, distance);
        }
        (base, PAYLOAD + address.offset as usize)
    }

    pub(super) fn constant(&mut self, ty: Number, word: u64) -> Value {
        let ins = self.builder.ins();
        match ty {
            Number::F32 => ins.f32const(Ieee32::with_bits(word as u32)),
            Number::F64 => ins.f64const(Ieee64::with_bits(word)),
            _ => ins.iconst(type_of(ty), low_bits(ty, word) as i64),
        }
    }

    pub(super) fn size(&mut self, size: usize) -> Value {
        self.constant(Number::U64, size as u64)
    }

    /// The address of something that outlives the code.
    pub(super) fn pointer<T>(&mut self, target: &T) -> Value {
        self.size(std::ptr::from_ref(target).expose_provenance())
    }

    /// Takes the word of a `from` as the word of a `to`.
    pub(super) fn reinterpret(&mut self, mut value: Value, from: Number, to: Number) -> Value {
        if type_of(from) == type_of(to) {
            return value;
        }
        let bits_of = |ty: Number| if ty.bits() == 32 { I32 } else { I64 };
        if from.is_float() {
            value = self.builder.ins().bitcast(bits_of(from), MemFlagsData::new(), value);
        }
        let target = if to.is_float() { bits_of(to) } else { type_of(to) };
        value = match from.bits().cmp(&to.bits()) {
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.builder.ins().ireduce(target, value),
            std::cmp::Ordering::Less if from.is_signed() => {
                self.builder.ins().sextend(target, value)
            }
            std::cmp::Ordering::Less => self.builder.ins().uextend(target, value),
        };
        if to.is_float() {
            value = self.builder.ins().bitcast(type_of(to), MemFlagsData::new(), value);
        }
        value
    }

    /// Memory is little-endian, so this also reads a number from its word.
    pub(super) fn load(&mut self, ty: Number, base: Value, offset: usize) -> Value {
        let (base, offset) = self.within_reach(base, offset);
        self.builder.ins().load(type_of(ty), MemFlagsData::trusted(), base, offset)
    }

    pub(super) fn load_word(&mut self, base: Value, offset: usize) -> Value {
        self.load(Number::U64, base, offset)
    }

    pub(super) fn store(&mut self, value: Value, base: Value, offset: usize) {
        let (base, offset) = self.within_reach(base, offset);
        self.builder.ins().store(MemFlagsData::trusted(), value, base, offset);
    }

    pub(super) fn store_word(&mut self, value: Value, ty: Number, base: Value, offset: usize) {
        let word = if ty.bits() == 64 { value } else { self.reinterpret(value, ty, Number::U64) };
        self.store(word, base, offset);
    }

    pub(super) fn store_constant(&mut self, ty: Number, word: u64, base: Value, offset: usize) {
        let value = self.constant(ty, word);
        self.store(value, base, offset);
    }

    fn within_reach(&mut self, base: Value, offset: usize) -> (Value, i32) {
        match i32::try_from(offset) {
            Ok(offset) => (base, offset),
            Err(_) => (self.offset(base, offset), 0),
        }
    }

    pub(super) fn offset(&mut self, base: Value, offset: usize) -> Value {
        self.builder.ins().iadd_imm_u(base, offset as i64)
    }
}

/// A word without the bits that extend it, as Cranelift wants its constants.
pub fn low_bits(ty: Number, word: u64) -> u64 {
    word & (u64::MAX >> (u64::BITS - ty.bits()))
}

pub fn slot_offset(slot: u32) -> usize {
    frame::SLOTS + slot as usize * WORD_BYTES
}

pub fn result_offset(index: usize) -> usize {
    context::RESULTS + index * WORD_BYTES
}
