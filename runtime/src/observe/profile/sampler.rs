//! The thread that ticks every millisecond or so, and how the others keep time by it.
//!
//! At each tick it notes which function every running thread has marked, and raises each thread's
//! alarm. No signal is sent, so no system call of the program's is interrupted.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;
use std::{io, thread};

use super::ledger::{Ledger, Profile};
use super::tally::{Running, Tally};
use crate::Site;
use crate::clock::{Clock, Nanos};
use crate::sync::lock;

const MIN_TICK: Nanos = 1_000_000;
const MAX_TICK: Nanos = 5_000_000;
/// Timing a resume or a suspend takes about 60 ns, so this many a tick cost under one percent.
const READINGS_PER_TICK: Nanos = 125;
/// How many readings a thread may save up, which is enough to time a short program exactly.
const SAVED_READINGS: Nanos = 16_384;
/// An alarm that is never cleared, for a thread that reads the clock itself.
const ALWAYS: Nanos = 1;

static SAMPLER: OnceLock<Sampler> = OnceLock::new();

pub(super) struct Sampler {
    ledger: &'static Ledger,
    clock: Clock,
    last_tick: AtomicU64,
    /// Those of threads that have ended.
    spare_tallies: Mutex<Vec<Tally>>,
}

/// A run that has lasted has samples enough, so it ticks less often, and pays less.
fn tick_at(now: Nanos) -> Nanos {
    (now / 500).clamp(MIN_TICK, MAX_TICK)
}

/// Has an observed run profiled rather than traced. Call it before the run starts, and what it
/// gives when the run ends.
pub fn start(keeps_timeline: bool) -> io::Result<impl FnOnce() -> Profile> {
    let sampler = SAMPLER.get_or_init(|| Sampler {
        ledger: Ledger::new(keeps_timeline),
        clock: Clock::new(false),
        last_tick: 0.into(),
        spare_tallies: Mutex::default(),
    });
    thread::Builder::new().name("sampler".into()).spawn(|| sampler.run())?;
    Ok(|| sampler.ledger.close(sampler.clock.real()))
}

impl Sampler {
    pub fn get() -> Option<&'static Self> {
        SAMPLER.get()
    }

    pub fn enrol(&'static self) -> (Tally, Pace) {
        let name = || thread::current().name().unwrap_or("thread").into();
        let tally = lock(&self.spare_tallies).pop().unwrap_or_else(|| self.ledger.tally(name()));
        tally.sheet.alarm.store(ALWAYS, Relaxed);
        (tally, Pace { sampler: self, paid_until: 0, is_exact: true })
    }

    fn run(&self) {
        loop {
            thread::sleep(Duration::from_nanos(tick_at(self.last_tick.load(Relaxed))));
            let now = self.clock.real();
            let elapsed = now - self.last_tick.swap(now, Relaxed);
            for sheet in lock(&self.ledger.sheets).iter() {
                let (running, site) = (sheet.running(), Site(sheet.mark.load(Relaxed)));
                let _ = sheet.alarm.compare_exchange(0, now, Relaxed, Relaxed);
                if let Some((place, _)) = running {
                    *lock(&sheet.times).samples.entry((place, site)).or_default() += elapsed;
                }
            }
        }
    }
}

/// Decides whether a thread reads the clock or goes by the ticks.
///
/// A thread that runs out of readings goes by the ticks until it has saved them all up again. If it
/// spent them as they came, it would time the steps just after each tick, and skew the rest.
pub(super) struct Pace {
    sampler: &'static Sampler,
    /// When the readings so far will have been earned.
    paid_until: Nanos,
    is_exact: bool,
}

impl Pace {
    #[inline(never)]
    pub fn catch_up(&mut self, tally: &mut Tally, running: Option<&mut Running>) {
        let alarm = &tally.sheet.alarm;
        if self.is_exact {
            let now = self.sampler.clock.real();
            tally.slack = 0;
            tally.advance(now, running);
            let price = tick_at(now) / READINGS_PER_TICK;
            self.paid_until = self.paid_until.max(now) + price;
            if self.paid_until > now + SAVED_READINGS * price {
                self.is_exact = false;
                alarm.store(0, Relaxed);
            }
        } else {
            let (first, last) = (alarm.load(Relaxed), self.sampler.last_tick.load(Relaxed));
            // The step may have begun at any time before the first tick, however late that was.
            tally.slack = tick_at(last);
            tally.advance_capped(last, tally.slack + last.saturating_sub(first), running);
            self.is_exact = last >= self.paid_until;
            alarm.store(if self.is_exact { ALWAYS } else { 0 }, Relaxed);
        }
    }

    pub fn retire(&self, tally: &mut Tally) {
        lock(&self.sampler.spare_tallies).push(tally.take());
    }
}
