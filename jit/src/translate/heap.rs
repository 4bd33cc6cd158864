//! The inline twins of the heap's fast paths: counting and allocating.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_entity::EntityRef;
use hotframe_lang::number::Number;
use hotframe_lang::tree::{Expr, ShapeId};
use hotframe_runtime::abi::{self, MAX_CACHED_BYTES, context, free_list, object};
use hotframe_runtime::heap::{IMMORTAL, PAYLOAD, SHARED, Shape};

use super::Translator;
use crate::convention::WORD_BYTES;
use crate::limits::MAX_INLINE_ZEROED_BYTES;
use crate::slow_paths::{self, SlowPath};

// A shared count is one that is negative as an `i32`, and a header starts with one whole word.
const _: () = assert!(SHARED == i32::MIN as u32 && object::COUNT == 0 && object::LENGTH == 4);

impl Translator<'_> {
    /// Retains or releases, unless there is no object or it is known to be immortal.
    pub(super) fn count(
        &mut self,
        object: &Expr,
        nullable: bool,
        change: fn(&mut Self, Value, Done),
    ) {
        if matches!(object, Expr::Literal(_) | Expr::Const(_, 0)) {
            return;
        }
        let (object, done) = (self.word(object), self.new_block());
        if nullable {
            let present = self.new_block();
            self.branch(object, present, done);
            self.enter(present);
        }
        change(self, object, done);
        self.enter(done);
    }

    pub(super) fn retain(&mut self, object: Value, done: Done) {
        let count = self.load(Number::U32, object, object::COUNT);
        let is_plain =
            self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, count, i64::from(IMMORTAL));
        self.add_if(is_plain, object, count, 1, done);
        let is_shared = self.is_shared(count);
        self.slow_path_if(is_shared, SlowPath::Retain, object, done);
    }

    pub(super) fn release(&mut self, object: Value, done: Done) {
        let count = self.load(Number::U32, object, object::COUNT);
        let others = self.builder.ins().iadd_imm_s(count, -2);
        let limit = i64::from(IMMORTAL - 2);
        let survives = self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, others, limit);
        self.add_if(survives, object, count, -1, done);
        let is_mortal =
            self.builder.ins().icmp_imm_u(IntCC::SignedLessThan, count, i64::from(IMMORTAL));
        self.slow_path_if(is_mortal, SlowPath::Release, object, done);
    }

    pub(super) fn is_shared(&mut self, count: Value) -> Value {
        self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, count, 0)
    }

    /// Changes the count and is done, or else carries on in a cold block.
    fn add_if(&mut self, condition: Value, object: Value, count: Value, step: i64, done: Done) {
        let (fast, slow) = (self.new_block(), self.new_cold_block());
        self.branch(condition, fast, slow);
        self.enter(fast);
        let count = self.builder.ins().iadd_imm_s(count, step);
        self.store(count, object, object::COUNT);
        self.jump(done);
        self.enter(slow);
    }

    fn slow_path_if(&mut self, condition: Value, path: SlowPath, object: Value, done: Done) {
        let call = self.new_block();
        self.branch(condition, call, done);
        self.enter(call);
        self.call_slow_path(path, &[object]);
        self.jump(done);
    }

    pub(super) fn new_instance(&mut self, shape: ShapeId) -> Value {
        let shape = &self.unit.image.shapes[shape.index()];
        self.new_object(shape, shape.bytes as usize, 0)
    }

    pub(super) fn new_array(&mut self, shape: ShapeId, length: &Expr) -> Value {
        let shape = &self.unit.image.shapes[shape.index()];
        if let Expr::Const(_, length) = *length
            && let Ok(length) = u16::try_from(length)
            && let bytes @ ..=MAX_CACHED_BYTES = shape.array_bytes(length.into())
        {
            return self.new_object(shape, bytes, length.into());
        }
        let args = [self.cx(), self.pointer(shape), self.word(length)];
        self.call_rust(abi::new_array as *const (), &args)
    }

    fn new_object(&mut self, shape: &Shape, bytes: usize, length: u64) -> Value {
        let (object, shape) = (self.allocate(bytes), self.pointer(shape));
        self.store_constant(Number::U64, 1 | length << 32, object, object::COUNT);
        self.store(shape, object, object::SHAPE);
        self.zero(object, PAYLOAD, bytes - PAYLOAD);
        object
    }

    /// An uninitialised block, whose size is rounded up to whole words.
    pub(super) fn allocate(&mut self, bytes: usize) -> Value {
        let size = self.size(bytes);
        let Some(list) = context::free_list(bytes) else { return self.allocate_any(size) };
        let (refill, take) = (self.new_cold_block(), self.new_block());
        let block = self.builder.append_block_param(take, I64);
        let cx = self.cx();
        let head = self.load_word(cx, list + free_list::HEAD);
        self.builder.ins().brif(head, take, &[head.into()], refill, &[]);

        self.enter(refill);
        self.call_slow_path(SlowPath::Refill, &[size]);
        let head = self.load_word(cx, list + free_list::HEAD);
        self.builder.ins().jump(take, &[head.into()]);

        self.enter(take);
        let next = self.load_word(block, 0);
        self.store(next, cx, list + free_list::HEAD);
        let room = self.load_word(cx, list + free_list::ROOM);
        let room = self.offset(room, 1);
        self.store(room, cx, list + free_list::ROOM);
        block
    }

    pub(super) fn allocate_any(&mut self, bytes: Value) -> Value {
        let args = [self.cx(), bytes];
        self.call_rust(abi::allocate as *const (), &args)
    }

    /// May write on to the end of the last word.
    pub(super) fn zero(&mut self, base: Value, offset: usize, bytes: usize) {
        if bytes > MAX_INLINE_ZEROED_BYTES {
            let args = [self.offset(base, offset), self.size(bytes)];
            self.call_rust(slow_paths::zero as *const (), &args);
            return;
        }
        for offset in (offset..offset + bytes).step_by(WORD_BYTES) {
            self.store_constant(Number::U64, 0, base, offset);
        }
    }
}

/// Where every path goes once a count has been dealt with.
type Done = cranelift_codegen::ir::Block;
