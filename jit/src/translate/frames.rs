//! The inline twins of the ways to make a frame, fill it and file it away.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_entity::EntityRef;
use hotframe_lang::number::Number;
use hotframe_lang::tree::{BlockId, Callee, Expr, State, StateId};
use hotframe_runtime::Routine;
use hotframe_runtime::abi::{context, frame, list, object, shape};

use super::locals::Home;
use super::values::slot_offset;
use super::{Entry, Translator};
use crate::slow_paths;

/// A fresh frame's count: its maker's reference, and its own.
const FRESH_COUNT: u64 = 2;

impl Translator<'_> {
    /// Makes and registers a handle.
    pub(super) fn start(&mut self, callee: Callee, args: &[Expr]) -> Value {
        let args: Vec<_> = args.iter().map(|arg| self.expr(arg)).collect();
        let handle = match callee {
            Callee::Function(id) => self.new_frame(&self.unit.image.routines[id.index()], 0, 0),
            Callee::Method(slot) => {
                let routine = self.method(args[0].0, slot);
                let bytes = self.load(Number::U32, routine, shape::BYTES);
                let bytes = self.reinterpret(bytes, Number::U32, Number::U64);
                let handle = self.allocate_any(bytes);
                self.write_header(handle, routine, 0, 0);
                handle
            }
        };
        for (slot, (value, ty)) in (0..).zip(args) {
            self.store_word(value, ty, handle, slot_offset(slot));
        }
        self.push_back(list::REGISTERED, handle);
        handle
    }

    fn new_frame(&mut self, routine: &Routine, flags: u8, state: u32) -> Value {
        let (frame, routine) = (self.allocate(routine.frame.bytes as usize), self.pointer(routine));
        self.write_header(frame, routine, flags, state);
        frame
    }

    /// Leaves out the links, which mean nothing until the frame is in a list.
    fn write_header(&mut self, frame: Value, routine: Value, flags: u8, state: u32) {
        let flags = u64::from(flags) << (8 * frame::FLAGS);
        let state = u64::from(state) << (8 * frame::STATE);
        self.store_constant(Number::U64, FRESH_COUNT | flags | state, frame, object::COUNT);
        self.store(routine, frame, object::SHAPE);
        for field in [frame::WAITER, frame::AWAITED, frame::BOOKKEEPING] {
            self.store_constant(Number::U64, 0, frame, field);
        }
    }

    /// Puts this activation in a state at the end of `block`, and gives its frame.
    pub(super) fn suspend(&mut self, block: BlockId, id: StateId) -> Value {
        let frame = match self.entry {
            Entry::Call => self.new_frame(self.routine, frame::DIRECT, id.as_u32()),
            Entry::Resume => self.params[1],
            Entry::Loop(_) => self.existing_or_new_frame(self.params[2]),
        };
        if self.entry != Entry::Call {
            self.store_constant(Number::U16, id.as_u32().into(), frame, frame::STATE);
        }
        let state = &self.function.states[id];
        self.copy_overflow(slow_paths::save as *const (), state, frame);
        for &(local, slot) in &state.saved {
            if self.locals.homes[local] != Home::Stack && !self.locals.is_unchanged(local, block) {
                let value = self.get(local);
                self.store_word(value, self.type_of(local), frame, slot_offset(slot));
            }
        }
        frame
    }

    pub(super) fn restore(&mut self, state: &State, frame: Value) {
        self.copy_overflow(slow_paths::restore as *const (), state, frame);
        for &(local, slot) in &state.saved {
            if self.locals.homes[local] != Home::Stack {
                self.set_from_memory(local, frame, slot_offset(slot));
            }
        }
    }

    /// Copies all that a state saves, if any of it lives on the stack. The rest is then redone.
    fn copy_overflow(&mut self, copy: *const (), state: &State, frame: Value) {
        if state.saved.iter().any(|&(local, _)| self.locals.homes[local] == Home::Stack)
            && let Some(words) = self.overflow()
        {
            let state = self.pointer(state);
            self.call_rust(copy, &[state, frame, words]);
        }
    }

    fn existing_or_new_frame(&mut self, existing: Value) -> Value {
        let (make, done) = (self.new_block(), self.new_block());
        let frame = self.builder.append_block_param(done, I64);
        self.builder.ins().brif(existing, done, &[existing.into()], make, &[]);
        self.enter(make);
        let made = self.new_frame(self.routine, frame::DIRECT, 0);
        self.builder.ins().jump(done, &[made.into()]);
        self.enter(done);
        frame
    }

    /// `status` is that of a callee that has suspended.
    pub(super) fn wait_for(&mut self, frame: Value, status: Value) {
        let callee = self.builder.ins().iadd_imm_s(status, -1);
        self.store(callee, frame, frame::AWAITED);
        self.store(frame, callee, frame::WAITER);
    }

    /// The sentinel of one of the event loop's lists.
    pub(super) fn list(&mut self, list: usize) -> Value {
        let event_loop = self.context_word(context::EVENT_LOOP);
        self.offset(event_loop, list)
    }

    pub(super) fn push_back(&mut self, list: usize, frame: Value) {
        let (sentinel, links) = (self.list(list), self.offset(frame, frame::LINKS));
        let last = self.load_word(sentinel, list::PREV);
        self.store(links, last, list::NEXT);
        self.store(last, frame, frame::LINKS + list::PREV);
        self.store(sentinel, frame, frame::LINKS + list::NEXT);
        self.store(links, sentinel, list::PREV);
    }
}
