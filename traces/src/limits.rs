//! Every limit of traces and profiles, beside its reason.

use std::time::Duration;

/// Events go to the writing thread this many at a time, so that waking it costs next to nothing.
pub const BATCH_EVENTS: usize = 4096;

/// With this many batches unwritten, the program waits: memory stays bounded, and nothing is lost.
pub const MAX_QUEUED_BATCHES: usize = 8;

/// A quiet program's events are in the file after this long, so that a killed run loses little.
pub const MAX_WRITE_DELAY: Duration = Duration::from_millis(100);

/// A trace's file is sent on to the disk in steps of this size. Most traces are shorter than one.
pub const TRACE_WRITE_BEHIND_BYTES: u64 = 16 << 20;

/// How far back each step looks for cached bytes that the disk has taken meanwhile.
pub const CACHED_TRACE_BYTES: u64 = 16 * TRACE_WRITE_BEHIND_BYTES;

/// Perfetto draws no finer than this, and a counter at every event would double the file.
pub const COUNTER_PERIOD_NANOS: u64 = 50_000;

/// A wake is reported when the woken task next runs, by when its waker may have finished. An arrow
/// can start from at least this many of the most recently finished coroutines.
pub const FINISHED_REMEMBERED: usize = 1 << 14;

/// The log indents this many nested steps, which is all that a terminal has room for.
pub const MAX_LOG_INDENT: usize = 16;

/// No event comes near this. A longer line is damage, and is not read into memory.
pub const MAX_LINE_BYTES: u64 = 1 << 20;

/// Two years. A later time in a trace is damage, and sums of earlier ones cannot overflow.
pub const MAX_TRACE_NANOS: u64 = 1 << 56;

/// The terminal shows this many rows of each kind, about a screen in all. The files have them all.
pub const MAX_FUNCTIONS_SHOWN: usize = 30;
pub const MAX_SITES_SHOWN: usize = 15;
