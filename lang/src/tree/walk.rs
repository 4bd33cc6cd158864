//! What each piece of a function reads, writes, and jumps to.

use super::{
    Address, Block, BlockId, Continuation, Exit, Expr, Function, LocalId, Panic, StateId, Statement,
};

impl Expr {
    /// Calls `visit` with this expression and all inside it.
    pub fn walk(&self, visit: &mut impl FnMut(&Expr)) {
        visit(self);
        match self {
            Self::Const(..)
            | Self::Local(_)
            | Self::Literal(_)
            | Self::Statics
            | Self::HasRegistered
            | Self::StackIsLow => {}
            Self::Load(_, address) => address.operands().for_each(|operand| operand.walk(visit)),
            Self::ArrayLength(only)
            | Self::StringLength(only)
            | Self::IsAscii(only)
            | Self::ClassOf(only)
            | Self::Settled(_, only, _)
            | Self::Unary(_, _, only)
            | Self::Convert { value: only, .. }
            | Self::Reinterpret { value: only, .. }
            | Self::HasOneReference(only)
            | Self::IsShared(only) => only.walk(visit),
            Self::Binary(_, _, pair) | Self::Compare(_, _, pair) => {
                pair.iter().for_each(|operand| operand.walk(visit));
            }
        }
    }

    pub fn for_each_local(&self, mut visit: impl FnMut(LocalId)) {
        self.walk(&mut |expr| {
            if let Self::Local(local) = expr {
                visit(*local);
            }
        });
    }
}

impl Address {
    fn operands(&self) -> impl Iterator<Item = &Expr> {
        std::iter::once(&self.object).chain(self.index.as_ref().map(|(index, _)| index))
    }
}

impl Panic {
    fn operands(&self) -> impl Iterator<Item = &Expr> {
        std::iter::once(&self.message).chain(&self.details)
    }
}

impl Statement {
    pub fn for_each_operand(&self, mut visit: impl FnMut(&Expr)) {
        match self {
            Self::Set(_, only)
            | Self::Retain { object: only, .. }
            | Self::Release { object: only, .. }
            | Self::NewArray(_, _, only) => visit(only),
            Self::Store(_, address, value) => address.operands().chain([value]).for_each(visit),
            Self::Check(holds, panic) => panic.operands().chain([holds]).for_each(visit),
            Self::New(..) | Self::Mark(_) => {}
            Self::Start(_, _, args) | Self::Native(_, _, args) => args.iter().for_each(visit),
        }
    }

    pub fn assigned(&self) -> Option<LocalId> {
        match *self {
            Self::Set(local, _)
            | Self::New(local, _)
            | Self::NewArray(local, ..)
            | Self::Start(local, ..) => Some(local),
            Self::Native(local, ..) => local,
            Self::Store(..)
            | Self::Retain { .. }
            | Self::Release { .. }
            | Self::Check(..)
            | Self::Mark(_) => None,
        }
    }
}

impl Block {
    /// Whether it loads from, or stores to, an address that another task may write to.
    pub fn has_contended_access(&self) -> bool {
        let mut found = self.statements.iter().any(
            |statement| matches!(statement, Statement::Store(_, address, _) if address.is_contended),
        );
        let mut visit = |operand: &Expr| {
            operand.walk(&mut |expr| {
                found |= matches!(expr, Expr::Load(_, address) if address.is_contended);
            });
        };
        self.statements.iter().for_each(|statement| statement.for_each_operand(&mut visit));
        self.exit.for_each_operand(visit);
        found
    }
}

impl Exit {
    /// The state that it may suspend in.
    pub fn state(&self) -> Option<StateId> {
        match self {
            Self::Call(call) => call.state,
            Self::Yield(state) | Self::Wait(state, ..) => Some(*state),
            _ => None,
        }
    }

    pub fn for_each_operand(&self, mut visit: impl FnMut(&Expr)) {
        match self {
            Self::Jump(_) | Self::Yield(_) | Self::Unreachable => {}
            Self::Branch(only, ..) | Self::Switch { value: only, .. } => visit(only),
            Self::Call(call) => call.args.iter().for_each(visit),
            Self::Wait(_, _, args) => args.iter().for_each(visit),
            Self::Return { results, exception } => results.iter().chain(exception).for_each(visit),
            Self::Panic(panic) => panic.operands().for_each(visit),
        }
    }
}

impl Continuation {
    pub fn targets(&self) -> impl Iterator<Item = BlockId> {
        std::iter::once(self.returned).chain(self.raised.map(|(_, handler)| handler))
    }

    pub fn assigned(&self) -> impl Iterator<Item = LocalId> {
        self.results.iter().copied().chain(self.raised.map(|(exception, _)| exception))
    }
}

impl Function {
    /// Where a block goes after its call or wait, if it ends in one.
    pub fn continuation(&self, block: BlockId) -> Option<&Continuation> {
        match &self.blocks[block].exit {
            Exit::Call(call) => Some(&call.then),
            Exit::Yield(state) | Exit::Wait(state, ..) => Some(&self.states[*state].then),
            _ => None,
        }
    }

    pub fn for_each_successor(&self, block: BlockId, mut visit: impl FnMut(BlockId)) {
        match &self.blocks[block].exit {
            Exit::Jump(target) => visit(*target),
            Exit::Branch(_, then, otherwise) => [*then, *otherwise].into_iter().for_each(visit),
            Exit::Switch { cases, default, .. } => {
                cases.iter().map(|(_, target)| *target).chain([*default]).for_each(visit);
            }
            _ => {
                self.continuation(block).into_iter().flat_map(Continuation::targets).for_each(visit)
            }
        }
    }
}
