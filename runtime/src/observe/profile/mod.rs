//! Counts resumes and times waits, at a few nanoseconds each.
//!
//! Counts are exact. A thread reads the clock at every resume and suspend for as long as that costs
//! it little. When steps come faster, it goes by the ticks of the sampler instead, which charges
//! each tick to whoever was running when it ended. See `sampler.rs`.
//!
//! The same [`Ledger`] adds up a recorded trace.

mod ledger;
mod places;
mod sampler;
mod tally;
mod timeline;

use std::sync::atomic::AtomicU32;

use sampler::{Pace, Sampler};

pub use ledger::{ChainTotal, Ledger, Profile, SlowStep, WaitTotal};
pub use places::{ChainId, PlaceId};
pub use sampler::start;
pub use tally::{Running, Tally};
pub use timeline::Slice;

use super::steps::{Birth, Outer, Token, Watcher};
use super::{Tier, Wait};
use crate::{Frame, Routine, Status, World};

pub(super) fn is_on() -> bool {
    Sampler::get().is_some()
}

/// Keeps the tally of a thread that runs guest code.
pub(super) struct Counting {
    world: &'static World,
    tally: Tally,
    pace: Pace,
    /// The tier of a lap that has been undone, until its resume.
    undone: Option<Tier>,
}

impl Counting {
    pub fn new(world: &'static World) -> Option<Self> {
        let (tally, pace) = Sampler::get()?.enrol();
        Some(Self { world, tally, pace, undone: None })
    }

    pub fn mark(&self) -> &'static AtomicU32 {
        self.tally.mark()
    }

    #[inline]
    fn keep_time(&mut self, running: Option<&mut Running>) {
        if self.tally.is_behind() {
            self.pace.catch_up(&mut self.tally, running);
        }
    }
}

impl Drop for Counting {
    fn drop(&mut self) {
        self.pace.retire(&mut self.tally);
    }
}

impl Watcher for Counting {
    type Running = Running;

    fn create(&mut self, birth: Birth, maker: Option<&Running>) -> Token {
        let function = birth.is_shown().then(|| birth.frame.routine().id);
        self.tally.create(function, maker.filter(|_| !birth.is_task).map(Running::chain)).0
    }

    #[inline]
    fn resume(&mut self, token: Token, code: &Routine, outer: Option<&mut Running>) -> Running {
        // The time since a lap began is the coroutine's own, and is charged when its step ends.
        if let Some(tier) = self.undone.take() {
            return self.tally.resume(PlaceId(token), tier);
        }
        self.keep_time(outer);
        self.tally.resume(PlaceId(token), Tier::of(code, self.world))
    }

    #[inline]
    fn suspend(
        &mut self,
        mut running: Running,
        wait: Wait,
        outer: Option<Outer<Running>>,
    ) -> Token {
        self.keep_time(Some(&mut running));
        self.tally.suspend(running, wait, outer.map(|outer| (outer.running, outer.is_caller))).0
    }

    #[inline]
    fn begin_lap(&mut self, token: Token, frame: Frame) -> bool {
        // As an index, the tier would keep the count waiting on the loads that find it.
        match Tier::of(frame.routine(), self.world) {
            _ if self.tally.is_behind() => false,
            Tier::Jit => self.tally.begin_lap(PlaceId(token), Tier::Jit),
            Tier::Interp => {
                std::hint::cold_path();
                self.tally.begin_lap(PlaceId(token), Tier::Interp)
            }
        }
    }

    #[inline]
    fn end_lap(&mut self) -> bool {
        self.tally.end_lap()
    }

    fn undo_lap(&mut self) {
        self.undone = self.tally.undo_lap();
    }

    fn finish(
        &mut self,
        mut running: Running,
        _: Status,
        outer: Option<Outer<Running>>,
        _: Option<Token>,
    ) {
        self.keep_time(Some(&mut running));
        self.tally.finish(running, outer.map(|outer| (outer.running, outer.is_caller)));
    }
}
