//! A loop's timers.
//!
//! Timers of one duration expire in the order that they were armed, so each duration has a plain
//! queue, a *lane*, and only the lanes are sorted. Arming is a push, disarming is an unlink, and
//! deadlines stay exact. A program uses few durations, however many timers it has.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use rustc_hash::FxHashMap;

use crate::Frame;
use crate::clock::Nanos;
use crate::list::List;

/// Empty lanes are kept for reuse until there are at least this many lanes.
const MIN_SWEEP: usize = 64;

#[derive(Default)]
pub(super) struct Timers {
    lanes: FxHashMap<Nanos, Box<List>>,
    /// One entry for each lane, no later than its first deadline: disarming leaves it early.
    order: BinaryHeap<Reverse<Entry>>,
    sweep_at: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    deadline: Nanos,
    /// Of two timers with one deadline, the longer was armed first.
    duration: Reverse<Nanos>,
}

impl Timers {
    #[inline]
    pub fn arm(&mut self, frame: Frame, now: Nanos, duration: Nanos) {
        frame.deadline().set(now + duration);
        match self.lanes.get(&duration) {
            Some(lane) => lane.push_back(frame),
            None => self.open_lane(frame, duration),
        }
    }

    fn open_lane(&mut self, frame: Frame, duration: Nanos) {
        if self.lanes.len() >= self.sweep_at {
            self.lanes.retain(|_, lane| !lane.is_empty());
            self.order.retain(|Reverse(entry)| self.lanes.contains_key(&entry.duration.0));
            self.sweep_at = MIN_SWEEP.max(2 * self.lanes.len());
        }
        self.lanes.entry(duration).or_insert_with(List::boxed).push_back(frame);
        let deadline = frame.deadline().get();
        self.order.reserve_exact(usize::from(self.order.is_empty()));
        self.order.push(Reverse(Entry { deadline, duration: Reverse(duration) }));
    }

    /// The timer that fires next, unless it is certain to be later than `horizon`.
    pub fn earliest(&mut self, horizon: Nanos) -> Option<Frame> {
        loop {
            let mut top = self.order.peek_mut().filter(|top| top.0.deadline <= horizon)?;
            let duration = top.0.duration.0;
            match self.lanes[&duration].first() {
                Some(frame) if frame.deadline().get() == top.0.deadline => return Some(frame),
                Some(frame) => {
                    frame.prefetch_next();
                    top.0.deadline = frame.deadline().get();
                }
                None => {
                    PeekMut::pop(top);
                    self.lanes.remove(&duration);
                }
            }
        }
    }

    /// In no particular order.
    pub fn frames(&self) -> impl Iterator<Item = Frame> {
        self.lanes.values().flat_map(|lane| lane.iter())
    }
}
