//! The wait queues whose last notification may have gone unused: see `waiting/queue.rs`.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, Weak};

use super::world;
use crate::clock::{NEVER, Nanos};
use crate::sync::lock;
use crate::waiting::WaitSource;

/// How long a notified coroutine gets to run, in real time. A task that is not held up takes
/// microseconds.
const RECHECK_DELAY: Nanos = 2_000_000;

pub(super) struct Rechecks {
    sources: Mutex<Vec<Weak<dyn WaitSource>>>,
    /// [`NEVER`] while `sources` is empty. Written under its lock.
    deadline: AtomicU64,
}

impl Rechecks {
    pub fn new() -> Self {
        Self { sources: Mutex::default(), deadline: NEVER.into() }
    }

    /// The real time until the next recheck, if any is scheduled.
    #[inline]
    pub fn time_remaining(&self) -> Option<Nanos> {
        let deadline = self.deadline.load(Relaxed);
        (deadline != NEVER).then(|| deadline.saturating_sub(world().clock.real()))
    }

    /// Makes the scheduled rechecks due at once. Returns `false` if there are none.
    pub fn expire(&self) -> bool {
        let sources = lock(&self.sources);
        if !sources.is_empty() {
            self.deadline.store(0, Relaxed);
        }
        !sources.is_empty()
    }

    #[inline]
    pub fn run_if_due(&self) {
        if self.time_remaining() == Some(0) {
            self.run();
        }
    }

    #[cold]
    fn run(&self) {
        let mut sources = lock(&self.sources);
        let due = std::mem::take(&mut *sources);
        self.deadline.store(NEVER, Relaxed);
        drop(sources);
        due.iter().filter_map(Weak::upgrade).for_each(|source| source.recheck());
    }
}

#[cold]
pub(crate) fn schedule_recheck(source: Weak<dyn WaitSource>) {
    let (scheduler, clock) = (&world().scheduler, &world().clock);
    let mut sources = lock(&scheduler.rechecks.sources);
    sources.push(source);
    if sources.len() == 1 {
        scheduler.rechecks.deadline.store(clock.real() + RECHECK_DELAY, Relaxed);
        drop(sources);
        scheduler.idle.disturb(scheduler);
    }
}
