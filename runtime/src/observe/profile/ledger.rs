//! What the threads of a profile share, and its totals.

use std::cmp::Reverse;
use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use rustc_hash::FxHashMap;

use super::places::{ChainId, Place, PlaceId, Places};
use super::tally::{Counter, Tally};
use super::timeline::{Slice, Timeline};
use crate::Site;
use crate::clock::Nanos;
use crate::limits::{MAX_SLOW_STEPS, SLOW_STEP};
use crate::observe::{Tier, Wait};
use crate::sync::lock;

pub struct Ledger {
    pub(super) places: Mutex<Places>,
    pub(super) sheets: Mutex<Vec<&'static Sheet>>,
    keeps_timeline: bool,
}

/// The part of a thread's tally that other threads read. It has cache lines to itself.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Sheet {
    /// Nonzero while the thread must look at the time: the first tick that it has not seen.
    pub alarm: AtomicU64,
    /// The place that the running coroutine was resumed from, then a bit for its tier; or zero.
    running: AtomicU32,
    /// A site in the function that the thread is in.
    pub mark: AtomicU32,
    /// The time that the tally has reached.
    pub as_of: AtomicU64,
    pub times: Mutex<Times>,
    thread: String,
}

#[derive(Default)]
pub(super) struct Times {
    pub counters: Vec<&'static Counter>,
    /// The time that each marked function was sampled for, by the place last resumed from.
    pub samples: FxHashMap<(PlaceId, Site), Nanos>,
    /// The time running, and the longest step.
    chains: FxHashMap<ChainId, (Nanos, Nanos)>,
    slow_steps: Vec<SlowStep>,
    slow_step_count: u64,
    timeline: Option<Timeline>,
}

pub struct Profile {
    pub duration: Nanos,
    /// Indexed by [`ChainId`]. A chain comes after the one that it extends.
    pub chains: Vec<ChainTotal>,
    /// In the order of their start. If there were very many, only the slowest.
    pub slow_steps: Vec<SlowStep>,
    pub slow_step_count: u64,
    /// With the name of each thread.
    pub timelines: Vec<(String, Vec<Slice>)>,
}

#[derive(Default)]
pub struct ChainTotal {
    /// The chain that it extends, and by which function. `None` for the root.
    pub link: Option<(ChainId, u32)>,
    pub instances: u64,
    /// By [`Tier`].
    pub resumes: [u64; 2],
    /// Without the time of the coroutines that are nested in it.
    pub run: Nanos,
    pub longest_step: Nanos,
    pub waits: FxHashMap<Wait, WaitTotal>,
    /// How `run` divides among functions, in proportion. Each is known by a site in it.
    pub samples: FxHashMap<Site, Nanos>,
}

#[derive(Clone, Copy, Default)]
pub struct WaitTotal {
    pub count: u64,
    pub time: i64,
}

#[derive(Clone, Copy)]
pub struct SlowStep {
    pub chain: ChainId,
    pub start: Nanos,
    pub time: Nanos,
    /// `None` for the start of the coroutine.
    pub from: Option<Site>,
    /// `None` for its end, or that of the program.
    pub to: Option<Site>,
}

impl Sheet {
    #[inline]
    pub fn set_running(&self, running: Option<(PlaceId, Tier)>) {
        let word = running.map_or(0, |(place, tier)| place.0.get() << 1 | tier as u32);
        self.running.store(word, Relaxed);
    }

    pub fn running(&self) -> Option<(PlaceId, Tier)> {
        let word = self.running.load(Relaxed);
        Some((PlaceId(NonZeroU32::new(word >> 1)?), Tier::ALL[word as usize & 1]))
    }
}

impl Times {
    pub fn ran(&mut self, chain: ChainId, tier: Tier, during: Range<Nanos>) {
        self.chains.entry(chain).or_default().0 += during.end - during.start;
        if let Some(timeline) = &mut self.timeline {
            timeline.push(Slice { start: during.start, end: during.end, chain, tier });
        }
    }

    pub fn stepped(&mut self, chain: ChainId, time: Nanos) {
        let (_, longest) = self.chains.entry(chain).or_default();
        *longest = time.max(*longest);
    }

    pub fn stalled(&mut self, from: Place, to: Option<Wait>, start: Nanos, time: Nanos) {
        // No function of the user's is running yet while the statics are set.
        if from.chain == ChainId::ROOT {
            return;
        }
        if self.slow_steps.len() == 2 * MAX_SLOW_STEPS {
            keep_slowest(&mut self.slow_steps);
        }
        let [from_site, to] = [from.wait, to].map(|wait| wait.map(|wait| wait.site));
        self.slow_steps.push(SlowStep { chain: from.chain, start, time, from: from_site, to });
        self.slow_step_count += 1;
    }

    fn add_to(&self, chains: &mut [ChainTotal], places: &Places, end: Nanos) {
        for counter in self.counters.iter().filter(|counter| counter.place.function.is_some()) {
            let total = &mut chains[counter.place.chain.0 as usize];
            let laps = counter.laps.each_ref().map(|count| count.load(Relaxed));
            for (tier, sum) in total.resumes.iter_mut().enumerate() {
                *sum += counter.resumes[tier].load(Relaxed) + laps[tier];
            }
            match counter.place.wait.map(|wait| total.waits.entry(wait).or_default()) {
                None => total.instances += counter.arrivals.load(Relaxed),
                Some(wait) => {
                    wait.count += counter.arrivals.load(Relaxed) + laps.iter().sum::<u64>();
                    wait.time = wait.time.wrapping_add(counter.waited_until(end));
                }
            }
        }
        for (chain, &(run, longest_step)) in &self.chains {
            let total = &mut chains[chain.0 as usize];
            total.run += run;
            total.longest_step = total.longest_step.max(longest_step);
        }
        for (&(place, site), time) in &self.samples {
            *chains[places.place(place).chain.0 as usize].samples.entry(site).or_default() += time;
        }
    }
}

fn keep_slowest(steps: &mut Vec<SlowStep>) {
    steps.sort_by_key(|step| Reverse(step.time));
    steps.truncate(MAX_SLOW_STEPS);
}

impl Ledger {
    /// It lasts as long as the process, since threads count until the very end.
    pub fn new(keeps_timeline: bool) -> &'static Self {
        let (places, sheets) = Default::default();
        Box::leak(Box::new(Self { places, sheets, keeps_timeline }))
    }

    pub fn tally(&'static self, thread: String) -> Tally {
        let timeline = self.keeps_timeline.then(Timeline::default);
        let times = Mutex::new(Times { timeline, ..Times::default() });
        let sheet = Box::leak(Box::new(Sheet { thread, times, ..Sheet::default() }));
        lock(&self.sheets).push(sheet);
        Tally::new(self, sheet)
    }

    /// The totals at `end`, counting the steps and waits that are still under way.
    pub fn close(&self, end: Nanos) -> Profile {
        let places = lock(&self.places);
        let links = [None].into_iter().chain(places.chains.iter().copied().map(Some));
        let mut profile = Profile {
            duration: end,
            chains: links.map(|link| ChainTotal { link, ..ChainTotal::default() }).collect(),
            slow_steps: Vec::new(),
            slow_step_count: 0,
            timelines: Vec::new(),
        };
        for sheet in lock(&self.sheets).iter() {
            let mut times = lock(&sheet.times);
            if let Some((place, tier)) = sheet.running() {
                let (place, start) = (places.place(place), sheet.as_of.load(Relaxed).min(end));
                times.ran(place.chain, tier, start..end);
                times.stepped(place.chain, end - start);
                if end - start > SLOW_STEP {
                    times.stalled(place, None, start, end - start);
                }
            }
            times.add_to(&mut profile.chains, &places, end);
            profile.slow_steps.append(&mut times.slow_steps);
            profile.slow_step_count += times.slow_step_count;
            let slices = times.timeline.take().map(Timeline::into_slices);
            profile.timelines.extend(slices.map(|slices| (sheet.thread.clone(), slices)));
        }
        keep_slowest(&mut profile.slow_steps);
        profile.slow_steps.sort_by_key(|step| step.start);
        profile
    }
}
