//! Counts resumes, calls and loop turns, and asks for a function to be compiled when it is hot.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::{Duration, Instant};

use hotframe_lang::tree::LoopId;
use hotframe_runtime::{Context, Frame, LoopEntry, Routine, Trigger};

use crate::activation::Scope;

/// The counts at which a function is hot.
#[derive(Clone, Copy)]
pub struct Thresholds {
    /// The resumes of any one coroutine.
    coroutine_resumes: u32,
    /// The resumes of all its coroutines together.
    resumes: u32,
    calls: u32,
    /// The turns of its loops.
    turns: u32,
    /// The turns of one activation, after which its loop gets an entry.
    stuck_turns: u32,
    /// Nothing is hot before this.
    not_before: Instant,
}

/// Having a compiler's thread costs a run about a third of this, even if it ends at once.
const SHORTEST_COMPILED_RUN: Duration = Duration::from_millis(1);

impl Thresholds {
    /// For a program that starts now. The counts stand for less time than compiling takes, but that
    /// happens on another core, and the hottest function goes first.
    pub fn usual() -> Self {
        Self {
            coroutine_resumes: 200,
            resumes: 1000,
            calls: 100,
            turns: 300,
            stuck_turns: 3000,
            not_before: Instant::now() + SHORTEST_COMPILED_RUN,
        }
    }

    pub fn all(count: u32) -> Self {
        Self {
            coroutine_resumes: count,
            resumes: count,
            calls: count,
            turns: count,
            stuck_turns: count,
            not_before: Instant::now(),
        }
    }

    fn is_too_early(&self) -> bool {
        Instant::now() < self.not_before
    }
}

/// Threads may lose each other's counts, which only delays a promotion.
struct Counter {
    count: AtomicU32,
    /// The count at which to ask for a promotion next.
    due: AtomicU32,
}

impl Counter {
    fn new(threshold: u32) -> Self {
        Self { count: 0.into(), due: threshold.into() }
    }

    /// Counts one.
    #[inline(always)]
    fn falls_due(&self) -> bool {
        let count = self.count.load(Ordering::Relaxed).wrapping_add(1);
        self.count.store(count, Ordering::Relaxed);
        count >= self.due.load(Ordering::Relaxed)
    }

    /// Puts the next request off until the count has grown by so much, and gives the count.
    fn put_off(&self, growth: impl FnOnce(u32) -> u32) -> u32 {
        let count = self.count.load(Ordering::Relaxed);
        self.due.store(count.saturating_add(growth(count)), Ordering::Relaxed);
        count
    }
}

pub struct Heat {
    routine: &'static Routine,
    thresholds: &'static Thresholds,
    resumes: Counter,
    calls: Counter,
    turns: Counter,
    loop_is_promoted: Box<[AtomicBool]>,
}

impl Heat {
    pub fn new(routine: &'static Routine, thresholds: &'static Thresholds) -> Self {
        let [resumes, calls, turns] =
            [thresholds.resumes, thresholds.calls, thresholds.turns].map(Counter::new);
        let loop_is_promoted = routine.loops.iter().map(|_| false.into()).collect();
        Self { routine, thresholds, resumes, calls, turns, loop_is_promoted }
    }

    #[inline(always)]
    pub fn count_call(&self, cx: &Context) {
        if self.calls.falls_due() {
            self.ask(cx, &self.calls, Trigger::Calls);
        }
    }

    #[inline(always)]
    pub fn count_resume(&self, cx: &Context, frame: Frame) {
        frame.resumes.set(frame.resumes.get().saturating_add(1));
        let keeps_coming_back = u32::from(frame.resumes.get()) == self.thresholds.coroutine_resumes
            && self.resumes.count.load(Ordering::Relaxed) < self.thresholds.resumes;
        if self.resumes.falls_due() || keeps_coming_back {
            self.ask(cx, &self.resumes, Trigger::Resumes);
        }
    }

    /// The compiled code that can take over from here, once there is some.
    #[inline(always)]
    pub fn count_turn(&self, scope: Scope, id: LoopId) -> Option<LoopEntry> {
        let stuck_for = scope.turns();
        stuck_for.set(stuck_for.get() + 1);
        if self.turns.falls_due() || stuck_for.get() >= self.thresholds.stuck_turns {
            self.ask_in_loop(scope, id.as_u32());
        }
        self.routine.loop_entry(id.as_u32() as usize)
    }

    /// Asks again at each tenfold count, in case the function is still waiting behind others.
    #[cold]
    #[inline(never)]
    fn ask(&self, cx: &Context, counter: &Counter, trigger: Trigger) {
        if self.thresholds.is_too_early() {
            counter.put_off(|count| count / 8);
        } else {
            self.promote(cx, trigger, counter.put_off(|count| count.saturating_mul(9)));
        }
    }

    #[cold]
    #[inline(never)]
    fn ask_in_loop(&self, scope: Scope, index: u32) {
        let (stuck_for, &Thresholds { turns, stuck_turns, .. }) = (scope.turns(), self.thresholds);
        if stuck_for.get() < turns {
            self.ask(scope.cx(), &self.turns, Trigger::Turns);
        } else if stuck_for.get() < stuck_turns {
            // It may prove stuck, and its loop should not then wait for the whole function.
            self.turns.put_off(|_| turns);
        } else if self.thresholds.is_too_early() {
            stuck_for.set(stuck_turns - turns);
        } else {
            stuck_for.set(0);
            let count = self.turns.put_off(|_| u32::MAX);
            if !self.loop_is_promoted[index as usize].swap(true, Ordering::Relaxed) {
                self.promote(scope.cx(), Trigger::Loop(index), count);
            }
        }
    }

    fn promote(&self, cx: &Context, trigger: Trigger, count: u32) {
        cx.world.compiler.inspect(|compiler| compiler.promote(self.routine, trigger, count));
    }
}
