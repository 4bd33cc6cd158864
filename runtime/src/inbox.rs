//! A task's inbox of settled tickets, and whether the task is parked, in one atomic word.
//!
//! Because posting a ticket and parking both compare and swap that word, a wake-up cannot fall
//! between a task's last look and its sleep. Whoever takes the word out of [`PARKED`] must
//! schedule the task.

use crate::sync::atomic::{AtomicU64, Ordering};

const EMPTY: u64 = 0;
const PARKED: u64 = 1;
const CLOSED: u64 = 2;
/// Empty, but the task must look at its timers before it parks.
const NOTIFIED: u64 = 3;

/// Any other value is the newest entry of a stack, linked by its users.
pub(crate) struct Inbox(AtomicU64);

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Posted {
    /// The task will see it before it parks.
    Queued,
    MustSchedule,
    /// The task has ended, so the entry is still the poster's.
    Refused,
}

impl Inbox {
    pub fn new() -> Self {
        Self(AtomicU64::new(EMPTY))
    }

    /// `link` records the entry that comes after this one, or zero.
    #[inline]
    pub fn post(&self, entry: u64, link: impl Fn(u64)) -> Posted {
        let previous = self.0.try_update(Ordering::AcqRel, Ordering::Acquire, |top| {
            link(if top <= NOTIFIED { EMPTY } else { top });
            (top != CLOSED).then_some(entry)
        });
        match previous {
            Ok(PARKED) => Posted::MustSchedule,
            Ok(_) => Posted::Queued,
            Err(_) => Posted::Refused,
        }
    }

    /// For the running task: the newest entry, or zero.
    #[inline]
    pub fn take(&self) -> u64 {
        if self.0.load(Ordering::Relaxed) == EMPTY {
            return EMPTY;
        }
        match self.0.swap(EMPTY, Ordering::Acquire) {
            NOTIFIED => EMPTY,
            newest => newest,
        }
    }

    /// For the running task. False if something has arrived, and the task must run again.
    #[inline]
    pub fn try_park(&self) -> bool {
        self.0.compare_exchange(EMPTY, PARKED, Ordering::Release, Ordering::Relaxed).is_ok()
    }

    /// Makes the task take another turn, with no ticket. True if the caller must schedule it.
    #[inline]
    pub fn notify(&self) -> bool {
        let transition = |top| match top {
            PARKED => Some(EMPTY),
            EMPTY => Some(NOTIFIED),
            // Written back, so that the task sees what came before the notification.
            _ => Some(top),
        };
        self.0.try_update(Ordering::AcqRel, Ordering::Acquire, transition) == Ok(PARKED)
    }

    /// Takes the right to run the task, if it is parked.
    pub fn try_unpark(&self) -> bool {
        self.0.compare_exchange(PARKED, EMPTY, Ordering::Acquire, Ordering::Relaxed).is_ok()
    }

    /// For the running task. False if something has arrived that it must take first.
    #[inline]
    pub fn try_close(&self) -> bool {
        self.0.compare_exchange(EMPTY, CLOSED, Ordering::Release, Ordering::Relaxed).is_ok()
    }
}
