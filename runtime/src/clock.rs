//! The program's clock, real or virtual.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use rustix::time::{ClockId, clock_gettime};

/// Nanoseconds since the program started.
pub type Nanos = u64;

/// A deadline that never comes.
pub(crate) const NEVER: Nanos = Nanos::MAX;

/// Over a century. It keeps every deadline in range.
const LONGEST_WAIT: Nanos = 1 << 62;

/// Where the clocks that guest code reads saturate. Virtual time goes on, so that timers still fire.
const MAX_GUEST_TIME: Nanos = i64::MAX as Nanos;

/// Virtual time approaches this, and passes it only by ticks, which cannot cover the rest.
const VIRTUAL_HORIZON: Nanos = NEVER - (1 << 60);

/// Past [`MAX_GUEST_TIME`], a wait is at most one of this many parts of the time to the horizon. That
/// is two days at first, and over a second for the next 200,000 such waits.
const HORIZON_PARTS: Nanos = 1 << 14;

/// The longest wait that can start now. Adding it to [`Clock::now`] always gives less than [`NEVER`].
static MAX_WAIT: AtomicU64 = AtomicU64::new(LONGEST_WAIT);

/// How far virtual time moves for each resume, and for each look at it.
const VIRTUAL_TICK: Nanos = 100;

/// Resumes move virtual time only in steps of this size, and a jump starts their count again. So
/// a little work between two sleeps does not change the order of their timers.
const VIRTUAL_STEP: Nanos = 1_000_000;

pub struct Clock {
    origin: Nanos,
    /// Since the Unix epoch, at the start.
    wall_origin: Duration,
    virtual_now: Option<AtomicU64>,
    /// The ticks of the resumes since virtual time last jumped.
    busy_for: AtomicU64,
}

impl Clock {
    pub fn new(is_virtual: bool) -> Self {
        Self {
            origin: monotonic(),
            wall_origin: wall(),
            virtual_now: is_virtual.then(AtomicU64::default),
            busy_for: AtomicU64::default(),
        }
    }

    pub fn is_virtual(&self) -> bool {
        self.virtual_now.is_some()
    }

    /// The time that timers go by.
    #[inline]
    pub fn now(&self) -> Nanos {
        self.virtual_now.as_ref().map_or_else(|| self.real(), |now| now.load(Ordering::Relaxed))
    }

    /// The deadline that lies a duration ahead.
    pub fn after(&self, duration: Nanos) -> Nanos {
        self.now() + clamp_wait(duration)
    }

    /// The time that traces and profiles go by.
    #[inline]
    pub fn real(&self) -> Nanos {
        monotonic() - self.origin
    }

    /// The time as guest code reads it. Looking moves virtual time, so that a loop which only
    /// watches the clock ends.
    pub fn read(&self) -> Nanos {
        self.virtual_now.as_ref().inspect(|now| _ = now.fetch_add(VIRTUAL_TICK, Ordering::Relaxed));
        self.now().min(MAX_GUEST_TIME)
    }

    /// The time since the Unix epoch, as guest code reads it.
    pub fn read_wall(&self) -> Duration {
        let time = match self.is_virtual() {
            true => self.wall_origin + Duration::from_nanos(self.read()),
            false => wall(),
        };
        time.min(Duration::from_nanos(MAX_GUEST_TIME))
    }

    pub(crate) fn tick(&self, resumes: u32) {
        if let Some(now) = &self.virtual_now {
            let ticks = u64::from(resumes) * VIRTUAL_TICK;
            let owed = self.busy_for.fetch_add(ticks, Ordering::Relaxed) % VIRTUAL_STEP + ticks;
            now.fetch_add(owed - owed % VIRTUAL_STEP, Ordering::Relaxed);
        }
    }

    pub(crate) fn jump_to(&self, deadline: Nanos) {
        if let Some(now) = &self.virtual_now {
            if deadline > MAX_GUEST_TIME {
                let max_wait = (VIRTUAL_HORIZON.saturating_sub(deadline) / HORIZON_PARTS).max(1);
                MAX_WAIT.fetch_min(max_wait, Ordering::Relaxed);
            }
            now.fetch_max(deadline, Ordering::Relaxed);
            self.busy_for.store(0, Ordering::Relaxed);
        }
    }
}

/// Negative means zero.
pub fn nanos_from_millis(millis: i64) -> Nanos {
    clamp_wait((millis.max(0) as Nanos).saturating_mul(1_000_000))
}

fn clamp_wait(duration: Nanos) -> Nanos {
    duration.min(MAX_WAIT.load(Ordering::Relaxed))
}

fn wall() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// `Instant` would do, but its arithmetic costs half as much again as the reading.
#[inline]
fn monotonic() -> Nanos {
    let now = clock_gettime(ClockId::Monotonic);
    now.tv_sec as Nanos * 1_000_000_000 + now.tv_nsec as Nanos
}
