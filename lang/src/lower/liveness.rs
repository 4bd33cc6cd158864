//! Finds the locals that are live across each wait and at each loop's head, and gives the first
//! kind their slots in the frame.

use std::collections::BinaryHeap;

use cranelift_entity::{EntityRef, SecondaryMap};

use crate::limits::MAX_LIVE_VALUES;
use crate::tree::{BlockId, Function, LocalId, StateId, StateKind};

/// Gives up, and gives false, past [`MAX_LIVE_VALUES`].
#[must_use]
pub fn lay_out_frame(function: &mut Function) -> bool {
    if function.states.is_empty() && function.loops.is_empty() {
        return true;
    }
    let mut slots = Slots::new(function);
    let mut flow = Flow::new(function);
    let is_read = |&local: &LocalId| !flow.readers[local].is_empty();
    let locals: Vec<_> = function.locals.keys().filter(is_read).collect();
    for group in locals.chunks(Group::BITS as usize) {
        let traced = group.iter().zip(flow.trace(function, group));
        for (&local, states) in traced.filter(|(_, states)| !states.is_empty()) {
            flow.recorded += states.len();
            let slot = slots.assign(function, local, &states);
            states.iter().for_each(|&state| function.states[state].saved.push((local, slot)));
        }
        if flow.recorded > MAX_LIVE_VALUES {
            return false;
        }
    }

    let needed = function.states.values().map(|state| {
        let used = state.saved.iter().map(|(_, slot)| *slot as usize + 1).max().unwrap_or(0);
        match state.kind {
            StateKind::Unstarted => function.params.max(function.results.len()),
            // The runtime may keep a deadline in the last slot.
            StateKind::Wait => used + 1,
            _ => used,
        }
    });
    function.frame_slots = needed.max().unwrap_or(0) as u32;
    true
}

/// A bit for each of the locals that are traced together.
type Group = u64;

fn members(group: Group) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(group), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

#[derive(Clone, Copy, Default)]
struct Marks {
    written: Group,
    /// Given a value on the way out of the block, by the call or wait that ends it.
    received: Group,
    live_in: Group,
    live_out: Group,
}

/// Traces a group of locals at a time back from their uses, so the work is at most the total size
/// of the live ranges. Most locals never leave their block, and cost nothing.
struct Flow {
    predecessors: SecondaryMap<BlockId, Vec<BlockId>>,
    /// The blocks that read a local before they assign it.
    readers: SecondaryMap<LocalId, Vec<BlockId>>,
    writers: SecondaryMap<LocalId, Vec<BlockId>>,
    receivers: SecondaryMap<LocalId, Vec<BlockId>>,
    /// All clear between groups.
    marks: SecondaryMap<BlockId, Marks>,
    /// How many times a local has been found live at a state or a loop.
    recorded: usize,
}

impl Flow {
    fn new(function: &Function) -> Self {
        let mut predecessors = SecondaryMap::<_, Vec<_>>::new();
        let mut readers = SecondaryMap::<LocalId, Vec<_>>::new();
        let mut writers = SecondaryMap::<LocalId, Vec<_>>::new();
        let mut receivers = SecondaryMap::<LocalId, Vec<_>>::new();
        for (id, block) in function.blocks.iter() {
            let received = function.continuation(id).into_iter().flat_map(|then| then.assigned());
            received.for_each(|local| receivers[local].push(id));
            function.for_each_successor(id, |successor| predecessors[successor].push(id));
            let mut read = |writers: &SecondaryMap<_, Vec<_>>, local| {
                if writers[local].last() != Some(&id) && readers[local].last() != Some(&id) {
                    readers[local].push(id);
                }
            };
            for statement in &block.statements {
                statement.for_each_operand(|operand| {
                    operand.for_each_local(|local| read(&writers, local))
                });
                statement.assigned().into_iter().for_each(|local| writers[local].push(id));
            }
            block
                .exit
                .for_each_operand(|operand| operand.for_each_local(|local| read(&writers, local)));
        }
        Self { predecessors, readers, writers, receivers, marks: SecondaryMap::new(), recorded: 0 }
    }

    /// Marks where `locals` are live, and returns every block that got a mark.
    fn spread(&mut self, locals: &[LocalId]) -> Vec<BlockId> {
        let mut marked = Vec::new();
        let mut touch = |marks: Marks, block| {
            if marks.written | marks.received | marks.live_in | marks.live_out == 0 {
                marked.push(block);
            }
        };
        // Later blocks go first, so that the members of the group mostly travel together.
        let mut pending = BinaryHeap::new();
        for (index, &local) in locals.iter().enumerate() {
            let mut mark = |blocks: &[BlockId], field: fn(&mut Marks) -> &mut Group| {
                for &block in blocks {
                    touch(self.marks[block], block);
                    *field(&mut self.marks[block]) |= 1 << index;
                }
            };
            mark(&self.writers[local], |marks| &mut marks.written);
            mark(&self.receivers[local], |marks| &mut marks.received);
            mark(&self.readers[local], |marks| &mut marks.live_in);
            pending.extend(&self.readers[local]);
        }
        while let Some(block) = pending.pop() {
            let live = self.marks[block].live_in;
            for &before in &self.predecessors[block] {
                let marks = &mut self.marks[before];
                touch(*marks, before);
                marks.live_out |= live & !marks.received;
                let through = marks.live_out & !marks.written;
                if through & !marks.live_in != 0 {
                    marks.live_in |= through;
                    pending.push(before);
                }
            }
        }
        marked
    }

    /// Records `locals` in the loops where they are live, and returns the states where each is.
    fn trace(&mut self, function: &mut Function, locals: &[LocalId]) -> Vec<Vec<StateId>> {
        let marked = self.spread(locals);
        let mut states = vec![Vec::new(); locals.len()];
        let unstarted = function.is_async.then(|| StateId::new(0));
        if let Some(state) = unstarted {
            let first_blocks = function.states[state].then.targets();
            let live = first_blocks.fold(0, |live, block| live | self.marks[block].live_in);
            let params = members(live).filter(|&index| locals[index].index() < function.params);
            params.for_each(|index| states[index].push(state));
        }
        for block in marked {
            let Marks { live_in, live_out, .. } = std::mem::take(&mut self.marks[block]);
            if let Some(head) = function.blocks[block].heads {
                self.recorded += live_in.count_ones() as usize;
                function.loops[head].live.extend(members(live_in).map(|index| locals[index]));
            }
            let state = function.blocks[block].exit.state();
            if let Some(state) = state.filter(|_| state != unstarted) {
                members(live_out).for_each(|index| states[index].push(state));
            }
        }
        states
    }
}

/// Locals that are never saved together share a slot.
struct Slots {
    /// A bit for each slot that each state has filled.
    taken: Vec<Vec<u64>>,
    /// How many of each state's leading words have no free slot.
    full: Vec<usize>,
}

impl Slots {
    fn new(function: &Function) -> Self {
        let states = function.states.len();
        Self { taken: vec![Vec::new(); states], full: vec![0; states] }
    }

    /// Parameters must be assigned first, since those of a handle have their slots given.
    fn assign(&mut self, function: &Function, local: LocalId, states: &[StateId]) -> u32 {
        let slot = if function.is_async && local.index() < function.params {
            local.index()
        } else {
            self.first_free(states)
        };
        for state in states {
            let taken = &mut self.taken[state.index()];
            taken.resize(taken.len().max(slot / 64 + 1), 0);
            taken[slot / 64] |= 1 << (slot % 64);
            let full = &mut self.full[state.index()];
            *full += taken[*full..].iter().take_while(|&&word| word == u64::MAX).count();
        }
        slot as u32
    }

    fn first_free(&self, states: &[StateId]) -> usize {
        let taken_in = |word: usize| {
            let words = states.iter().filter_map(|state| self.taken[state.index()].get(word));
            words.fold(0_u64, |all, taken| all | taken)
        };
        let first = states.iter().map(|state| self.full[state.index()]).max().unwrap_or(0);
        let free =
            (first..).map(|word| (word, taken_in(word))).find(|(_, taken)| *taken != u64::MAX);
        free.map_or(0, |(word, taken)| word * 64 + taken.trailing_ones() as usize)
    }
}
