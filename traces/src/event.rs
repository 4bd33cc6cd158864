//! One thing that the scheduler did.

use std::num::NonZeroU64;

use hotframe_runtime::clock::Nanos;
use hotframe_runtime::observe::Tier;
use hotframe_runtime::{Reason, Site};

pub type CoroutineId = NonZeroU64;

#[derive(Clone, Copy)]
pub struct Event {
    pub t: Nanos,
    /// Counted from one.
    pub thread: u32,
    /// Counted from one; zero outside any task.
    pub task: u64,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Coroutine {
        id: CoroutineId,
        routine: u32,
        change: Change,
    },
    /// It ended at `t`.
    Compile(Compilation),
    /// The thread blocked in the poller until `t`.
    Park {
        ns: Nanos,
    },
}

#[derive(Clone, Copy)]
pub enum Change {
    Create {
        parent: Option<CoroutineId>,
        is_task: bool,
        is_direct: bool,
        at: Site,
    },
    Resume {
        state: u16,
        tier: Tier,
        frame: u64,
    },
    /// With no reason, the process has ended in the middle of a step.
    Suspend {
        state: u16,
        at: Site,
        reason: Option<Reason>,
    },
    Wake {
        by: Option<CoroutineId>,
    },
    Finish {
        outcome: &'static str,
    },
}

#[derive(Clone, Copy)]
pub struct Compilation {
    pub routine: u32,
    pub trigger: &'static str,
    pub count: u32,
    pub ns: Nanos,
    pub bytes: u32,
}

pub const OUTCOMES: [&str; 3] = ["value", "error", "cancelled"];
pub const TRIGGERS: [&str; 3] = ["resumes", "calls", "loop"];

pub fn reason_name(reason: Option<Reason>) -> &'static str {
    reason.map_or("exit", Reason::name)
}

pub fn reason_named(name: &str) -> Option<Reason> {
    Reason::ALL.iter().find(|(_, known)| *known == name).map(|&(reason, _)| reason)
}

pub fn tier_named(name: &str) -> Option<Tier> {
    Tier::ALL.into_iter().find(|tier| tier.name() == name)
}

/// The one of `words` that is spelt like `word`.
pub fn word_among(words: [&'static str; 3], word: &str) -> Option<&'static str> {
    words.into_iter().find(|known| *known == word)
}
