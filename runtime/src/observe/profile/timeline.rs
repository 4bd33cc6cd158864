//! Who ran when on one thread, in bounded memory.

use super::places::ChainId;
use crate::clock::Nanos;
use crate::limits::MAX_TIMELINE_SLICES;
use crate::observe::Tier;

#[derive(Clone, Copy)]
pub struct Slice {
    pub start: Nanos,
    pub end: Nanos,
    pub chain: ChainId,
    pub tier: Tier,
}

#[derive(Default)]
pub(super) struct Timeline {
    slices: Vec<Slice>,
    /// Neighbours that fit in this much time are merged. It grows whenever there are too many.
    grain: Nanos,
}

impl Timeline {
    pub fn push(&mut self, slice: Slice) {
        if !self.slices.last_mut().is_some_and(|last| merge(last, slice, self.grain)) {
            self.slices.push(slice);
        }
        if self.slices.len() > MAX_TIMELINE_SLICES {
            while self.slices.len() > MAX_TIMELINE_SLICES / 4 * 3 {
                self.grain = self.grain.saturating_mul(2).max(128);
                self.slices.dedup_by(|next, last| merge(last, *next, self.grain));
            }
        }
    }

    pub fn into_slices(self) -> Vec<Slice> {
        self.slices
    }
}

/// The longer of the two gives its name to both.
fn merge(last: &mut Slice, next: Slice, grain: Nanos) -> bool {
    let continues = (last.end, last.chain, last.tier) == (next.start, next.chain, next.tier);
    let merges = continues || next.end - last.start <= grain;
    if merges {
        let longer = if next.end - next.start > last.end - last.start { next } else { *last };
        *last = Slice { start: last.start, end: next.end, ..longer };
    }
    merges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_is_coarsened_but_keeps_its_stall() {
        let (mut timeline, mut now) = (Timeline::default(), 0);
        for step in 0..3 * MAX_TIMELINE_SLICES {
            let (time, chain) = if step == 1000 { (60_000_000, 7) } else { (40, step as u32 % 2) };
            let chain = ChainId(chain);
            timeline.push(Slice { start: now, end: now + time, chain, tier: Tier::Jit });
            now += time + 10;
        }
        let slices = timeline.into_slices();
        assert!(slices.len() <= MAX_TIMELINE_SLICES);
        assert_eq!((slices[0].start, slices[slices.len() - 1].end), (0, now - 10));
        let stalls: Vec<_> = slices.iter().filter(|slice| slice.chain == ChainId(7)).collect();
        assert_eq!(stalls.iter().map(|it| it.end - it.start).collect::<Vec<_>>(), [60_000_000]);
    }
}
