//! The threads that run guest code.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use crate::limits::MAX_THREADS;
use crate::task::Task;
use crate::workers::{Job, Workers};
use crate::{Context, World, memory, report, stack};

/// Mapping and unmapping a deep stack costs more than a short thread's work, so a thread that has
/// finished waits a moment for another task.
static SPARE: Workers = Workers::new(0, usize::MAX);
static STARTED: AtomicU64 = AtomicU64::new(0);
static RUNNING: AtomicUsize = AtomicUsize::new(0);

pub(super) fn start(name: String, run: impl FnOnce() + Send + 'static) {
    or_fail(stack::spawn(name, run).map(drop));
}

/// Gives a task a thread to itself.
pub(super) fn run(world: &'static World, task: Arc<Task>) {
    if RUNNING.fetch_add(1, Relaxed) >= MAX_THREADS {
        report::fatal(format_args!("too many threads: at most {MAX_THREADS} can run at once"));
    }
    let scheduler = &world.scheduler;
    scheduler.idle.add_thread();
    let job: Job = Box::new(move || {
        scheduler.run_alone(&Context::new(world), &task);
        RUNNING.fetch_sub(1, Relaxed);
        scheduler.idle.remove_thread(scheduler);
    });
    let name = || format!("thread {}", STARTED.fetch_add(1, Relaxed) + 1);
    // A trace gives each thread a track, and under a cap an idle stack is in the way.
    if world.settings.observed || memory::cap().is_some() {
        start(name(), job);
    } else {
        or_fail(SPARE.submit(job, |work| stack::spawn(name(), work).map(drop)));
    }
}

fn or_fail(started: io::Result<()>) {
    if let Err(error) = started {
        report::fatal(format_args!("{error}"));
    }
}
