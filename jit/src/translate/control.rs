//! How blocks end, and panics.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder, TrapCode, Value};
use cranelift_entity::EntityRef;
use cranelift_frontend::Switch;
use hotframe_lang::number::Number;
use hotframe_lang::tree::{BlockId, Exit, Expr, Panic};
use hotframe_runtime::abi::list;

use super::Translator;
use super::values::low_bits;
use crate::limits::MAX_COMPARED_CASES;
use crate::slow_paths::{SHARED_PANIC_ARGUMENTS, SlowPath};

const UNREACHABLE: TrapCode = TrapCode::unwrap_user(1);

impl Translator<'_> {
    pub(super) fn exit(&mut self, block: BlockId, exit: &Exit) {
        match exit {
            Exit::Jump(next) => self.jump(self.block(*next)),
            Exit::Branch(condition, then, otherwise) => self.fork(condition, *then, *otherwise),
            Exit::Switch { value, cases, default } => {
                let (value, ty) = self.expr(value);
                let possible = cases.iter().filter(|&&(word, _)| ty.wrap(word) == word);
                let cases: Vec<_> =
                    possible.map(|&(word, next)| (word, self.block(next))).collect();
                self.switch(value, ty, &cases, self.block(*default));
            }
            Exit::Call(call) => self.call(block, call),
            Exit::Yield(state) => {
                let frame = self.suspend(block, *state);
                self.push_back(list::READY, frame);
                self.return_suspended(frame);
            }
            Exit::Wait(state, native, args) => {
                let frame = self.suspend(block, *state);
                self.call_native(*native, Some(frame), args);
                self.return_suspended(frame);
            }
            Exit::Return { results, exception } => {
                self.finish_activation(results, exception.as_ref())
            }
            Exit::Panic(panic) => self.panic(panic),
            Exit::Unreachable => {
                self.builder.ins().trap(UNREACHABLE);
            }
        }
    }

    /// Falls through to the side that stays in more loops, or else is not cold, or else is first.
    fn fork(&mut self, condition: &Expr, then: BlockId, otherwise: BlockId) {
        if self.try_select(condition, [then, otherwise]) {
            return;
        }
        let odds = |block| (self.flow.depth[block], !self.function.blocks[block].cold);
        let expects_true = odds(then) >= odds(otherwise);
        let (then, otherwise) = (self.block(then), self.block(otherwise));
        let test = self.test(condition, !expects_true);
        match expects_true {
            true => self.branch(test, otherwise, then),
            false => self.branch(test, then, otherwise),
        }
    }

    /// Whether a bool is `wanted`, as one comparison that can fuse with a branch.
    pub(super) fn test(&mut self, condition: &Expr, wanted: bool) -> Value {
        match condition {
            Expr::Compare(comparison, ty, operands) => {
                self.compare(*comparison, wanted, *ty, operands)
            }
            _ => {
                let (value, _) = self.expr(condition);
                let test = if wanted { IntCC::NotEqual } else { IntCC::Equal };
                self.builder.ins().icmp_imm_u(test, value, 0)
            }
        }
    }

    /// A few cases are tested in order.
    pub(super) fn switch(
        &mut self,
        value: Value,
        ty: Number,
        cases: &[(u64, ir::Block)],
        default: ir::Block,
    ) {
        if cases.len() > MAX_COMPARED_CASES {
            let mut table = Switch::new();
            cases
                .iter()
                .for_each(|&(word, block)| table.set_entry(low_bits(ty, word).into(), block));
            return table.emit(&mut self.builder, value, default);
        }
        for &(word, block) in cases {
            let (case, next) = (self.constant(ty, word), self.new_block());
            let differs = self.builder.ins().icmp(IntCC::NotEqual, value, case);
            self.branch(differs, next, block);
            self.enter(next);
        }
        self.jump(default);
    }

    pub(super) fn check(&mut self, condition: &Expr, panic: &Panic) {
        let (holds, _) = self.expr(condition);
        let (passed, failed) = (self.new_block(), self.new_cold_block());
        self.branch(holds, passed, failed);
        self.enter(failed);
        self.panic(panic);
        self.enter(passed);
    }

    fn panic(&mut self, panic: &Panic) {
        let mut own = vec![self.size(panic.site.index())];
        own.extend(panic.details.iter().map(|detail| self.word(detail)));
        self.pass_to_slow_path(SHARED_PANIC_ARGUMENTS, &own);
        let Expr::Literal(message) = panic.message else {
            return self.call_panic(&panic.message, panic.details.len());
        };
        let shared = self.panics.entry((message, panic.details.len()));
        let shared = *shared.or_insert_with(|| self.builder.create_block());
        self.jump(shared);
    }

    pub(super) fn write_shared_panics(&mut self) {
        for ((message, details), block) in std::mem::take(&mut self.panics) {
            self.builder.set_cold_block(block);
            self.enter(block);
            self.call_panic(&Expr::Literal(message), details);
        }
    }

    fn call_panic(&mut self, message: &Expr, details: usize) {
        let shared = [self.word(message), self.size(details)];
        self.call_slow_path(SlowPath::Panic, &shared);
        self.builder.ins().trap(UNREACHABLE);
    }
}
