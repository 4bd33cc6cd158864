//! Finds the locals that a suspension need not store, because no path from a resume assigns them.

use std::collections::BTreeSet;

use cranelift_entity::SecondaryMap;
use hotframe_lang::tree::{BlockId, Continuation, Exit, Function, LocalId, Statement};

use crate::translate::flow::{self, Flow};

/// For the end of each block, sorted: the locals that every path has loaded and then left alone.
pub fn since_resume(function: &Function, flow: &Flow) -> SecondaryMap<BlockId, Vec<LocalId>> {
    let mut facts = Facts { flow, at_start: SecondaryMap::new(), stale: BTreeSet::new() };
    for state in function.states.values() {
        let mut loaded: Vec<_> = state.saved.iter().map(|&(local, _)| local).collect();
        loaded.sort_unstable();
        facts.follow(&state.then, loaded);
    }
    let mut at_end = SecondaryMap::new();
    while let Some(rank) = facts.stale.pop_first() {
        let id = flow.order[rank];
        let block = &function.blocks[id];
        let mut unchanged = facts.at_start[id].clone().unwrap_or_default();
        remove(&mut unchanged, block.statements.iter().filter_map(Statement::assigned));
        match &block.exit {
            Exit::Call(call) => facts.follow(&call.then, unchanged.clone()),
            _ => flow::successors(function, id)
                .into_iter()
                .for_each(|next| facts.meet(next, &unchanged)),
        }
        at_end[id] = unchanged;
    }
    at_end
}

struct Facts<'a> {
    flow: &'a Flow,
    /// `None` until a path gets there. After that it only shrinks.
    at_start: SecondaryMap<BlockId, Option<Vec<LocalId>>>,
    /// By rank.
    stale: BTreeSet<usize>,
}

impl Facts<'_> {
    fn follow(&mut self, then: &Continuation, mut unchanged: Vec<LocalId>) {
        remove(&mut unchanged, then.assigned());
        then.targets().for_each(|block| self.meet(block, &unchanged));
    }

    fn meet(&mut self, block: BlockId, unchanged: &[LocalId]) {
        let before = self.at_start[block].as_ref().map(Vec::len);
        let known = self.at_start[block].get_or_insert_with(|| unchanged.to_vec());
        known.retain(|local| unchanged.binary_search(local).is_ok());
        if before != Some(known.len()) {
            self.stale.insert(self.flow.rank[block]);
        }
    }
}

fn remove(sorted: &mut Vec<LocalId>, assigned: impl Iterator<Item = LocalId>) {
    for local in assigned {
        if let Ok(index) = sorted.binary_search(&local) {
            sorted.remove(index);
        }
    }
}
