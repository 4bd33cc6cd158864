//! Clears away what building a function leaves behind: empty, split and unreachable blocks.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};

use super::threading::thread_jumps;
use crate::tree::{Block, BlockId, Continuation, Exit, Function, Loop, State, StateId, Statement};

/// Joining what one round has threaded can bring another test within reach.
const THREADING_ROUNDS: usize = 3;

pub fn tidy(function: &mut Function) {
    skip_empty_blocks(function);
    join_split_blocks(function);
    for _ in 0..THREADING_ROUNDS {
        if !thread_jumps(function) {
            break;
        }
        skip_empty_blocks(function);
        join_split_blocks(function);
    }
    drop_unseen_marks(function);
    renumber(function);
}

/// No sample can fall between two marks in a row.
fn drop_unseen_marks(function: &mut Function) {
    for block in function.blocks.values_mut() {
        block.statements.dedup_by(|later, earlier| match (later, earlier) {
            (Statement::Mark(later), Statement::Mark(earlier)) => {
                *earlier = *later;
                true
            }
            _ => false,
        });
    }
}

fn retarget(function: &mut Function, mut map: impl FnMut(BlockId) -> BlockId) {
    let mut visit = |target: &mut BlockId| *target = map(*target);
    let mut continuations: Vec<&mut Continuation> =
        function.states.values_mut().map(|state| &mut state.then).collect();
    for block in function.blocks.values_mut() {
        match &mut block.exit {
            Exit::Jump(target) => visit(target),
            Exit::Branch(_, then, otherwise) => [then, otherwise].into_iter().for_each(&mut visit),
            Exit::Switch { cases, default, .. } => {
                cases.iter_mut().map(|(_, target)| target).chain([default]).for_each(&mut visit);
            }
            Exit::Call(call) => continuations.push(&mut call.then),
            _ => {}
        }
    }
    for then in continuations {
        visit(&mut then.returned);
        then.raised.iter_mut().for_each(|(_, handler)| visit(handler));
    }
}

fn skip_empty_blocks(function: &mut Function) {
    // Every cycle has a loop's head in it, and a head is never skipped.
    let mut forward = SecondaryMap::<BlockId, Option<BlockId>>::new();
    for (id, block) in function.blocks.iter() {
        if let (Exit::Jump(target), [], None) = (&block.exit, &block.statements[..], block.heads) {
            forward[id] = Some(*target);
        }
    }
    retarget(function, |mut target| {
        while let Some(next) = forward[target] {
            forward[target] = forward[next].or(Some(next));
            target = next;
        }
        target
    });
}

/// The blocks that something outside the function enters.
fn roots(function: &Function) -> impl Iterator<Item = BlockId> {
    let unstarted = function.states.values().next().filter(|_| function.is_async);
    std::iter::once(function.entry)
        .chain(unstarted.into_iter().flat_map(|state| state.then.targets()))
}

/// The reachable blocks in reverse postorder, which for structured code is that of the source.
fn reachable(function: &Function) -> Vec<BlockId> {
    let (mut seen, mut order) = (EntitySet::new(), Vec::new());
    let mut stack: Vec<(BlockId, bool)> = roots(function).map(|root| (root, false)).collect();
    while let Some((block, is_finished)) = stack.pop() {
        if is_finished {
            order.push(block);
        } else if seen.insert(block) {
            stack.push((block, true));
            function.for_each_successor(block, |successor| stack.push((successor, false)));
        }
    }
    order.reverse();
    order
}

fn take_block(function: &mut Function, id: BlockId) -> Block {
    let gone = Block { statements: Vec::new(), exit: Exit::Unreachable, heads: None, cold: true };
    std::mem::replace(&mut function.blocks[id], gone)
}

fn join_split_blocks(function: &mut Function) {
    let order = reachable(function);
    let mut entries = SecondaryMap::<BlockId, u32>::new();
    roots(function).for_each(|root| entries[root] += 1);
    order.iter().for_each(|&block| function.for_each_successor(block, |next| entries[next] += 1));
    for id in order {
        while let Exit::Jump(next) = function.blocks[id].exit
            && entries[next] == 1
        {
            // A head with one way in belongs to a loop that never repeats.
            let Block { statements, exit, .. } = take_block(function, next);
            function.blocks[id].statements.extend(statements);
            function.blocks[id].exit = exit;
        }
    }
}

/// Keeps the reachable blocks, and the states and loops that are in them.
fn renumber(function: &mut Function) {
    let mut old_states: PrimaryMap<StateId, Option<State>> = PrimaryMap::new();
    let order = reachable(function);
    old_states
        .extend(std::mem::take(&mut function.states).into_iter().map(|(_, state)| Some(state)));
    let mut states = PrimaryMap::new();
    let mut keep = |id: StateId| old_states[id].take().map_or(id, |state| states.push(state));
    if function.is_async {
        keep(StateId::from_u32(0));
    }

    let mut blocks = PrimaryMap::new();
    let mut new_ids = SecondaryMap::with_default(function.entry);
    for id in order {
        let mut block = take_block(function, id);
        match &mut block.exit {
            Exit::Yield(state) | Exit::Wait(state, ..) => *state = keep(*state),
            Exit::Call(call) => call.state = call.state.map(&mut keep),
            _ => {}
        }
        let head = blocks.next_key();
        block.heads = block.heads.map(|_| function.loops.push(Loop { head, live: Vec::new() }));
        new_ids[id] = blocks.push(block);
    }
    (function.blocks, function.states) = (blocks, states);
    function.entry = new_ids[function.entry];
    retarget(function, |target| new_ids[target]);
}
