//! Values, and who keeps their references alive.
//!
//! A value is lazy: its parts are expression trees that have not been evaluated, and its
//! references are borrowed wherever they can be. It is pinned down, and retained, only when
//! something that happens before its use could change or free it.

use smallvec::SmallVec;

use super::{Body, Flow};
use crate::lower::layout::Leaf;
use crate::mono::{self, ExprKind, TypeId};
use crate::tree::{Expr, Statement};

pub type Parts = SmallVec<Expr, 1>;

#[derive(Clone)]
pub struct Value {
    /// One for each leaf of the type.
    pub parts: Parts,
    pub ty: TypeId,
    pub hold: Hold,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hold {
    /// Something else holds the references, at least until one of these happens.
    Borrowed(Changes),
    /// The clean-up at this index releases them, unless the value is taken first.
    Owned(usize),
}

impl Hold {
    pub const LENT: Self = Self::Borrowed(Changes::NONE);
    pub const VARIABLE: Self = Self::Borrowed(Changes { variables: true, ..Changes::NONE });

    /// How a part of a value is held. What owns the whole keeps it to the end of the scope.
    pub fn borrow(self) -> Changes {
        match self {
            Self::Borrowed(until) => until,
            Self::Owned(_) => Changes::NONE,
        }
    }
}

/// What code may do to a value that is waiting to be used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Changes {
    /// Assign to a local of any type.
    pub locals: bool,
    /// Overwrite a reference in a local.
    pub variables: bool,
    /// Overwrite a reference in the heap.
    pub heap: bool,
}

impl Changes {
    pub const NONE: Self = Self { locals: false, variables: false, heap: false };
    pub const HEAP: Self = Self { heap: true, ..Self::NONE };
    pub const ALL: Self = Self { locals: true, variables: true, heap: true };

    pub fn and(self, other: Self) -> Self {
        Self {
            locals: self.locals | other.locals,
            variables: self.variables | other.variables,
            heap: self.heap | other.heap,
        }
    }

    /// Whether one may free what is borrowed until the other.
    pub fn overlaps(self, other: Self) -> bool {
        (self.variables && other.variables) || (self.heap && other.heap)
    }
}

/// What runs between a value and its use: `None` if nothing that could write to memory.
pub type Meanwhile = Option<Changes>;

pub fn both(first: Meanwhile, second: Meanwhile) -> Meanwhile {
    first.into_iter().chain(second).reduce(Changes::and)
}

pub fn zeroes(leaves: &[Leaf]) -> Parts {
    leaves.iter().map(|leaf| Expr::Const(leaf.number(), 0)).collect()
}

impl Value {
    /// A value that holds no counted reference.
    pub fn plain(ty: TypeId, parts: impl IntoIterator<Item = Expr>) -> Self {
        Self { parts: parts.into_iter().collect(), ty, hold: Hold::LENT }
    }

    /// The one part of a number, bool or reference.
    pub fn scalar(mut self) -> Expr {
        self.parts.pop().expect("a scalar has one part")
    }
}

impl<'a> Body<'a, '_> {
    /// The parts that are counted references, and whether each may be null.
    pub(super) fn references(
        &self,
        value: &Value,
    ) -> impl DoubleEndedIterator<Item = (Expr, bool)> + use<> {
        let counted =
            value.parts.iter().zip(self.leaves(value.ty)).filter_map(|(part, leaf)| {
                match (part, leaf) {
                    (Expr::Const(..) | Expr::Literal(_), _) | (_, Leaf::Number(_)) => None,
                    (_, Leaf::Reference { nullable }) => Some((part.clone(), *nullable)),
                }
            });
        counted.collect::<SmallVec<_, 1>>().into_iter()
    }

    pub(super) fn retain(&mut self, value: &Value) {
        for (object, nullable) in self.references(value) {
            self.emit(Statement::Retain { object, nullable });
        }
    }

    /// Last to first. With `maybe_unassigned`, even a reference that cannot be null may be.
    pub(super) fn release(&mut self, value: &Value, maybe_unassigned: bool) {
        for (object, nullable) in self.references(value).rev() {
            self.emit(Statement::Release { object, nullable: nullable || maybe_unassigned });
        }
    }

    pub(super) fn freeze_parts(&mut self, parts: Parts) -> Parts {
        parts.into_iter().map(|part| self.freeze(part)).collect()
    }

    /// Wraps frozen parts whose references the caller owns.
    pub(super) fn owned(&mut self, ty: TypeId, parts: impl IntoIterator<Item = Expr>) -> Value {
        let mut value = Value::plain(ty, parts);
        value.hold = self.push_drop(&value, false).map_or(Hold::LENT, Hold::Owned);
        value
    }

    /// Makes the caller the owner of a value's references, which it must put somewhere before
    /// anything can raise. The parts that are not references are still lazy.
    pub(super) fn take(&mut self, mut value: Value) -> Parts {
        match value.hold {
            Hold::Owned(cleanup) => self.disarm(cleanup),
            Hold::Borrowed(_) => {
                for (part, leaf) in value.parts.iter_mut().zip(self.leaves(value.ty)) {
                    if leaf.is_reference() {
                        *part = self.freeze(part.clone());
                    }
                }
                self.retain(&value);
            }
        }
        value.parts
    }

    /// As `take`, with every part frozen.
    pub(super) fn take_frozen(&mut self, value: Value) -> Parts {
        let parts = self.take(value);
        self.freeze_parts(parts)
    }

    /// Keeps a value as it is now, through whatever happens `meanwhile`.
    pub(super) fn pin(&mut self, mut value: Value, meanwhile: Meanwhile) -> Value {
        let Some(changes) = meanwhile else { return value };
        if value.hold.borrow().overlaps(changes) && self.layouts.has_references(value.ty) {
            let ty = value.ty;
            let parts = self.take_frozen(value);
            return self.owned(ty, parts);
        }
        let keep = |part| if changes.locals { self.freeze(part) } else { self.atom(part) };
        value.parts = value.parts.into_iter().map(keep).collect();
        value
    }

    pub(super) fn meanwhile(&self, expr: &'a mono::Expr) -> Meanwhile {
        let subject = self.analysis.subject;
        let mut meanwhile = None;
        expr.walk(&mut |expr| {
            let mut changes = Changes { heap: subject.own_effects(expr).disturbs, ..Changes::NONE };
            match expr.kind {
                ExprKind::Call(callee, _) => changes.heap |= self.call_disturbs(callee),
                ExprKind::Assign { .. }
                | ExprKind::Move(_)
                | ExprKind::CopyOnWrite(_)
                | ExprKind::Native(..)
                | ExprKind::Intrinsic(..) => {}
                _ => return,
            }
            subject.for_each_write(expr, |place| {
                if let ExprKind::Local(_) = place.place_root().kind {
                    changes.locals = true;
                    changes.variables |= self.layouts.has_references(place.ty);
                }
            });
            meanwhile = both(meanwhile, Some(changes));
        });
        meanwhile
    }

    /// For each operand, what happens between its evaluation and the end of `after`.
    pub(super) fn followers(
        &self,
        operands: &[&'a mono::Expr],
        after: Meanwhile,
    ) -> Vec<Meanwhile> {
        let mut followers = vec![after; operands.len()];
        for index in (1..operands.len()).rev() {
            followers[index - 1] = both(followers[index], self.meanwhile(operands[index]));
        }
        followers
    }

    /// Evaluates operands left to right, keeping each good through the rest and through `after`.
    pub(super) fn operands(
        &mut self,
        operands: impl IntoIterator<Item = &'a mono::Expr>,
        after: Meanwhile,
    ) -> Flow<Vec<Value>> {
        let operands: SmallVec<_, 4> = operands.into_iter().collect();
        let followers = self.followers(&operands, after);
        let evaluate =
            |(operand, meanwhile)| self.value(operand).map(|value| self.pin(value, meanwhile));
        operands.into_iter().zip(followers).map(evaluate).collect()
    }

    pub(super) fn scalars<const N: usize>(
        &mut self,
        operands: [&'a mono::Expr; N],
    ) -> Flow<[Expr; N]> {
        let mut values = self.operands(operands, None)?.into_iter();
        Ok([(); N].map(|()| values.next().expect("one for each operand").scalar()))
    }
}
