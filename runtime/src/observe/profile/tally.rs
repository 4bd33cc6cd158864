//! What one thread counts. Only it writes, so its atomics are plain loads and stores.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU32, AtomicU64};

use rustc_hash::FxHashMap;

use super::ledger::{Ledger, Sheet};
use super::places::{ChainId, Place, PlaceId};
use crate::clock::Nanos;
use crate::limits::SLOW_STEP;
use crate::observe::{Tier, Wait};
use crate::sync::lock;

/// How often this thread has left a coroutine at a place, and resumed one from it.
pub(super) struct Counter {
    id: PlaceId,
    pub place: Place,
    pub arrivals: AtomicU64,
    /// By tier.
    pub resumes: [AtomicU64; 2],
    /// By tier: steps that left from here and came back in no time, each a resume and an arrival.
    pub laps: [AtomicU64; 2],
    /// The coroutines there, integrated over time up to `as_of`. It is negative on a thread that
    /// resumes what others have suspended.
    waited: AtomicI64,
    as_of: AtomicU64,
}

impl Counter {
    pub fn waited_until(&self, now: Nanos) -> i64 {
        let resumes: u64 = self.resumes.iter().map(|count| count.load(Relaxed)).sum();
        let waiting = self.arrivals.load(Relaxed).wrapping_sub(resumes) as i64;
        let since = now.saturating_sub(self.as_of.load(Relaxed)) as i64;
        self.waited.load(Relaxed).wrapping_add(waiting.wrapping_mul(since))
    }

    #[inline]
    fn add_one(&self, count: &AtomicU64, now: Nanos) {
        if self.as_of.load(Relaxed) != now {
            self.waited.store(self.waited_until(now), Relaxed);
            self.as_of.store(now, Relaxed);
        }
        count.store(count.load(Relaxed) + 1, Relaxed);
    }
}

/// A coroutine in the middle of a step.
pub struct Running {
    from: &'static Counter,
    tier: Tier,
    /// How long the step has lasted, with those of its direct callees.
    held: Nanos,
    /// How much of that was in slow steps of theirs.
    blamed: Nanos,
}

impl Running {
    pub fn chain(&self) -> ChainId {
        self.from.place.chain
    }
}

/// The coroutine that a step was nested in, and whether it is the direct caller.
type Outer<'a> = Option<(&'a mut Running, bool)>;

pub struct Tally {
    ledger: &'static Ledger,
    pub(super) sheet: &'static Sheet,
    now: Nanos,
    /// By how much `held` may be too long.
    pub(super) slack: Nanos,
    /// By the id of their place.
    counters: Vec<Option<&'static Counter>>,
    /// That of the last lap. The next is most often at the same place.
    lapped: Option<(PlaceId, &'static Counter)>,
    births: FxHashMap<(ChainId, Option<u32>), &'static Counter>,
    moves: FxHashMap<(PlaceId, Wait), &'static Counter>,
}

impl Tally {
    pub(super) fn new(ledger: &'static Ledger, sheet: &'static Sheet) -> Self {
        let (counters, lapped, births, moves) = Default::default();
        Self { ledger, sheet, now: 0, slack: 0, counters, lapped, births, moves }
    }

    /// Moves everything out, for another thread to carry on with.
    pub(super) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.ledger, self.sheet))
    }

    pub(super) fn mark(&self) -> &'static AtomicU32 {
        &self.sheet.mark
    }

    #[inline]
    pub(super) fn is_behind(&self) -> bool {
        self.sheet.alarm.load(Relaxed) != 0
    }

    /// Charges the time up to `now` to the innermost running coroutine.
    pub fn advance(&mut self, now: Nanos, running: Option<&mut Running>) {
        self.advance_capped(now, Nanos::MAX, running);
    }

    /// As `advance`, for a step that is known to have grown by at most `cap`.
    pub(super) fn advance_capped(&mut self, now: Nanos, cap: Nanos, running: Option<&mut Running>) {
        let start = self.now;
        self.now = now.max(start);
        self.sheet.as_of.store(self.now, Relaxed);
        if let Some(running) = running.filter(|_| now > start) {
            running.held += cap.min(now - start);
            lock(&self.sheet.times).ran(running.chain(), running.tier, start..now);
        }
    }

    /// `function` is `None` for one of the library's coroutines.
    pub fn create(&mut self, function: Option<u32>, maker: Option<ChainId>) -> PlaceId {
        let outer = maker.unwrap_or(ChainId::ROOT);
        let counter = self.births.get(&(outer, function)).copied().unwrap_or_else(|| {
            let chain = function.map_or(outer, |it| lock(&self.ledger.places).extend(outer, it));
            let counter = self.counter_at(Place { chain, function, wait: None });
            self.births.insert((outer, function), counter);
            counter
        });
        counter.add_one(&counter.arrivals, self.now);
        counter.id
    }

    #[inline]
    pub fn resume(&mut self, place: PlaceId, tier: Tier) -> Running {
        let from = self.counter(place);
        from.add_one(&from.resumes[tier as usize], self.now);
        let running = Running { from, tier, held: 0, blamed: 0 };
        self.publish(Some(&running));
        running
    }

    #[inline]
    pub fn suspend(&mut self, running: Running, wait: Wait, outer: Outer) -> PlaceId {
        let from = running.from;
        let to = if from.place.wait == Some(wait) { from } else { self.moved(from, wait) };
        to.add_one(&to.arrivals, self.now);
        self.end_step(running, Some(wait), outer);
        to.id
    }

    /// False if this thread has not seen the place before.
    #[inline]
    pub(super) fn begin_lap(&mut self, place: PlaceId, tier: Tier) -> bool {
        let counter = match self.lapped {
            Some((last, counter)) if last == place => counter,
            _ => {
                let Some(&Some(counter)) = self.counters.get(place.0.get() as usize) else {
                    return false;
                };
                self.lapped.insert((place, counter)).1
            }
        };
        let laps = &counter.laps[tier as usize];
        laps.store(laps.load(Relaxed) + 1, Relaxed);
        self.sheet.set_running(Some((place, tier)));
        true
    }

    /// False if time has passed.
    #[inline]
    pub(super) fn end_lap(&self) -> bool {
        let is_over = !self.is_behind();
        if is_over {
            self.sheet.set_running(None);
        }
        is_over
    }

    pub(super) fn undo_lap(&mut self) -> Option<Tier> {
        let (place, tier) = self.sheet.running()?;
        let laps = &self.counter(place).laps[tier as usize];
        laps.store(laps.load(Relaxed) - 1, Relaxed);
        Some(tier)
    }

    pub fn finish(&mut self, running: Running, outer: Outer) {
        self.end_step(running, None, outer);
    }

    #[inline]
    fn end_step(&mut self, running: Running, wait: Option<Wait>, outer: Outer) {
        self.publish(outer.as_ref().map(|(outer, _)| &**outer));
        if running.held != 0 {
            let caller = outer.and_then(|(outer, is_caller)| is_caller.then_some(outer));
            self.time_step(running, wait, caller);
        }
    }

    /// A slow step is blamed on the innermost coroutine that accounts for it.
    fn time_step(&self, mut running: Running, wait: Option<Wait>, caller: Option<&mut Running>) {
        let ns = running.held.saturating_sub(self.slack);
        let mut times = lock(&self.sheet.times);
        times.stepped(running.chain(), ns);
        if ns.saturating_sub(running.blamed) > SLOW_STEP {
            times.stalled(running.from.place, wait, self.now.saturating_sub(ns), ns);
            running.blamed = running.held;
        }
        if let Some(caller) = caller {
            caller.held += running.held;
            caller.blamed += running.blamed;
        }
    }

    #[inline]
    fn publish(&self, running: Option<&Running>) {
        self.sheet.set_running(running.map(|it| (it.from.id, it.tier)));
    }

    #[inline(never)]
    fn moved(&mut self, from: &Counter, wait: Wait) -> &'static Counter {
        self.moves.get(&(from.id, wait)).copied().unwrap_or_else(|| {
            let to = self.counter_at(Place { wait: Some(wait), ..from.place });
            self.moves.insert((from.id, wait), to);
            to
        })
    }

    fn counter_at(&mut self, place: Place) -> &'static Counter {
        let id = lock(&self.ledger.places).id(place);
        self.counter(id)
    }

    #[inline]
    fn counter(&mut self, id: PlaceId) -> &'static Counter {
        let known = self.counters.get(id.0.get() as usize).copied().flatten();
        known.unwrap_or_else(|| self.open_counter(id))
    }

    #[cold]
    fn open_counter(&mut self, id: PlaceId) -> &'static Counter {
        let (index, place) = (id.0.get() as usize, lock(&self.ledger.places).place(id));
        let (arrivals, resumes, laps, waited, as_of) = Default::default();
        let counter =
            &*Box::leak(Box::new(Counter { id, place, arrivals, resumes, laps, waited, as_of }));
        lock(&self.sheet.times).counters.push(counter);
        self.counters.resize(self.counters.len().max(index + 1), None);
        self.counters[index] = Some(counter);
        counter
    }
}
