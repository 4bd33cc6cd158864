//! Numbers the chains of a program, and the places where they wait.

use std::num::NonZeroU32;

use rustc_hash::FxHashMap;

use crate::limits::MAX_PROFILED_CHAINS;
use crate::observe::Wait;

/// A function, together with the coroutines that led to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChainId(pub u32);

impl ChainId {
    /// No coroutine at all: the chain that each task's own function extends.
    pub const ROOT: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlaceId(pub(super) NonZeroU32);

/// Where a suspended coroutine is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub chain: ChainId,
    /// `None` for one of the library's, whose time belongs to the chain that made it.
    pub function: Option<u32>,
    /// `None` if it has not started.
    pub wait: Option<Wait>,
}

#[derive(Default)]
pub(super) struct Places {
    /// For each chain after the root: the one that it extends, and by which function.
    pub chains: Vec<(ChainId, u32)>,
    chain_ids: FxHashMap<(ChainId, u32), ChainId>,
    places: Vec<Place>,
    place_ids: FxHashMap<Place, PlaceId>,
}

impl Places {
    pub fn link(&self, chain: ChainId) -> Option<(ChainId, u32)> {
        Some(self.chains[chain.0.checked_sub(1)? as usize])
    }

    /// A recursion folds back onto its first call, so that depth costs nothing.
    pub fn extend(&mut self, outer: ChainId, function: u32) -> ChainId {
        let mut ancestor = outer;
        while let Some((next, last)) = self.link(ancestor) {
            if last == function {
                return ancestor;
            }
            ancestor = next;
        }
        let is_refused = self.chains.len() >= MAX_PROFILED_CHAINS
            && !self.chain_ids.contains_key(&(outer, function));
        let link = (if is_refused { ChainId::ROOT } else { outer }, function);
        *self.chain_ids.entry(link).or_insert_with(|| {
            self.chains.push(link);
            ChainId(self.chains.len() as u32)
        })
    }

    pub fn id(&mut self, place: Place) -> PlaceId {
        *self.place_ids.entry(place).or_insert_with(|| {
            self.places.push(place);
            PlaceId(NonZeroU32::MIN.saturating_add(self.places.len() as u32 - 1))
        })
    }

    pub fn place(&self, id: PlaceId) -> Place {
        self.places[id.0.get() as usize - 1]
    }
}
