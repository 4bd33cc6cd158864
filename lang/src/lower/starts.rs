//! Removes an await's test for unstarted coroutines where there can be none.

use cranelift_entity::EntitySet;

use crate::tree::{BlockId, Exit, Expr, Function};

/// `registering` holds the blocks that may end with a coroutine registered since they began.
pub fn elide_needless_starts(function: &mut Function, registering: &EntitySet<BlockId>) {
    let is_test = |exit: &Exit| matches!(exit, Exit::Branch(Expr::HasRegistered, ..));
    // The blocks at whose end something may be registered. A test leaves nothing on either side.
    let mut unclean = EntitySet::new();
    let mut pending: Vec<BlockId> = registering.iter().collect();
    pending.extend((!function.is_async).then_some(function.entry));
    while let Some(block) = pending.pop() {
        if unclean.insert(block) && !is_test(&function.blocks[block].exit) {
            function.for_each_successor(block, |successor| pending.push(successor));
        }
    }
    for (id, block) in function.blocks.iter_mut() {
        if let Exit::Branch(Expr::HasRegistered, _, skip) = block.exit
            && !unclean.contains(id)
        {
            block.exit = Exit::Jump(skip);
        }
    }
}
