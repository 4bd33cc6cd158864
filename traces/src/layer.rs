//! The `tracing` layer that reads the runtime's spans and events.

use std::fmt::Debug;

use hotframe_runtime::observe::Tier;
use hotframe_runtime::{Reason, Site};
use tracing::Subscriber;
use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id};
use tracing_subscriber::Layer;
use tracing_subscriber::layer::Context;

use crate::event::{self, Change, Compilation, CoroutineId, Kind, OUTCOMES, TRIGGERS};

/// Calls its function with the task and the substance of each event, on the thread that has it.
pub struct EventLayer<F>(pub F);

impl<S: Subscriber, F: Fn(u64, Kind) + 'static> Layer<S> for EventLayer<F> {
    fn on_new_span(&self, span: &Attributes<'_>, id: &Id, _: Context<'_, S>) {
        let mut fields = Fields::default();
        span.record(&mut fields);
        let Fields { other, is_task, is_direct, site, .. } = fields;
        let change =
            Change::Create { parent: CoroutineId::new(other), is_task, is_direct, at: Site(site) };
        self.0(fields.task, fields.about(id, change));
    }

    fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, S>) {
        let mut fields = Fields::default();
        event.record(&mut fields);
        if let Some(kind) = fields.kind(event) {
            self.0(fields.task, kind);
        }
    }
}

#[derive(Default)]
struct Fields {
    task: u64,
    routine: u32,
    /// The coroutine that made or woke this one.
    other: u64,
    is_task: bool,
    is_direct: bool,
    site: u32,
    state: u16,
    frame: u64,
    tier: Option<Tier>,
    reason: Option<Reason>,
    /// An outcome or a trigger.
    word: Option<&'static str>,
    count: u32,
    ns: u64,
    bytes: u32,
}

impl Fields {
    #[inline(always)]
    fn about(&self, span: &Id, change: Change) -> Kind {
        Kind::Coroutine { id: span.into_non_zero_u64(), routine: self.routine, change }
    }

    #[inline(always)]
    fn kind(&self, event: &tracing::Event<'_>) -> Option<Kind> {
        let Self { routine, state, frame, reason, count, ns, bytes, .. } = *self;
        let change = match event.metadata().name() {
            "resume" => Change::Resume { state, tier: self.tier?, frame },
            "suspend" => Change::Suspend { state, at: Site(self.site), reason },
            "wake" => Change::Wake { by: CoroutineId::new(self.other) },
            "finish" => Change::Finish { outcome: self.word? },
            "park" => return Some(Kind::Park { ns }),
            "compile" => {
                let trigger = self.word?;
                return Some(Kind::Compile(Compilation { routine, trigger, count, ns, bytes }));
            }
            _ => return None,
        };
        Some(self.about(event.parent()?, change))
    }
}

impl Visit for Fields {
    fn record_u64(&mut self, field: &Field, value: u64) {
        match field.name() {
            "task" => self.task = value,
            "routine" => self.routine = value as u32,
            "maker" | "by" => self.other = value,
            "site" => self.site = value as u32,
            "state" => self.state = value as u16,
            "frame" => self.frame = value,
            "count" => self.count = value as u32,
            "ns" => self.ns = value,
            "bytes" => self.bytes = value as u32,
            _ => {}
        }
    }

    fn record_bool(&mut self, field: &Field, value: bool) {
        match field.name() {
            "is_task" => self.is_task = value,
            "is_direct" => self.is_direct = value,
            _ => {}
        }
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        match field.name() {
            "tier" => self.tier = event::tier_named(value),
            "reason" => self.reason = event::reason_named(value),
            "outcome" => self.word = event::word_among(OUTCOMES, value),
            "trigger" => self.word = event::word_among(TRIGGERS, value),
            _ => {}
        }
    }

    fn record_debug(&mut self, _: &Field, _: &dyn Debug) {}
}
