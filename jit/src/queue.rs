//! The promotions that wait for the compiler's thread.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};

use hotframe_lang::tree::{FunctionId, LoopId};
use hotframe_runtime::Trigger;
use hotframe_runtime::sync::lock;

#[derive(Clone, Copy)]
pub struct Job {
    pub function: FunctionId,
    /// The loop to compile an entry for, or else the entries for calls and resumes.
    pub at_loop: Option<LoopId>,
    pub trigger: Trigger,
    pub count: u32,
}

/// The least goes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    /// A thread is stuck in it. The latest is the likeliest to be running still.
    Loop(Reverse<usize>),
    /// By the digits of its count. Then the smallest first, by blocks and then by arrival: it
    /// delays the others least.
    Hot(Reverse<Option<u32>>, usize, usize),
    /// Only a loop in it is known to be hot, and that has an entry of its own.
    AroundLoop(usize, usize),
}

#[derive(Default)]
pub struct Queue {
    waiting: Mutex<Waiting>,
    filled: Condvar,
}

#[derive(Default)]
struct Waiting {
    jobs: BTreeMap<Urgency, Job>,
    arrivals: usize,
}

impl Queue {
    pub fn push(&self, job: Job, blocks: usize) {
        let mut waiting = lock(&self.waiting);
        waiting.arrivals += 1;
        let urgency = match (job.at_loop, job.trigger) {
            (Some(_), _) => Urgency::Loop(Reverse(waiting.arrivals)),
            (None, Trigger::Loop(_)) => Urgency::AroundLoop(blocks, waiting.arrivals),
            (None, _) => {
                Urgency::Hot(Reverse(job.count.checked_ilog10()), blocks, waiting.arrivals)
            }
        };
        waiting.jobs.insert(urgency, job);
        self.filled.notify_one();
    }

    /// Waits for a job.
    pub fn pop(&self) -> Job {
        let mut waiting = lock(&self.waiting);
        loop {
            if let Some((_, job)) = waiting.jobs.pop_first() {
                return job;
            }
            waiting = self.filled.wait(waiting).unwrap_or_else(PoisonError::into_inner);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_latest_loop_goes_first_and_then_the_hottest_and_smallest_function() {
        let queue = Queue::default();
        let stuck = Some(LoopId::from_u32(0));
        let jobs = [
            (None, Trigger::Loop(0), 1, 3000),
            (None, Trigger::Calls, 90, 100),
            (stuck, Trigger::Loop(0), 500, 3000),
            (None, Trigger::Resumes, 5, 200),
            (stuck, Trigger::Loop(0), 700, 3000),
            (None, Trigger::Calls, 300, 1000),
        ];
        for (id, (at_loop, trigger, blocks, count)) in (0..).zip(jobs) {
            queue.push(Job { function: FunctionId::from_u32(id), at_loop, trigger, count }, blocks);
        }
        assert_eq!(jobs.map(|_| queue.pop().function.as_u32()), [4, 2, 5, 3, 1, 0]);
    }
}
