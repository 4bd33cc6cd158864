//! When each waiting task must next look at its timers, which are its own affair.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::roll::Entry;
use crate::clock::{NEVER, Nanos};
use crate::sync::lock;

pub(super) struct Deadlines {
    state: Mutex<State>,
    /// A copy of the first entry's time, for reading without the lock.
    earliest: AtomicU64,
}

struct State {
    entries: BTreeSet<(Nanos, Entry)>,
    /// When the watcher will next look.
    alarm: Nanos,
}

impl Deadlines {
    pub fn new() -> Self {
        let state = State { entries: BTreeSet::new(), alarm: NEVER };
        Self { state: Mutex::new(state), earliest: NEVER.into() }
    }

    pub fn earliest(&self) -> Nanos {
        self.earliest.load(Ordering::Relaxed)
    }

    /// Either time may be [`NEVER`]. True if the watcher would sleep through the new one.
    pub fn replace(&self, task: Entry, old: Nanos, new: Nanos) -> bool {
        let mut state = lock(&self.state);
        if old != new {
            state.entries.remove(&(old, task));
        }
        if new != NEVER {
            state.entries.insert((new, task));
        }
        self.publish(&state);
        let is_sooner = new < state.alarm;
        state.alarm = state.alarm.min(new);
        is_sooner
    }

    /// For the watcher: the time until which it may sleep.
    pub fn set_alarm(&self) -> Nanos {
        let mut state = lock(&self.state);
        state.alarm = self.earliest();
        state.alarm
    }

    pub fn pop_due(&self, now: Nanos) -> Option<Entry> {
        if self.earliest() > now {
            return None;
        }
        let mut state = lock(&self.state);
        state.entries.first().filter(|(deadline, _)| *deadline <= now)?;
        let (_, task) = state.entries.pop_first()?;
        self.publish(&state);
        Some(task)
    }

    fn publish(&self, state: &State) {
        let earliest = state.entries.first().map_or(NEVER, |(deadline, _)| *deadline);
        self.earliest.store(earliest, Ordering::Relaxed);
    }
}
