//! Finds the locals that carry a value from one block to another.

use cranelift_entity::{EntitySet, SecondaryMap};
use hotframe_lang::tree::{BlockId, Function, LocalId};

use crate::translate::flow::Flow;

/// The locals that some block reads before it assigns them, nearest to the entry first.
pub fn crossing_blocks(function: &Function, flow: &Flow) -> Vec<LocalId> {
    let mut last_assigned_in = SecondaryMap::<LocalId, Option<BlockId>>::new();
    let (mut found, mut crossing) = (EntitySet::new(), Vec::new());
    for &id in &flow.order {
        let block = &function.blocks[id];
        let mut read = |local, assigned_in| {
            if assigned_in != Some(id) && found.insert(local) {
                crossing.push(local);
            }
        };
        for statement in &block.statements {
            statement.for_each_operand(|operand| {
                operand.for_each_local(|local| read(local, last_assigned_in[local]));
            });
            statement.assigned().inspect(|&local| last_assigned_in[local] = Some(id));
        }
        let mut read_at_exit = |local| read(local, last_assigned_in[local]);
        block.exit.for_each_operand(|operand| operand.for_each_local(&mut read_at_exit));
        if let Some(state) = block.exit.state() {
            function.states[state].saved.iter().for_each(|&(local, _)| read_at_exit(local));
        }
    }
    crossing
}
