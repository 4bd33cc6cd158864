//! Threads that take one job after another, and retire when there have been none for a while.

use std::collections::VecDeque;
use std::io;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::limits::WORKER_IDLE_TIME;
use crate::sync::lock;

pub(crate) type Job = Box<dyn FnOnce() + Send>;

pub(crate) struct Workers {
    state: Mutex<State>,
    arrival: Condvar,
    /// How many never retire.
    kept: usize,
    most: usize,
}

struct State {
    jobs: VecDeque<Job>,
    workers: usize,
    /// The workers that are not in a job.
    free: usize,
}

impl Workers {
    pub const fn new(kept: usize, most: usize) -> Self {
        let state = State { jobs: VecDeque::new(), workers: 0, free: 0 };
        Self { state: Mutex::new(state), arrival: Condvar::new(), kept, most }
    }

    pub fn is_empty(&self) -> bool {
        lock(&self.state).workers == 0
    }

    /// Queues a job. If every worker is busy and there may be more, `start` must run what it is
    /// given on a new thread.
    pub fn submit(
        &'static self,
        job: Job,
        start: impl FnOnce(Job) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut state = lock(&self.state);
        state.jobs.push_back(job);
        if state.jobs.len() <= state.free || state.workers == self.most {
            drop(state);
            self.arrival.notify_one();
        } else {
            start(Box::new(|| self.work()))?;
            state.workers += 1;
            state.free += 1;
        }
        Ok(())
    }

    fn work(&self) {
        let mut state = lock(&self.state);
        loop {
            if let Some(job) = state.jobs.pop_front() {
                state.free -= 1;
                drop(state);
                job();
                state = lock(&self.state);
                state.free += 1;
            } else if state.workers <= self.kept {
                state = self.arrival.wait(state).unwrap_or_else(PoisonError::into_inner);
            } else {
                let waited = self.arrival.wait_timeout(state, WORKER_IDLE_TIME);
                let wait;
                (state, wait) = waited.unwrap_or_else(PoisonError::into_inner);
                if wait.timed_out() && state.jobs.is_empty() && state.workers > self.kept {
                    state.workers -= 1;
                    state.free -= 1;
                    return;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Barrier, mpsc};

    use super::*;

    #[test]
    fn grows_to_the_ceiling_then_queues_then_shrinks() {
        const KEPT: usize = 2;
        const MOST: usize = 8;
        let pool: &Workers = Box::leak(Box::new(Workers::new(KEPT, MOST)));
        let submit = |job| {
            pool.submit(job, |work| std::thread::Builder::new().spawn(work).map(drop)).unwrap()
        };
        let gate = Arc::new(Barrier::new(MOST + 1));
        for _ in 0..MOST {
            let gate = Arc::clone(&gate);
            submit(Box::new(move || _ = gate.wait()));
        }
        let (sender, done) = mpsc::channel();
        submit(Box::new(move || sender.send(()).unwrap()));
        assert_eq!(lock(&pool.state).workers, MOST);
        assert!(done.try_recv().is_err());

        gate.wait();
        done.recv().unwrap();
        while lock(&pool.state).workers > KEPT {
            std::thread::sleep(WORKER_IDLE_TIME / 10);
        }
        assert_eq!(lock(&pool.state).workers, KEPT);
    }
}
