//! Sends a block straight to where a test will lead it, when what it has just assigned decides the
//! test. Inlining a function that gives a union makes many such: a tag is set, only to be tested.

use smallvec::SmallVec;

use crate::tree::{Block, BlockId, Exit, Expr, Function, LocalId, Statement};

/// The assignments that may be copied from the block that is skipped.
const MAX_COPIED: usize = 6;
/// How many of its last statements a block is searched for constants.
const MAX_SEARCHED: usize = 24;
/// How many tests in a row one block may skip.
const MAX_SKIPS: usize = 4;

/// Whether it found any.
pub fn thread_jumps(function: &mut Function) -> bool {
    let mut has_threaded = false;
    for id in function.blocks.keys() {
        for _ in 0..MAX_SKIPS {
            let Exit::Jump(next) = function.blocks[id].exit else { break };
            let Some(target) = outcome(&function.blocks[id], &function.blocks[next]) else { break };
            let copied = function.blocks[next].statements.clone();
            function.blocks[id].statements.extend(copied);
            function.blocks[id].exit = Exit::Jump(target);
            has_threaded = true;
        }
    }
    has_threaded
}

/// Where `next` goes when it is entered from `block`.
fn outcome(block: &Block, next: &Block) -> Option<BlockId> {
    let only_assigns =
        || next.statements.iter().all(|statement| matches!(statement, Statement::Set(..)));
    if next.heads.is_some() || next.statements.len() > MAX_COPIED || !only_assigns() {
        return None;
    }
    let recent = &block.statements[block.statements.len().saturating_sub(MAX_SEARCHED)..];
    let mut known = Known::default();
    recent.iter().chain(&next.statements).for_each(|statement| known.learn(statement));
    match &next.exit {
        Exit::Branch(test, then, otherwise) => {
            Some(if known.word(test)? != 0 { *then } else { *otherwise })
        }
        Exit::Switch { value, cases, default } => {
            let word = known.word(value)?;
            Some(
                cases
                    .binary_search_by_key(&word, |(word, _)| *word)
                    .map_or(*default, |at| cases[at].1),
            )
        }
        _ => None,
    }
}

/// Each assignment so far, with its value if that is a constant.
#[derive(Default)]
struct Known(SmallVec<(LocalId, Option<u64>), { MAX_SEARCHED + MAX_COPIED }>);

impl Known {
    fn learn(&mut self, statement: &Statement) {
        let word = if let Statement::Set(_, value) = statement { self.word(value) } else { None };
        self.0.extend(statement.assigned().map(|local| (local, word)));
    }

    fn word(&self, expr: &Expr) -> Option<u64> {
        match expr {
            Expr::Const(_, word) => Some(*word),
            Expr::Local(local) => self.0.iter().rfind(|(assigned, _)| assigned == local)?.1,
            Expr::Compare(op, ty, pair) => {
                Some(op.apply(*ty, self.word(&pair[0])?, self.word(&pair[1])?).into())
            }
            Expr::Convert { from, to, value } => Some(from.convert(self.word(value)?, *to)),
            _ => None,
        }
    }
}
