//! Where each local lives while compiled code runs.

mod reads;
mod unchanged;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, StackSlot, StackSlotData, StackSlotKind, Value};
use cranelift_entity::{EntityRef, SecondaryMap};
use cranelift_frontend::{FunctionBuilder, Variable};
use hotframe_lang::number::Number;
use hotframe_lang::tree::{BlockId, Expr, Function, LocalId, LoopId};

use super::flow::Flow;
use super::{Entry, Translator};
use crate::convention::{WORD_BYTES, type_of};
use crate::limits::{
    MAX_DEFERRED_ASSIGNMENTS, MAX_INLINE_SAVES, MAX_SIZE_TIMES_VARIABLES, MIN_VARIABLES,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    /// Each block that reads it has assigned it first, so it is just its latest value.
    Temporary(Option<Value>),
    Variable(Variable),
    /// A word in [`Locals::overflow`]. Only a huge function has any.
    Stack,
}

pub struct Locals {
    pub homes: SecondaryMap<LocalId, Home>,
    /// A word for each local.
    overflow: Option<StackSlot>,
    /// The rank of the last block in a loop that assigns it, and the statement there.
    last_assigned: SecondaryMap<LocalId, Option<(usize, usize)>>,
    /// How many assignments lead up to its value, of those that Cranelift may have put off.
    deferred: SecondaryMap<LocalId, u32>,
    /// At the end of each block, the locals whose frame slots still hold their values, sorted.
    unchanged: SecondaryMap<BlockId, Vec<LocalId>>,
}

impl Locals {
    pub fn new(
        builder: &mut FunctionBuilder,
        function: &Function,
        flow: &Flow,
        entry: Entry,
    ) -> Self {
        let crossing = reads::crossing_blocks(function, flow);
        let (variables, others) =
            crossing.split_at(crossing.len().min(most_variables(function, flow)));
        let mut homes = SecondaryMap::with_default(Home::Temporary(None));
        for &local in variables {
            homes[local] = Home::Variable(builder.declare_var(type_of(function.locals[local].ty)));
        }
        others.iter().for_each(|&local| homes[local] = Home::Stack);
        let overflow = (!others.is_empty()).then(|| {
            let bytes = (function.locals.len() * WORD_BYTES) as u32;
            let alignment = WORD_BYTES.ilog2() as u8;
            builder.create_sized_stack_slot(StackSlotData::new(
                StackSlotKind::ExplicitSlot,
                bytes,
                alignment,
            ))
        });
        let unchanged = match (entry, overflow) {
            (Entry::Resume, None) => unchanged::since_resume(function, flow),
            _ => SecondaryMap::new(),
        };
        let mut last_assigned = SecondaryMap::new();
        for &block in flow.order.iter().filter(|&&block| flow.depth[block] > 0) {
            for (index, statement) in function.blocks[block].statements.iter().enumerate() {
                let place = Some((flow.rank[block], index));
                statement.assigned().inspect(|&local| last_assigned[local] = place);
            }
        }
        Self { homes, overflow, last_assigned, deferred: SecondaryMap::new(), unchanged }
    }

    pub fn is_unchanged(&self, local: LocalId, after: BlockId) -> bool {
        self.unchanged[after].binary_search(&local).is_ok()
    }
}

/// How many locals can be variables, with compile time still linear.
fn most_variables(function: &Function, flow: &Flow) -> usize {
    let blocks = || flow.order.iter().map(|&block| &function.blocks[block]);
    let size: usize = blocks().map(|block| 1 + block.statements.len()).sum();
    let states = || blocks().filter_map(|block| block.exit.state());
    let saves: usize = states().map(|state| function.states[state].saved.len()).sum();
    let by_saves =
        if saves > MAX_INLINE_SAVES { MAX_INLINE_SAVES / states().count() } else { usize::MAX };
    (MAX_SIZE_TIMES_VARIABLES / size).min(by_saves).max(MIN_VARIABLES)
}

impl Translator<'_> {
    pub(super) fn get(&mut self, local: LocalId) -> Value {
        match self.locals.homes[local] {
            Home::Temporary(value) => value.expect("a temporary is assigned before it is read"),
            Home::Variable(variable) => self.builder.use_var(variable),
            Home::Stack => {
                let words = self.overflow().expect("a local lives there");
                self.load(self.type_of(local), words, local.index() * WORD_BYTES)
            }
        }
    }

    pub(super) fn assign(&mut self, local: LocalId, expr: &Expr) {
        let value = self.operand(expr, self.type_of(local));
        self.set(local, value);
        let mut chain = 0;
        expr.for_each_local(|read| chain = chain.max(1 + self.locals.deferred[read]));
        if chain > MAX_DEFERRED_ASSIGNMENTS {
            // A store that nothing reads is still a use.
            self.pass_to_slow_path(0, &[value]);
            chain = 0;
        }
        self.locals.deferred[local] = chain;
    }

    /// `value` has the local's type.
    pub(super) fn set(&mut self, local: LocalId, value: Value) {
        match &mut self.locals.homes[local] {
            Home::Temporary(latest) => *latest = Some(value),
            Home::Variable(variable) => self.builder.def_var(*variable, value),
            Home::Stack => {
                let words = self.overflow().expect("a local lives there");
                self.store_word(value, self.type_of(local), words, local.index() * WORD_BYTES);
            }
        }
    }

    pub(super) fn set_word(&mut self, local: LocalId, word: Value) {
        let value = self.reinterpret(word, Number::U64, self.type_of(local));
        self.set(local, value);
    }

    /// Assigns a word in memory to a local, on the way into a block.
    pub(super) fn set_from_memory(&mut self, local: LocalId, base: Value, offset: usize) {
        if !matches!(self.locals.homes[local], Home::Temporary(_)) {
            let value = self.load(self.type_of(local), base, offset);
            self.set(local, value);
        }
    }

    /// Cranelift computes what a turn hands to the next in the order in which the head first asks
    /// for it. In the source's order, a counter is stepped after its last use, and needs no copy.
    pub(super) fn order_carried_locals(&mut self, head: BlockId, id: LoopId) {
        let mut carried = Vec::new();
        for &local in &self.function.loops[id].live {
            if let Home::Variable(variable) = self.locals.homes[local]
                && let Some(place) = self.locals.last_assigned[local]
                && place.0 >= self.flow.rank[head]
            {
                carried.push((place, variable));
            }
        }
        carried.sort_unstable_by_key(|&(place, _)| place);
        carried.into_iter().for_each(|(_, variable)| _ = self.builder.use_var(variable));
    }

    /// The address of the words of the locals that live on the stack, if any do.
    pub(super) fn overflow(&mut self) -> Option<Value> {
        self.locals.overflow.map(|slot| self.builder.ins().stack_addr(I64, slot, 0))
    }

    /// Starts every local as zero. Cranelift does so itself for a variable.
    pub(super) fn clear_locals(&mut self) {
        if let Some(words) = self.overflow() {
            self.zero(words, 0, self.function.locals.len() * WORD_BYTES);
        }
    }
}
