//! Chooses the events to keep, and keeps what is chosen well formed.

use std::collections::{BTreeMap, VecDeque};
use std::num::NonZeroUsize;

use hotframe_runtime::clock::Nanos;

use crate::event::{Change, CoroutineId, Event, Kind};
use crate::names::FunctionId;
use crate::{Error, Names};

pub struct Selection {
    /// The names of the functions to keep. Empty for all.
    pub only: Vec<String>,
    pub last: Option<NonZeroUsize>,
}

pub(super) struct Selector {
    names: &'static Names,
    only: Vec<FunctionId>,
    window: Option<Window>,
    steps: OpenSteps,
}

/// The last events, and what a reader needs to know of those before them.
struct Window {
    size: usize,
    events: VecDeque<Event>,
    /// The `create` of each coroutine that was unfinished when the window began.
    created: BTreeMap<CoroutineId, Event>,
    steps: OpenSteps,
}

/// For each thread, the resumes that nothing has closed yet.
#[derive(Default)]
struct OpenSteps(Vec<Vec<Event>>);

impl OpenSteps {
    #[inline]
    fn follow(&mut self, event: &Event) {
        let Kind::Coroutine { change, .. } = &event.kind else { return };
        let thread = event.thread as usize;
        if self.0.len() <= thread {
            self.0.resize_with(thread + 1, Vec::new);
        }
        match change {
            Change::Resume { .. } => self.0[thread].push(*event),
            Change::Suspend { .. } | Change::Finish { .. } => _ = self.0[thread].pop(),
            Change::Create { .. } | Change::Wake { .. } => {}
        }
    }

    /// Outermost first.
    fn take(&mut self) -> impl DoubleEndedIterator<Item = Event> + use<> {
        std::mem::take(&mut self.0).into_iter().flatten()
    }
}

impl Window {
    fn push(&mut self, event: Event) {
        let is_full = self.events.len() == self.size;
        if let Some(old) = self.events.pop_front_if(|_| is_full) {
            self.steps.follow(&old);
            match old.kind {
                Kind::Coroutine { id, change: Change::Create { .. }, .. } => {
                    self.created.insert(id, old);
                }
                Kind::Coroutine { id, change: Change::Finish { .. }, .. } => {
                    self.created.remove(&id);
                }
                _ => {}
            }
        }
        self.events.push_back(event);
    }

    /// What came before the window is dated at its start, so that no step seems longer than it.
    fn into_events(mut self) -> impl Iterator<Item = Event> {
        let t = self.events.front().map_or(0, |first| first.t);
        let earlier = self.created.into_values().chain(self.steps.take());
        earlier.map(move |event| Event { t, ..event }).chain(self.events)
    }
}

impl Selector {
    pub fn new(Selection { only, last }: Selection, names: &'static Names) -> Result<Self, Error> {
        let find = |name: String| {
            names.named(&name).ok_or_else(|| {
                let known = names.functions.iter().filter(|function| function.is_async);
                Error::UnknownFunction { name, known: known.map(|it| it.name.clone()).collect() }
            })
        };
        let only = only.into_iter().map(find).collect::<Result<_, _>>()?;
        let window = last.map(|size| {
            let (events, created, steps) = Default::default();
            Window { size: size.get(), events, created, steps }
        });
        Ok(Self { names, only, window, steps: OpenSteps::default() })
    }

    fn wants(&self, event: &Event) -> bool {
        let is_chosen =
            |routine| self.only.is_empty() || self.only.contains(&self.names.function_of(routine));
        match event.kind {
            Kind::Coroutine { routine, .. } => is_chosen(routine),
            Kind::Compile(done) => !self.names.is_hidden(done.routine) && is_chosen(done.routine),
            Kind::Park { .. } => self.only.is_empty(),
        }
    }

    /// Calls `write` if the event is to be written now.
    #[inline]
    pub fn offer(&mut self, event: &Event, write: impl FnOnce(&Event)) {
        if self.wants(event) {
            self.steps.follow(event);
            match &mut self.window {
                Some(window) => window.push(*event),
                None => write(event),
            }
        }
    }

    /// What is left to write when the process ends at `t`, down to a suspend for each step that
    /// this cuts short.
    pub fn remainder(&mut self, t: Nanos) -> impl Iterator<Item = Event> + use<> {
        let names = self.names;
        let cut_short = self.steps.take().rev().map(move |mut event| {
            if let Kind::Coroutine { routine, change, .. } = &mut event.kind
                && let Change::Resume { state, .. } = *change
            {
                *change = Change::Suspend { state, at: names.site_of(*routine), reason: None };
            }
            Event { t, ..event }
        });
        self.window.take().into_iter().flat_map(Window::into_events).chain(cut_short)
    }
}
