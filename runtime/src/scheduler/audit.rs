//! The check that a program has left nothing allocated.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use crate::heap::{Owned, collect_all, live_blocks};
use crate::{Context, report};

/// How long another thread may take to free a ticket that it was settling as `main` ended.
const PATIENCE: Duration = Duration::from_secs(1);

/// Counts the tasks other than `main`, in an audited run only.
#[derive(Default)]
pub(super) struct Audit {
    unfinished: AtomicUsize,
    /// A task hands over its outcome before it frees its frame.
    unfreed: AtomicUsize,
}

impl Audit {
    pub fn task_started(&self) {
        self.unfreed.fetch_add(1, SeqCst);
        self.unfinished.fetch_add(1, SeqCst);
    }

    pub fn task_finished(&self) {
        self.unfinished.fetch_sub(1, SeqCst);
    }

    pub fn task_freed(&self) {
        self.unfreed.fetch_sub(1, SeqCst);
    }

    /// Fails the run if it has leaked. There is no telling while any work is unfinished.
    pub fn check(&self, cx: &Context, statics: Owned) {
        let has_work = || self.unfinished.load(SeqCst) > 0;
        while !has_work() && self.unfreed.load(SeqCst) > 0 {
            std::thread::yield_now();
        }
        if has_work() || cx.world.scheduler.idle.is_held() {
            return;
        }
        // A plain run never frees the statics, so this runs no destructor of the program's.
        cx.is_auditing.set(true);
        statics.release(cx);
        collect_all(cx);
        let start = Instant::now();
        while live_blocks() != 0 {
            if start.elapsed() > PATIENCE {
                report::fail(format_args!("leak: {} blocks are still allocated\n", live_blocks()));
            }
            std::thread::sleep(PATIENCE / 1000);
        }
    }
}
