//! What is known at one point of a body, on every path that reaches it.

use std::ops::Range;
use std::rc::Rc;

use super::Typer;
use crate::check::typed::Role;
use crate::check::types::Ty;
use crate::mono::LocalId;
use crate::source::Span;

/// A list that the paths of a branch share, until one of them changes it.
#[derive(Clone)]
struct Facts<T>(Option<Rc<Vec<T>>>);

impl<T> std::ops::Deref for Facts<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_deref().map_or(&[], |facts| facts)
    }
}

impl<T: Clone> Facts<T> {
    fn edit(&mut self) -> &mut Vec<T> {
        Rc::make_mut(self.0.get_or_insert_default())
    }

    fn retain(&mut self, holds: impl Fn(&T) -> bool) {
        if !self.iter().all(&holds) {
            self.edit().retain(holds);
        }
    }

    fn truncate(&mut self, length: usize) {
        if length < self.len() {
            self.edit().truncate(length);
        }
    }
}

/// Holds only the locals that something is known about, in order.
#[derive(Clone)]
pub struct Flow {
    pub is_reachable: bool,
    /// Locals without a zero value that may not have been assigned.
    unassigned: Facts<LocalId>,
    /// Locals that hold a narrower type than they are declared with. One that is narrowed again
    /// keeps its wider type too, for where paths join.
    narrowed: Facts<(LocalId, Ty)>,
    moved: Facts<(LocalId, Moved)>,
}

#[derive(Clone, Copy)]
pub struct Moved {
    /// On every path, rather than on some.
    pub is_certain: bool,
    pub at: Span,
}

impl Default for Flow {
    fn default() -> Self {
        Self { is_reachable: true, ..Self::UNREACHABLE }
    }
}

impl Flow {
    pub const UNREACHABLE: Self = Self {
        is_reachable: false,
        unassigned: Facts(None),
        narrowed: Facts(None),
        moved: Facts(None),
    };

    /// A path that forks from this one and never runs. Its code is still typed with what is known.
    pub fn never_taken(&self) -> Self {
        Self { is_reachable: false, ..self.clone() }
    }

    /// Keeps what also holds on the path `other`.
    pub fn join(&mut self, other: Flow) {
        // Dead code goes by what either path knew.
        if !self.is_reachable && (other.is_reachable || self.narrowed.is_empty()) {
            *self = other;
        } else if other.is_reachable {
            if !std::ptr::eq(&*self.narrowed, &*other.narrowed) {
                self.narrowed.retain(|fact| other.narrowed[other.facts(fact.0)].contains(fact));
            }
            if !std::ptr::eq(&*self.moved, &*other.moved) {
                let ours = self.moved.edit();
                for (local, moved) in ours.iter_mut() {
                    moved.is_certain &= other.moved(*local).is_some_and(|it| it.is_certain);
                }
                ours.extend(
                    other
                        .moved
                        .iter()
                        .map(|&(it, moved)| (it, Moved { is_certain: false, ..moved })),
                );
                ours.sort_by_key(|&(local, _)| local);
                ours.dedup_by_key(|(local, _)| *local);
            }
            if !other.unassigned.is_empty() && !std::ptr::eq(&*self.unassigned, &*other.unassigned)
            {
                let unassigned = self.unassigned.edit();
                unassigned.extend(&*other.unassigned);
                unassigned.sort();
                unassigned.dedup();
            }
        }
    }

    pub fn declare_unassigned(&mut self, local: LocalId) {
        self.unassigned.edit().push(local);
    }

    pub fn may_be_unassigned(&self, local: LocalId) -> bool {
        self.is_reachable && self.unassigned.binary_search(&local).is_ok()
    }

    pub fn moved(&self, local: LocalId) -> Option<Moved> {
        let found = self.moved.binary_search_by_key(&local, |&(other, _)| other);
        found.ok().filter(|_| self.is_reachable).map(|index| self.moved[index].1)
    }

    pub fn note_move(&mut self, local: LocalId, at: Span) {
        if let Err(index) = self.moved.binary_search_by_key(&local, |&(other, _)| other) {
            self.moved.edit().insert(index, (local, Moved { is_certain: true, at }));
        }
    }

    pub fn assign(&mut self, local: LocalId) {
        if let Ok(index) = self.moved.binary_search_by_key(&local, |&(other, _)| other) {
            self.moved.edit().remove(index);
        }
        if let Ok(index) = self.unassigned.binary_search(&local) {
            self.unassigned.edit().remove(index);
        }
        self.widen(local);
    }

    /// Adds the assignments that a `finally` block makes, given the flow at its end.
    pub fn pass_through(&mut self, finally: &Flow) {
        self.is_reachable &= finally.is_reachable;
        self.unassigned.retain(|&local| finally.may_be_unassigned(local));
    }

    fn facts(&self, local: LocalId) -> Range<usize> {
        let start = self.narrowed.partition_point(|&(other, _)| other < local);
        start..self.narrowed.partition_point(|&(other, _)| other <= local)
    }

    fn widen(&mut self, local: LocalId) {
        let facts = self.facts(local);
        if !facts.is_empty() {
            self.narrowed.edit().drain(facts);
        }
    }

    pub fn narrow(&mut self, local: LocalId, ty: Ty) {
        let end = self.facts(local).end;
        self.narrowed.edit().insert(end, (local, ty));
    }

    pub fn narrowed(&self, local: LocalId) -> Option<Ty> {
        self.narrowed[self.facts(local)].last().map(|&(_, ty)| ty)
    }

    /// Forgets the locals from `first` on, whose scope has ended.
    pub fn close_scope(&mut self, first: LocalId) {
        self.moved.truncate(self.moved.partition_point(|&(local, _)| local < first));
        self.unassigned.truncate(self.unassigned.partition_point(|&local| local < first));
        self.narrowed.truncate(self.narrowed.partition_point(|&(local, _)| local < first));
    }
}

impl Typer<'_, '_> {
    /// Goes on with `flow`, and gives the flow so far.
    pub(super) fn switch_flow(&mut self, flow: Flow) -> Flow {
        std::mem::replace(&mut self.flow, flow)
    }

    /// Takes out of the flow what holds from `position` to the end of the scope, whatever the path.
    /// A long body would otherwise copy all of it at every branch.
    pub(super) fn settle_narrowing(&mut self, position: u32) {
        while let Some(&(local, ty)) = self.flow.narrowed.last()
            && local >= self.scope_start
            && let name = &self.builder.locals[local].name
            && !self.assignments.after(name, position)
            && !self.assignments.is_deferred(name, position)
        {
            self.narrowed_for_good.insert(local, ty);
            self.flow.widen(local);
        }
    }

    /// The code in `span` may have run: forgets the narrowing of what it assigns.
    pub(super) fn forget_assigned(&mut self, span: Span) {
        let (assignments, locals) = (&self.assignments, &self.builder.locals);
        self.flow.narrowed.retain(|&(local, _)| !assignments.within(&locals[local].name, span));
    }

    /// Like `forget_assigned` for a clean-up, which runs on `break` and `continue` too.
    pub(super) fn forget_on_every_exit(&mut self, span: Span) {
        let (assignments, locals) = (&self.assignments, &self.builder.locals);
        let jumps = self.frame.loops.last_mut().map(|it| [&mut it.breaks, &mut it.continues]);
        for flow in jumps.into_iter().flatten().chain([&mut self.flow]) {
            flow.narrowed.retain(|&(local, _)| !assignments.within(&locals[local].name, span));
        }
    }

    /// Types code that is written at `start` but runs later, and gives the flow at its end.
    pub(super) fn run_later<T>(
        &mut self,
        start: u32,
        work: impl FnOnce(&mut Self) -> T,
    ) -> (T, Flow) {
        self.regions.push(start);
        let mut later = self.flow.clone();
        later.narrowed.retain(|&(local, _)| self.is_settled(local));
        let now = self.switch_flow(later);
        let result = work(self);
        self.regions.pop();
        (result, self.switch_flow(now))
    }

    /// Whether `local` gets its last value before the loops and closures around the node start.
    fn is_settled(&self, local: LocalId) -> bool {
        let local = &self.builder.locals[local];
        let region = self.regions.iter().find(|&&start| start > local.at.start);
        let Some(&start) = region else { return true };
        // A closure may outlive a `defer` that is written before it.
        let in_closure = local.depth < self.outer_frames.len();
        !(self.assignments.after(&local.name, start)
            || (in_closure && self.assignments.is_deferred(&local.name, start)))
    }

    /// Whether only this frame's own statements can change `local`.
    pub(super) fn is_steady(&self, id: LocalId) -> bool {
        let local = &self.builder.locals[id];
        local.role != Role::InOut
            && !self.assignments.by_closure(&local.name, local.at)
            && (local.depth == self.outer_frames.len() || self.is_settled(id))
    }
}
