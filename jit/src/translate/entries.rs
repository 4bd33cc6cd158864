//! How each kind of entry begins and ends.

use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_entity::EntityRef;
use hotframe_lang::number::Number;
use hotframe_lang::tree::{Continuation, Expr, LocalId, State, StateKind};
use hotframe_runtime::abi::frame;

use super::values::result_offset;
use super::{Entry, Translator};
use crate::convention::{WORD_BYTES, carrier};

impl Translator<'_> {
    pub(super) fn prologue(&mut self) {
        if self.entry != Entry::Call {
            self.borrowed_register = Some(self.cx());
            self.builder.ins().set_pinned_reg(self.params[0]);
        }
        match self.entry {
            Entry::Call => {
                self.clear_locals();
                for (local, index) in self.function.locals.keys().zip(0..self.params.len()) {
                    self.set_carried(local, self.params[index]);
                }
                self.jump(self.block(self.function.entry));
            }
            Entry::Resume => self.dispatch_on_state(),
            Entry::Loop(id) => {
                let taken_over = &self.function.loops[id];
                for &local in &taken_over.live {
                    self.set_from_memory(local, self.params[1], local.index() * WORD_BYTES);
                }
                self.jump(self.block(taken_over.head));
            }
        }
    }

    fn dispatch_on_state(&mut self) {
        let (frame, outcome) = (self.params[1], self.params[2]);
        let mut states: Vec<_> = self.function.states.iter().collect();
        states.sort_by_key(|(_, state)| rarity(state));
        let mut cases = Vec::new();
        for &(id, state) in &states {
            // The way in from the likeliest states is then a straight line.
            let is_rare = rarity(state) > rarity(states[0].1).max(1);
            let block = if is_rare { self.new_cold_block() } else { self.new_block() };
            cases.push((id.as_u32().into(), block));
        }
        let ((_, last), others) = cases.split_last().expect("a resumed function has a state");
        let number = self.load(Number::U16, frame, frame::STATE);
        let number = self.reinterpret(number, Number::U16, Number::U32);
        self.switch(number, Number::U32, others, *last);

        for ((_, state), (_, block)) in states.into_iter().zip(cases) {
            self.enter(block);
            if state.kind == StateKind::Unstarted {
                self.clear_locals();
            }
            self.restore(state, frame);
            self.take_results(&state.then, None);
            self.follow(&state.then, outcome);
        }
    }

    /// Assigns the results of a call or wait. `first` is the one that came in a register.
    pub(super) fn take_results(&mut self, then: &Continuation, first: Option<Value>) {
        for (index, &local) in then.results.iter().enumerate() {
            match first.filter(|_| index == 0) {
                Some(value) => self.set_carried(local, value),
                None => {
                    let cx = self.cx();
                    self.set_from_memory(local, cx, result_offset(index));
                }
            }
        }
    }

    /// Goes where a status leads that is zero or an exception.
    pub(super) fn follow(&mut self, then: &Continuation, status: Value) {
        let returned = self.block(then.returned);
        if then.raised.is_none() {
            return self.jump(returned);
        }
        let raised = self.new_cold_block();
        self.branch(status, raised, returned);
        self.enter(raised);
        self.raise(then, status);
    }

    pub(super) fn raise(&mut self, then: &Continuation, exception: Value) {
        let (local, handler) = then.raised.expect("the call may raise");
        self.set_word(local, exception);
        self.jump(self.block(handler));
    }

    fn set_carried(&mut self, local: LocalId, value: Value) {
        let ty = self.type_of(local);
        let value = self.reinterpret(value, carrier(ty), ty);
        self.set(local, value);
    }

    pub(super) fn finish_activation(&mut self, results: &[Expr], exception: Option<&Expr>) {
        let status = match exception {
            Some(exception) => self.word(exception),
            None => self.size(0),
        };
        let mut returned = vec![status];
        for (index, (result, &ty)) in results.iter().zip(&self.function.results).enumerate() {
            let value = self.operand(result, ty);
            if index == 0 && self.entry == Entry::Call {
                returned.push(self.reinterpret(value, ty, carrier(ty)));
            } else {
                let cx = self.cx();
                self.store_word(value, ty, cx, result_offset(index));
            }
        }
        self.leave(&returned);
    }

    fn leave(&mut self, returned: &[Value]) {
        self.borrowed_register.inspect(|&held| _ = self.builder.ins().set_pinned_reg(held));
        self.builder.ins().return_(returned);
    }

    pub(super) fn return_suspended(&mut self, frame: Value) {
        let mut returned = vec![self.offset(frame, 1)];
        if let (Entry::Call, Some(&ty)) = (self.entry, self.function.results.first()) {
            returned.push(self.constant(carrier(ty), 0));
        }
        self.leave(&returned);
    }
}

/// The states that a frame is likeliest to be in are tested first.
fn rarity(state: &State) -> u8 {
    match state.kind {
        StateKind::Yield | StateKind::Call => 0,
        StateKind::Wait => 1,
        StateKind::Unstarted => 2,
        StateKind::Starting => 3,
        StateKind::Bounce => 4,
    }
}
