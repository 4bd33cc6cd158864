//! The facts that hold at one point of a body.

use rustc_hash::FxHashMap;

use crate::check::rules::generic_copies::paths::Path;
use crate::check::types::Ty;
use crate::mono::LocalId;
use crate::source::Span;

#[derive(Clone, PartialEq)]
pub(super) struct ProvisionalMove {
    pub path: Path,
    pub ty: Ty,
    pub at: Span,
}

#[derive(Clone, Default)]
pub(super) struct State {
    pub is_unreachable: bool,
    pub moves: Vec<ProvisionalMove>,
    /// The place that each borrowed binding or temporary refers to.
    pub aliases: FxHashMap<LocalId, Path>,
}

impl State {
    pub fn unreachable() -> Self {
        Self { is_unreachable: true, ..Self::default() }
    }

    pub fn join(&mut self, other: Self) {
        if self.is_unreachable {
            *self = other;
        } else if !other.is_unreachable {
            self.aliases.retain(|local, path| other.aliases.get(local) == Some(path));
            self.add_moves(&other.moves);
        }
    }

    pub fn add_moves(&mut self, moves: &[ProvisionalMove]) {
        for added in moves {
            if !self.moves.contains(added) {
                self.moves.push(added.clone());
            }
        }
    }

    pub fn iter_paths(&mut self) -> impl Iterator<Item = &mut Path> {
        self.moves.iter_mut().map(|it| &mut it.path).chain(self.aliases.values_mut())
    }

    pub fn invalidate_indices(&mut self, has_changed: impl Fn(&Path) -> bool) {
        self.iter_paths().for_each(|path| path.invalidate_indices(&has_changed));
    }
}
