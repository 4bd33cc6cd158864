//! The part of a function's graph that one entry reaches.

use cranelift_entity::{EntitySet, SecondaryMap};
use hotframe_lang::tree::{BlockId, Exit, Function, LoopId};
use smallvec::SmallVec;

use super::Entry;

#[derive(Default)]
pub struct Flow {
    pub roots: Vec<BlockId>,
    /// Reverse postorder, with a block's first successor first.
    pub order: Vec<BlockId>,
    /// Each block's position in `order`.
    pub rank: SecondaryMap<BlockId, usize>,
    /// How many loops each block is in, of those that can turn without suspending.
    pub depth: SecondaryMap<BlockId, u32>,
    /// Counting the edges from the entry itself, which lead to the roots.
    pub edges_into: SecondaryMap<BlockId, u32>,
    /// The headers of the loops that access memory which another task may write to.
    pub contended_headers: EntitySet<BlockId>,
}

type Predecessors = SecondaryMap<BlockId, SmallVec<BlockId, 2>>;

impl Flow {
    pub fn new(function: &Function, entry: Entry) -> Self {
        enum Visit {
            Enter(BlockId),
            Leave(BlockId),
        }
        let roots = match entry {
            Entry::Call => vec![function.entry],
            Entry::Resume => {
                function.states.values().flat_map(|state| state.then.targets()).collect()
            }
            Entry::Loop(id) => vec![function.loops[id].head],
        };
        let mut flow = Self { roots, ..Self::default() };
        flow.roots.iter().for_each(|&root| flow.edges_into[root] += 1);
        let mut predecessors = Predecessors::new();
        let mut seen = EntitySet::new();
        let mut pending: Vec<_> = flow.roots.iter().copied().map(Visit::Enter).collect();
        while let Some(visit) = pending.pop() {
            match visit {
                Visit::Enter(block) if seen.insert(block) => {
                    pending.push(Visit::Leave(block));
                    for next in successors(function, block) {
                        flow.edges_into[next] += 1;
                        predecessors[next].push(block);
                        pending.push(Visit::Enter(next));
                    }
                }
                Visit::Enter(_) => {}
                Visit::Leave(block) => flow.order.push(block),
            }
        }
        flow.order.reverse();
        (0..).zip(&flow.order).for_each(|(rank, &block)| flow.rank[block] = rank);
        flow.find_loops(function, &predecessors);
        flow
    }

    /// A loop is what lies between a block and the edges that go back to it.
    fn find_loops(&mut self, function: &Function, predecessors: &Predecessors) {
        let mut is_contended = SecondaryMap::new();
        let mut last_found_in = SecondaryMap::new();
        for &head in &self.order {
            let is_inside = |block: &&BlockId| self.rank[**block] >= self.rank[head];
            let mut pending: Vec<_> = predecessors[head].iter().filter(is_inside).collect();
            while let Some(&block) = pending.pop() {
                if Option::replace(&mut last_found_in[block], head) != Some(head) {
                    self.depth[block] += 1;
                    if self.depth[block] == 1 {
                        is_contended[block] = function.blocks[block].has_contended_access();
                    }
                    if is_contended[block] {
                        self.contended_headers.insert(head);
                    }
                    pending.extend(predecessors[block].iter().filter(is_inside));
                }
            }
        }
    }
}

/// Whether a loop can turn without suspending. If not, the next resume is as good a way in.
pub fn can_spin(function: &Function, id: LoopId) -> bool {
    Flow::new(function, Entry::Loop(id)).depth[function.loops[id].head] > 0
}

/// Where control can go without suspending.
pub fn successors(function: &Function, block: BlockId) -> SmallVec<BlockId, 2> {
    let mut successors = SmallVec::new();
    if !matches!(function.blocks[block].exit, Exit::Yield(_) | Exit::Wait(..)) {
        function.for_each_successor(block, |next| successors.push(next));
    }
    successors
}
