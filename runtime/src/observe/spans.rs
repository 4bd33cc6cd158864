//! Reports each coroutine as a `tracing` span, entered at every resume and exited at every suspend.
//!
//! | Name | Fields |
//! |---|---|
//! | span `coroutine` | `task`, `routine`, `maker`, `is_task`, `is_direct`, `site` |
//! | event `resume` | `task`, `routine`, `state`, `tier`, `frame` |
//! | event `suspend` | `task`, `routine`, `state`, `site`, `reason` |
//! | event `wake` | `task`, `routine`, `by` |
//! | event `finish` | `task`, `routine`, `outcome` |
//! | event `park` | `ns` |
//!
//! An event's parent is its coroutine. `maker` and `by` are the ids of spans, or zero.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use tracing::Span;
use tracing::span::EnteredSpan;

use super::steps::{Birth, Outer, Token, Watcher, token_of};
use super::{TARGET, Tier, Wait};
use crate::frame::flag;
use crate::sync::lock;
use crate::{Frame, Reason, Routine, Status, World};

const NOBODY: u64 = 0;

static TASKS: AtomicU64 = AtomicU64::new(0);
/// A task may be resumed by any thread, so they all share this.
static SHELF: Mutex<Shelf> = Mutex::new(Shelf { slots: Vec::new(), vacant: Vec::new() });
/// Who has let each task out of a queue, until the task finds out.
static UNPARKERS: Mutex<BTreeMap<u64, u64>> = Mutex::new(BTreeMap::new());

thread_local! {
    /// The coroutine that this thread is running, or ran last.
    static ACTOR: Cell<u64> = const { Cell::new(NOBODY) };
    static LAST_STEP: Cell<Option<LastStep>> = const { Cell::new(None) };
}

/// The last step that a thread has ended, of those that were nested in no other.
#[derive(Clone, Copy)]
struct LastStep {
    task: u64,
    coroutine: u64,
    /// It was the task's own function returning, which causes all that the task does afterwards.
    ended_task: bool,
}

pub(super) struct Spans(pub &'static World);

/// Its span is disabled if it is the library's.
pub(super) struct Coroutine<S> {
    span: S,
    facts: Facts,
}

#[derive(Clone, Copy)]
struct Facts {
    frame: u64,
    task: u64,
    /// Who makes what it makes: itself, or for one of the library's, its maker.
    maker: u64,
    /// Who wakes what it wakes: itself, or for one of the library's, whoever last woke it.
    waker: u64,
    routine: u32,
    is_task: bool,
    /// It has suspended, and nothing has ended the wait yet.
    is_waiting: bool,
}

/// The suspended coroutines, by token.
struct Shelf {
    slots: Vec<Option<Coroutine<Span>>>,
    vacant: Vec<Token>,
}

impl Shelf {
    fn slot(&mut self, token: Token) -> &mut Option<Coroutine<Span>> {
        &mut self.slots[token.get() as usize - 1]
    }

    #[inline(always)]
    fn put(&mut self, coroutine: Coroutine<Span>) -> Token {
        let token = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(None);
            Token::MIN.saturating_add(self.slots.len() as u32 - 1)
        });
        *self.slot(token) = Some(coroutine);
        token
    }

    #[inline(always)]
    fn take(&mut self, token: Token) -> Coroutine<Span> {
        self.vacant.push(token);
        self.slot(token).take().expect("a token is used once")
    }
}

macro_rules! report {
    ($name:literal, $coroutine:expr, $($fields:tt)*) => {
        if let Some(id) = $coroutine.span.id() {
            let Facts { task, routine, .. } = $coroutine.facts;
            tracing::trace!(name: $name, target: TARGET, parent: id, task, routine, $($fields)*);
        }
    };
}

impl Coroutine<Span> {
    fn wake(&mut self, by: u64) {
        if std::mem::take(&mut self.facts.is_waiting) {
            report!("wake", self, by);
            if self.span.is_none() {
                self.facts.waker = by;
            }
        }
    }
}

impl Facts {
    fn last_step_of_task(&self) -> Option<LastStep> {
        LAST_STEP.get().filter(|last| last.task == self.task)
    }

    /// Gives the coroutine that is the cause of what its task does next.
    fn end_outermost_step(&self, ended_task: bool) -> u64 {
        let own = LastStep { task: self.task, coroutine: self.maker, ended_task };
        let last = self.last_step_of_task().filter(|last| last.ended_task).unwrap_or(own);
        LAST_STEP.set(Some(last));
        last.coroutine
    }

    fn state(&self) -> u16 {
        // SAFETY: this is asked only of an open coroutine, whose task this thread is running.
        unsafe { Frame::from_word(self.frame) }.state.get()
    }
}

impl Watcher for Spans {
    type Running = Coroutine<EnteredSpan>;

    fn create(&mut self, birth: Birth, maker: Option<&Self::Running>) -> Token {
        let (task, maker) = maker.map_or((0, NOBODY), |it| (it.facts.task, it.facts.maker));
        let task = if birth.leaves_task { TASKS.fetch_add(1, Ordering::Relaxed) + 1 } else { task };
        let (routine, is_task, site) = (birth.frame.routine().id, birth.is_task, birth.site.0);
        let is_direct = !is_task && birth.frame.is(flag::DIRECT);
        let span = match birth.is_shown() {
            true => tracing::trace_span!(
                target: TARGET, parent: None, "coroutine", task, routine, maker, is_task, is_direct, site
            ),
            false => Span::none(),
        };
        let maker = span.id().map_or(maker, |id| id.into_u64());
        let frame = birth.frame.word();
        let facts = Facts { frame, task, maker, waker: maker, routine, is_task, is_waiting: false };
        lock(&SHELF).put(Coroutine { span, facts })
    }

    #[inline(always)]
    fn resume(
        &mut self,
        token: Token,
        code: &Routine,
        outer: Option<&mut Self::Running>,
    ) -> Self::Running {
        let mut suspended = lock(&SHELF).take(token);
        // One that is still waiting is cancelled, or had another nested in it when the task parked.
        if suspended.facts.is_waiting {
            let last = suspended.facts.last_step_of_task().map(|last| last.coroutine);
            let last = last.filter(|&last| last != suspended.facts.maker).unwrap_or(NOBODY);
            suspended.wake(outer.map_or(last, |canceller| canceller.facts.maker));
        }
        let Coroutine { span, facts } = suspended;
        let running = Coroutine { span: span.entered(), facts };
        let tier = Tier::of(code, self.0).name();
        report!("resume", running, state = facts.state(), tier, frame = facts.frame);
        ACTOR.set(facts.maker);
        running
    }

    fn suspend(
        &mut self,
        running: Self::Running,
        wait: Wait,
        outer: Option<Outer<Self::Running>>,
    ) -> Token {
        let (state, site, reason) = (running.facts.state(), wait.site.0, wait.reason.name());
        report!("suspend", running, state, site, reason);
        if outer.is_none() {
            running.facts.end_outermost_step(false);
        }
        ACTOR.set(outer.map_or(NOBODY, |outer| outer.running.facts.maker));
        let facts = Facts { is_waiting: wait.reason != Reason::Yield, ..running.facts };
        lock(&SHELF).put(Coroutine { span: running.span.exit(), facts })
    }

    fn finish(
        &mut self,
        running: Self::Running,
        status: Status,
        outer: Option<Outer<Self::Running>>,
        waiter: Option<Token>,
    ) {
        let outcome = match status {
            Status::RETURNED => "value",
            _ if status == Status::cancelled() => "cancelled",
            _ => "error",
        };
        waiter.inspect(|&waiter| wake(waiter, running.facts.waker));
        report!("finish", running, outcome);
        // A task settles its handle after its function has finished, and it has wound down.
        ACTOR.set(match outer {
            Some(outer) => outer.running.facts.maker,
            None => running.facts.end_outermost_step(running.facts.is_task),
        });
    }
}

fn wake(token: Token, by: u64) {
    if let Some(coroutine) = lock(&SHELF).slot(token) {
        coroutine.wake(by);
    }
}

pub(super) fn woken(frame: Frame, ticket: Option<Frame>) {
    let poster = |it: Frame| u64::from(it.depth.get()) << 32 | u64::from(it.record.get());
    token_of(frame).inspect(|&token| wake(token, ticket.map_or(NOBODY, poster)));
}

pub(super) fn unparking(task: u64) {
    lock(&UNPARKERS).insert(task, ACTOR.get());
}

pub(super) fn unparked(task: u64, frame: Frame, ticket: Option<Frame>) {
    let unparker = lock(&UNPARKERS).remove(&task);
    match unparker.zip(token_of(frame)) {
        Some((by, token)) => wake(token, by),
        None => woken(frame, ticket),
    }
}

/// This thread is about to settle a ticket, whose `depth` and `record` are free to say who did.
pub(crate) fn posting(ticket: Frame) {
    // The poller runs on any thread, between coroutines.
    let by = if Reason::of(ticket) == Reason::Io { NOBODY } else { ACTOR.get() };
    ticket.depth.set((by >> 32) as u32);
    ticket.record.set(by as u32);
}

pub(super) fn polling<T>(world: &World, poll: impl FnOnce() -> T) -> T {
    let start = world.clock.real();
    let result = poll();
    tracing::trace!(name: "park", target: TARGET, parent: None, ns = world.clock.real() - start);
    result
}
