//! Access paths: a root value, and the fields and elements that lead from it to a place.

use crate::number::BinaryOp;

#[derive(Clone, PartialEq)]
pub(super) struct Path {
    /// Roots are numbered in order of creation. `None` if the value could be anywhere.
    pub root: Option<usize>,
    /// Whether the function owns the root, and no closure can reach it.
    pub is_root_owned: bool,
    pub steps: Vec<Step>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Step {
    pub projection: Projection,
    /// Whether other code may hold the reference that it goes through: as a copy, or as the `self`
    /// of a `deinit`.
    pub is_aliased: bool,
}

#[derive(Clone, PartialEq)]
pub(super) enum Projection {
    /// A field, or a payload of an enum, by position.
    Field(usize),
    ConstantIndex(i128),
    /// The element whose index is the current value of this place.
    VariableIndex(Path),
    /// The element whose index is the result of an integer operator on two known indices.
    ComputedIndex(BinaryOp, Box<[Projection; 2]>),
    UnknownIndex,
}

impl Projection {
    /// An index in `cursors` has another value in `other` than in `self`.
    fn is_disjoint(&self, other: &Self, cursors: &[Path]) -> bool {
        match (self, other) {
            (Self::Field(a), Self::Field(b)) => a != b,
            (Self::ConstantIndex(a), Self::ConstantIndex(b)) => a != b,
            (Self::VariableIndex(a), Self::VariableIndex(b)) => a == b && cursors.contains(a),
            _ => false,
        }
    }

    /// Whether the index depends on a place whose value `has_changed`.
    fn is_stale(&self, has_changed: &impl Fn(&Path) -> bool) -> bool {
        match self {
            Self::VariableIndex(index) => {
                has_changed(index)
                    || index.steps.iter().any(|step| step.projection.is_stale(has_changed))
            }
            Self::ComputedIndex(_, operands) => operands.iter().any(|it| it.is_stale(has_changed)),
            Self::Field(_) | Self::ConstantIndex(_) | Self::UnknownIndex => false,
        }
    }
}

impl Path {
    pub const UNKNOWN: Self = Self { root: None, is_root_owned: false, steps: Vec::new() };

    pub fn project(mut self, projection: Projection, is_aliased: bool) -> Self {
        self.steps.push(Step { projection, is_aliased });
        self
    }

    pub fn has_aliased_step(&self) -> bool {
        self.steps.iter().any(|step| step.is_aliased)
    }

    /// Whether only this function can reach the place.
    pub fn is_exclusive(&self) -> bool {
        self.is_root_owned && !self.has_aliased_step()
    }

    /// Whether an equal path certainly denotes the same place.
    pub fn is_known(&self) -> bool {
        self.root.is_some()
            && self.steps.iter().all(|step| step.projection != Projection::UnknownIndex)
    }

    /// The index of the first step at which the two paths certainly differ.
    fn find_divergence(&self, other: &Self, cursors: &[Path]) -> Option<usize> {
        let mut pairs = self.steps.iter().zip(&other.steps);
        pairs.position(|(a, b)| a.projection.is_disjoint(&b.projection, cursors))
    }

    /// Whether the paths have one root, and one place may contain the other.
    pub fn overlaps(&self, other: &Self, cursors: &[Path]) -> bool {
        self.root == other.root && self.find_divergence(other, cursors).is_none()
    }

    /// Whether the places may overlap by way of references that the paths do not show.
    pub fn may_alias(&self, other: &Self, cursors: &[Path]) -> bool {
        let are_siblings = self.root == other.root
            && self.find_divergence(other, cursors).is_some_and(|index| {
                let mut rest = self.steps[index + 1..].iter().chain(&other.steps[index + 1..]);
                rest.all(|step| !step.is_aliased)
            });
        !self.is_exclusive() && !other.is_exclusive() && !are_siblings
    }

    /// If this place is certainly within `prefix`, makes it the same part of `new_root` instead.
    pub fn rebase(&mut self, prefix: &Self, new_root: &Self) {
        if prefix.is_known() && self.root == prefix.root && self.steps.starts_with(&prefix.steps) {
            *self = Self { steps: self.steps.split_off(prefix.steps.len()), ..new_root.clone() };
        }
    }

    /// Forgets each index whose value `has_changed`.
    pub fn invalidate_indices(&mut self, has_changed: &impl Fn(&Path) -> bool) {
        for step in &mut self.steps {
            if step.projection.is_stale(has_changed) {
                step.projection = Projection::UnknownIndex;
            }
        }
    }
}
