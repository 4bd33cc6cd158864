//! Scopes, and what runs on each way out of them.
//!
//! Drops and defers are kept on a stack. A jump out of a scope goes through a chain of blocks, one
//! for each clean-up that it passes. Chains are remembered, so all the jumps to one destination
//! share them, and the code stays linear in the size of the function.

use smallvec::SmallVec;

use super::value::{Hold, Value};
use super::{Body, Diverged, Flow};
use crate::mono::{self, TypeId};
use crate::tree::{BlockId, Exit, Expr, LocalId, Statement};

/// How many drops a jump may repeat in order to move a local out instead of copying it.
const MAX_REPEATED_DROPS: usize = 8;

pub struct Cleanup<'a> {
    action: Action<'a>,
    /// The blocks that start here and carry on to each target.
    chains: SmallVec<(Target, BlockId), 1>,
}

#[derive(Clone)]
pub enum Action<'a> {
    /// The value has been taken.
    Nothing,
    Drop {
        value: Value,
        maybe_unassigned: bool,
    },
    Defer(Deferred<'a>),
    /// Runs as a way out begins, and does nothing when its turn comes.
    DeferFirst(Deferred<'a>),
    /// Holds the exception that was unwinding when a defer began. If the defer raises, only one of
    /// the two goes on.
    Unwinding(LocalId),
    /// Unwinding stops at this block.
    Handler(BlockId),
}

#[derive(Clone, Copy)]
pub struct Deferred<'a> {
    pub code: &'a mono::Expr,
    pub activation: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Destination(usize),
    Unwind,
}

/// Where the ways out of a labelled expression, or the branches of a choice, meet.
pub struct Destination {
    block: BlockId,
    /// How many clean-ups are outside it.
    depth: usize,
    /// The locals that its value arrives in.
    value: Value,
    is_reached: bool,
}

impl<'a> Body<'a, '_> {
    pub(super) fn push_cleanup(&mut self, action: Action<'a>) -> usize {
        self.cleanups.push(Cleanup { action, chains: SmallVec::new() });
        self.cleanups.len() - 1
    }

    pub(super) fn push_handler(&mut self, block: BlockId) {
        self.push_cleanup(Action::Handler(block));
    }

    /// `None` if there is nothing to release.
    pub(super) fn push_drop(&mut self, value: &Value, maybe_unassigned: bool) -> Option<usize> {
        self.references(value).next()?;
        Some(self.push_cleanup(Action::Drop { value: value.clone(), maybe_unassigned }))
    }

    pub(super) fn disarm(&mut self, cleanup: usize) {
        self.cleanups[cleanup].action = Action::Nothing;
        self.forget_chains_from(cleanup);
    }

    fn forget_chains_from(&mut self, cleanup: usize) {
        self.cleanups[cleanup..].iter_mut().for_each(|above| above.chains.clear());
    }

    /// The defers above `floor` that go ahead of the other clean-ups, newest first.
    fn first_defers(&self, floor: usize) -> Vec<Deferred<'a>> {
        let cleanups = if self.has_first_defers { &self.cleanups[floor..] } else { &[] };
        let first = cleanups.iter().rev().filter_map(|cleanup| match cleanup.action {
            Action::DeferFirst(deferred) => Some(deferred),
            _ => None,
        });
        first.collect()
    }

    fn run_first_defers(&mut self, floor: usize, carried: Option<&Value>) -> Flow<()> {
        let defers = self.first_defers(floor);
        let had_some = std::mem::take(&mut self.has_first_defers);
        let flow =
            defers.into_iter().try_for_each(|defer| self.perform(Action::Defer(defer), carried));
        self.has_first_defers = had_some;
        flow
    }

    /// Runs the clean-ups that `lower` leaves, after making its value independent of them.
    pub(super) fn scope(&mut self, lower: impl FnOnce(&mut Self) -> Flow<Value>) -> Flow<Value> {
        let mark = self.cleanups.len();
        let value = lower(self).and_then(|value| self.close_scope(mark, value));
        if value.is_err() {
            self.cleanups.truncate(mark);
        }
        value
    }

    fn close_scope(&mut self, mark: usize, mut value: Value) -> Flow<Value> {
        if let Some(owner) = self.dying_owner(&value, mark) {
            value.hold = Hold::Owned(owner);
        }
        let is_idle =
            |cleanup: &Cleanup| matches!(cleanup.action, Action::Nothing | Action::Handler(_));
        if value.hold != Hold::Owned(self.cleanups.len().wrapping_sub(1))
            && self.cleanups[mark..].iter().all(is_idle)
        {
            self.cleanups.truncate(mark);
            return Ok(value);
        }
        let ty = value.ty;
        let value = Value::plain(ty, self.take_frozen(value));
        self.run_first_defers(mark, Some(&value))?;
        while self.cleanups.len() > mark {
            let cleanup = self.cleanups.pop().expect("there are more than `mark`");
            self.perform(cleanup.action, Some(&value))?;
        }
        Ok(self.owned(ty, value.parts))
    }

    /// The drop, at or above `mark`, of a local that `value` is a plain copy of. The value can then
    /// take the local's place, if nothing that runs in between could look at it.
    fn dying_owner(&self, value: &Value, mark: usize) -> Option<usize> {
        let newest = (mark..self.cleanups.len()).rev().take(MAX_REPEATED_DROPS);
        for index in newest.filter(|_| matches!(value.hold, Hold::Borrowed(_))) {
            match &self.cleanups[index].action {
                Action::Drop { value: dying, .. } if dying.parts == value.parts => {
                    return Some(index);
                }
                Action::Drop { .. } | Action::Nothing => {}
                _ => break,
            }
        }
        None
    }

    /// Emits one clean-up, which is no longer on the stack. `carried` is the value that is on its
    /// way past it; `None` means the exception.
    fn perform(&mut self, action: Action<'a>, carried: Option<&Value>) -> Flow<()> {
        match action {
            Action::Nothing | Action::Handler(_) | Action::DeferFirst(_) => {}
            Action::Drop { value, maybe_unassigned } => self.release(&value, maybe_unassigned),
            Action::Unwinding(older) => {
                let exceptions = vec![Expr::Local(older), Expr::Local(self.exception)];
                self.service(Some(self.exception), "supersede", exceptions);
            }
            Action::Defer(Deferred { code, activation }) => {
                let (mark, outer) =
                    (self.cleanups.len(), std::mem::replace(&mut self.activation, activation));
                let older =
                    carried.is_none().then(|| self.new_local(crate::tree::REFERENCE, "unwinding"));
                if let Some(older) = older {
                    self.emit(Statement::Set(older, Expr::Local(self.exception)));
                    self.push_cleanup(Action::Unwinding(older));
                }
                carried.and_then(|value| self.push_drop(value, false));
                let earlier_states = self.function.states.len();
                let flow = self.statement(code);
                for state in self.function.states.values_mut().skip(earlier_states) {
                    state.in_clean_up = true;
                }
                self.cleanups.truncate(mark);
                self.activation = outer;
                flow?;
                if let Some(older) = older {
                    self.emit(Statement::Set(self.exception, Expr::Local(older)));
                }
            }
        }
        Ok(())
    }

    /// A block that runs the lowest `height` clean-ups as far down as `target`, and goes there.
    fn chain(&mut self, target: Target, height: usize) -> BlockId {
        let (floor, mut next) = self.known_chain(target, height);
        if floor == height {
            return next;
        }
        let carried = match target {
            Target::Destination(index) => Some(self.destinations[index].value.clone()),
            Target::Unwind => None,
        };
        // A defer's own exits must see only what is beneath it.
        for mut cleanup in self.cleanups.split_off(floor) {
            if self.cleanups.len() < height {
                if !matches!(cleanup.action, Action::Nothing | Action::Handler(_)) {
                    let block = self.new_block();
                    self.function.blocks[block].cold = target == Target::Unwind;
                    self.in_block(block, |body| {
                        if body.perform(cleanup.action.clone(), carried.as_ref()).is_ok() {
                            body.end_block(Exit::Jump(next));
                        }
                    });
                    next = block;
                }
                cleanup.chains.push((target, next));
            }
            self.cleanups.push(cleanup);
        }
        next
    }

    /// How many clean-ups an existing block already deals with, and that block.
    fn known_chain(&self, target: Target, height: usize) -> (usize, BlockId) {
        for floor in (1..=height).rev() {
            let cleanup = &self.cleanups[floor - 1];
            match (target, &cleanup.action) {
                (Target::Unwind, Action::Handler(block)) => return (floor, *block),
                (Target::Destination(index), _) if self.destinations[index].depth == floor => {
                    return (floor, self.destinations[index].block);
                }
                _ => {}
            }
            if let Some((_, block)) = cleanup.chains.iter().find(|(known, _)| *known == target) {
                return (floor, *block);
            }
        }
        unreachable!("the function's own handler is beneath everything")
    }

    /// Where to go with an exception in `self.exception`.
    pub(super) fn unwind_block(&mut self) -> BlockId {
        let chain = self.chain(Target::Unwind, self.cleanups.len());
        if !self.has_first_defers {
            return chain;
        }
        let is_handler = |cleanup: &Cleanup| matches!(cleanup.action, Action::Handler(_));
        let (floor, block) =
            (self.cleanups.iter().rposition(is_handler).unwrap_or(0), self.cold_block());
        self.in_block(block, |body| {
            if body.run_first_defers(floor, None).is_ok() {
                body.end_block(Exit::Jump(chain));
            }
        });
        block
    }

    pub(super) fn unwind<T>(&mut self) -> Flow<T> {
        let block = self.unwind_block();
        self.diverge(Exit::Jump(block))
    }

    /// Lowers something that may leave by `jump`ing to the destination that it is given, or by
    /// ending with a value.
    pub(super) fn with_destination(
        &mut self,
        ty: TypeId,
        lower: impl FnOnce(&mut Self, usize) -> Flow<Value>,
    ) -> Flow<Value> {
        let (index, depth, block) =
            (self.destinations.len(), self.cleanups.len(), self.new_block());
        let parts =
            self.leaves(ty).iter().map(|leaf| Expr::Local(self.new_local(leaf.number(), "")));
        let value = Value::plain(ty, parts);
        self.destinations.push(Destination { block, depth, value, is_reached: false });

        let ending = self.scope(|body| lower(body, index));
        if !self.destinations[index].is_reached {
            return ending;
        }
        if let Ok(value) = ending {
            let Err(Diverged) = self.jump::<std::convert::Infallible>(index, value);
        }
        self.cleanups.truncate(depth);
        self.block = block;
        Ok(self.owned(ty, self.destinations[index].value.parts.clone()))
    }

    /// Leaves for a destination, with its value.
    pub(super) fn jump<T>(&mut self, destination: usize, value: Value) -> Flow<T> {
        let Destination { depth, value: arrival, is_reached, .. } =
            &mut self.destinations[destination];
        *is_reached = true;
        let (depth, arrival) = (*depth, arrival.clone());

        let owner = self.dying_owner(&value, depth).filter(|_| self.first_defers(depth).is_empty());
        let parts = if owner.is_some() { value.parts } else { self.take(value) };
        self.assign_locals(&arrival.parts, parts);
        self.run_first_defers(depth, Some(&arrival))?;
        let height = owner.unwrap_or(self.cleanups.len());
        for passed in (height + 1..self.cleanups.len()).rev() {
            self.perform(self.cleanups[passed].action.clone(), None)?;
        }
        let chain = self.chain(Target::Destination(destination), height);
        self.diverge(Exit::Jump(chain))
    }
}
