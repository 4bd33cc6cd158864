//! The subscriber under our layers.
//!
//! It only numbers spans. `tracing_subscriber::Registry` also stores them, which our layers do not
//! need, and searches the entered ones at each enter, which makes a deep chain of awaits quadratic.

use std::sync::atomic::{AtomicU64, Ordering};

use hotframe_runtime::observe::TARGET;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};
use tracing_subscriber::Layer;

#[derive(Default)]
pub struct Numbering {
    spans: AtomicU64,
}

/// Sends the runtime's spans and events to `layer`, from every thread.
pub fn install(layer: impl Layer<Numbering> + Send + Sync) {
    tracing::subscriber::set_global_default(layer.with_subscriber(Numbering::default()))
        .expect("a process observes one run");
}

impl Subscriber for Numbering {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target() == TARGET
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(self.spans.fetch_add(1, Ordering::Relaxed) + 1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn event(&self, _: &Event<'_>) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}
