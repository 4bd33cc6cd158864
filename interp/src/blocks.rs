//! A function's blocks, turned into steps a few at a time as they are reached.
//!
//! A step holds the first step of each block that it can go on to, if that lies a little way ahead.
//! Any other jump goes back to the activation's loop. So steps form no cycle, and the native stack
//! is bounded whether or not their calls become jumps.

use std::sync::OnceLock;

use hotframe_lang::tree::{BlockId, Function};

use crate::Interpreted;
use crate::activation::{LoopHead, Scope};
use crate::node::{Flow, Step};

/// How many blocks in a row can hold one another's steps.
const GROUP: u32 = 32;

pub struct Blocks(Box<[OnceLock<Step>]>);

impl Blocks {
    pub fn new(function: &Function) -> Self {
        Self(function.blocks.keys().map(|_| OnceLock::new()).collect())
    }
}

/// The way into a block by the activation's loop.
#[derive(Clone, Copy)]
pub struct Gate {
    code: &'static Interpreted,
    id: BlockId,
    step: &'static OnceLock<Step>,
    counted: Option<LoopHead>,
}

impl Gate {
    /// Counts a turn, and hands over to compiled code if there is some.
    #[inline(always)]
    pub fn pass_or(self, scope: Scope, interpret: impl FnOnce() -> Flow) -> Flow {
        match self.counted.and_then(|head| head.reach(scope)) {
            Some(status) => Flow::Done(status),
            None => interpret(),
        }
    }

    #[inline(always)]
    pub fn open(self) -> Flow {
        self.step.get().map_or_else(|| self.code.first_entry(self.id), |&step| Flow::Next(step))
    }
}

impl Interpreted {
    #[inline(always)]
    pub fn block(&'static self, id: BlockId) -> Step {
        *self.blocks.0[id.as_u32() as usize].get_or_init(move || self.steps(id))
    }

    pub fn gate(&'static self, id: BlockId) -> Gate {
        let counted = LoopHead::at(self, id);
        Gate { code: self, id, step: &self.blocks.0[id.as_u32() as usize], counted }
    }

    /// The step by which the block `from`, or else a resume, goes to a block.
    pub fn jump(&'static self, from: Option<BlockId>, to: BlockId) -> Step {
        let is_near = from.is_none_or(|it| it < to && it.as_u32() / GROUP == to.as_u32() / GROUP);
        match self.gate(to) {
            gate @ Gate { counted: Some(_), .. } => {
                Step::new(move |scope| gate.pass_or(scope, || gate.open()))
            }
            _ if is_near && !self.function.blocks[to].cold => self.block(to),
            gate => Step::new(move |_| gate.open()),
        }
    }

    #[cold]
    #[inline(never)]
    fn first_entry(&'static self, id: BlockId) -> Flow {
        Flow::Next(self.block(id))
    }
}
