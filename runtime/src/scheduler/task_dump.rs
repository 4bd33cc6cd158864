//! The list of who waits where, and on what, for a deadlock or a live program.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::{schedule, world};
use crate::limits::WAITS_SHOWN;
use crate::sync::lock;
use crate::task::Task;
use crate::{Reason, Site, report};

/// How long tasks that are not parked get to end a turn, and so to be counted.
const STRAGGLER_TIME: Duration = Duration::from_millis(50);

#[derive(Default)]
pub(super) struct TaskDump {
    is_open: AtomicBool,
    taker: Mutex<()>,
    returns: Mutex<Returns>,
}

#[derive(Default)]
struct Returns {
    /// The ids of the tasks that have yet to be counted.
    missing: FxHashSet<u64>,
    /// Chains that are alike are counted together. Each has its sites, and its function's name.
    chains: BTreeMap<(Who, Doing, Vec<u32>, &'static str), usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Who {
    Main,
    Thread,
    Task,
    Coroutine,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Doing {
    Waiting(Reason),
    Ready,
    Running,
}

impl TaskDump {
    /// For a caller with the right to run the task.
    #[inline]
    pub fn answer(&self, task: &Task) {
        if self.is_open.load(Ordering::Relaxed) {
            self.count(task);
        }
    }

    #[cold]
    fn count(&self, task: &Task) {
        let mut returns = lock(&self.returns);
        if !returns.missing.remove(&task.id()) {
            return;
        }
        if let Some(reason) = task.seat.blocked_for.get() {
            *returns
                .chains
                .entry((task.seat.who, Doing::Waiting(reason), vec![], ""))
                .or_default() += 1;
        }
        for (frame, reason) in task.event_loop().chains() {
            let handle = frame.callers().last().unwrap_or(frame);
            let is_own = handle == task.event_loop().root();
            let who = if is_own { task.seat.who } else { Who::Coroutine };
            let sites = frame.callers().map(|frame| frame.suspended_at().site.0).collect();
            let doing = reason.map_or(Doing::Ready, Doing::Waiting);
            *returns.chains.entry((who, doing, sites, handle.shape.name)).or_default() += 1;
        }
    }

    /// Borrows each parked task for a moment, as if to run it. The others answer for themselves.
    pub fn take(&self) -> String {
        let _taker = lock(&self.taker);
        let tasks = world().scheduler.roll.tasks();
        lock(&self.returns).missing = tasks.iter().map(|task| task.id()).collect();
        self.is_open.store(true, Ordering::Relaxed);
        for task in tasks.iter().filter(|task| task.inbox.try_unpark()) {
            self.count(task);
            if !task.inbox.try_park() {
                schedule(task.share());
            }
        }
        if !lock(&self.returns).missing.is_empty() {
            std::thread::sleep(STRAGGLER_TIME);
        }
        self.is_open.store(false, Ordering::Relaxed);
        let Returns { missing, mut chains } = std::mem::take(&mut *lock(&self.returns));
        for task in tasks.iter().filter(|task| missing.contains(&task.id())) {
            *chains.entry((task.seat.who, Doing::Running, Vec::new(), "")).or_default() += 1;
        }

        let mut text = String::new();
        for ((who, doing, sites, function), &count) in chains.iter().take(WAITS_SHOWN) {
            let sites: Vec<Site> = sites.iter().copied().map(Site).collect();
            let (_, chain) = report::describe_chain(world(), &sites);
            let _ = write!(text, "  {} {}\n{chain}", who.subject(count), doing.predicate(count));
            // A coroutine of the library has no position in the program.
            if chain.is_empty() && *who == Who::Coroutine {
                let _ = writeln!(text, "    in {function}");
            }
        }
        let hidden: usize = chains.values().skip(WAITS_SHOWN).sum();
        if hidden > 0 {
            let _ = writeln!(text, "  and {hidden} more");
        }
        text
    }
}

impl Who {
    fn subject(self, count: usize) -> String {
        let noun = match self {
            Self::Main => return "main".into(),
            Self::Thread => "thread",
            Self::Task => "task",
            Self::Coroutine => "coroutine",
        };
        if count == 1 { format!("a {noun}") } else { format!("{count} {noun}s") }
    }
}

impl Doing {
    fn predicate(self, count: usize) -> String {
        let verb = if count == 1 { "is" } else { "are" };
        let object = match self {
            Self::Running => return format!("{verb} running"),
            Self::Ready | Self::Waiting(Reason::Yield) => return format!("{verb} ready to run"),
            Self::Waiting(Reason::Await) => "a coroutine",
            Self::Waiting(Reason::Io) => "I/O",
            Self::Waiting(Reason::Join) => "a thread",
            Self::Waiting(Reason::Offload) => "offloaded work",
            Self::Waiting(reason) => &format!("a {}", reason.name()),
        };
        format!("{verb} waiting for {object}")
    }
}
