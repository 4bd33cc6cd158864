//! Every limit of the runtime, beside its reason.

use std::time::Duration;

/// Strings and arrays report their length as an `i32`.
pub const MAX_LENGTH: usize = i32::MAX as usize;

/// The words that one call may give back: its result, and the parameters that it writes through.
pub const MAX_RESULT_WORDS: usize = 4096;

/// The native stack of each thread that runs guest code. It is only reserved: pages are backed as
/// they are touched. It holds the deepest permitted recursion in the interpreter.
pub const STACK_BYTES: usize = 512 << 20;

/// Guest code counts the stack as used up when one of this many parts is left, since it looks only
/// every so many calls. Of the smallest stack, that is still room to report it.
pub const STACK_MARGIN_PARTS: usize = 8;

/// Under a cap on memory, the first thread's stack is one of this many parts of it. The next are a
/// third of that, a fifth, and so on, which leaves most of the cap to the heap.
pub const STACK_PARTS_OF_CAP: usize = 8;

/// No stack, and no space for code, is made smaller than this. It is a Rust thread's usual stack.
pub const MIN_RESERVATION_BYTES: usize = 2 << 20;

/// Under a cap on memory the heap grows by this much, the least that mimalloc can, and not by 1 GiB.
pub const CAPPED_ARENA_BYTES: usize = 64 << 20;

/// Under a smaller cap even that would crowd out stacks, and the heap is mapped piece by piece.
pub const MIN_CAP_FOR_ARENAS: usize = 1 << 30;

/// What is kept back to finish a trace or profile with, and at most what part of a cap that takes.
pub const SPARE_BYTES: usize = 64 << 20;
pub const SPARE_PARTS_OF_CAP: usize = 8;

/// How long a run that is out of memory may take to finish its trace or profile.
pub const OUT_OF_MEMORY_SECONDS: u32 = 5;

/// The threads that a program has started and that have not ended. It stops a loop that starts them
/// well short of the 32,768 process ids that a whole system often has.
pub const MAX_THREADS: usize = 10_000;

/// How many coroutines or tasks may each await the next one's handle. It stops endless recursion while
/// there is still memory to say so.
pub const MAX_HANDLE_DEPTH: u32 = 2_000_000;

/// A panic prints this many calls from each end of a longer chain.
pub const CHAIN_ENDS_SHOWN: usize = 10;

/// A larger `--carriers` is taken as this. Each carrier looks at all the others for work.
pub const MAX_CARRIERS: usize = 1024;

/// The offload workers that stay once they have started.
pub const KEPT_OFFLOAD_WORKERS: usize = 4;

/// How many blocking calls may be in flight; the rest queue. Each has a thread, and usually a
/// socket, so this stays well under the common limit of 1024 descriptors.
pub const MAX_OFFLOAD_WORKERS: usize = 256;

/// A spare thread retires after this long with no job: far longer than starting one takes.
pub const WORKER_IDLE_TIME: Duration = Duration::from_secs(1);

/// The events that one poll takes from the system. Any more wait for the next.
pub const EVENTS_PER_POLL: usize = 1024;

/// Where the runtime's own descriptors start. They stay below 64, as a larger table of descriptors
/// costs a threaded process milliseconds to get.
pub const FIRST_OWN_DESCRIPTOR: i32 = 56;

/// How many calls on a descriptor may succeed in a row before the caller lets others run.
pub const MAX_READY_STREAK: u32 = 64;

/// For this many nanoseconds after a read has emptied a stream, it is taken to be empty still. No
/// program can tell that from its peer being as much slower.
pub const SHORT_READ_TRUST: u64 = 50_000;

/// How long a terminating signal waits for a stalled reader of a standard stream.
pub const LAST_FLUSH_SECONDS: u32 = 1;

/// A thread that takes a biased lock this many times in a row becomes its owner. Revoking that costs
/// some microseconds, which is a fraction of as many atomic exchanges.
pub const STREAK_FOR_BIAS: u32 = 4096;

/// A second terminating signal abandons the trace or profile, unless it comes this soon after the
/// first. `timeout` and a closing terminal each send two.
pub const DUPLICATE_SIGNAL_NANOS: u64 = 1_000_000_000;

/// How many tasks may each keep a thread, beside the carriers, after waiting for a full stream.
pub const MAX_DETACHED_THREADS: usize = 256;

/// Further tasks leave their output in the stream's buffer. Past this size they block their carriers.
pub const MAX_OUTPUT_BACKLOG_BYTES: usize = 64 << 20;

/// The stack of a thread that flushes a stream or monitors writes. It may run the exit hooks.
pub const HELPER_STACK_BYTES: usize = 2 << 20;

/// A deadlock report lists this many different waits, and counts the rest.
pub const WAITS_SHOWN: usize = 100;

/// An observed task keeps its carrier while its new coroutines take their first steps, so that the
/// one that awaits them is not seen to suspend. After this many nanoseconds, others get their turn.
pub const MAX_OBSERVED_TURN: u64 = 100_000_000;

/// A step that holds its loop for longer than this many nanoseconds is felt as a stall.
pub const SLOW_STEP: u64 = 50_000_000;

/// A profile lists this many slow steps, which is already more than anyone reads.
pub const MAX_SLOW_STEPS: usize = 1000;

/// A profile tells this many chains of coroutines apart, far more than a flame graph can draw.
/// Further ones are counted without their callers.
pub const MAX_PROFILED_CHAINS: usize = 100_000;

/// A thread's timeline holds a million events exactly, in 12 MB. Past that, short slices merge.
pub const MAX_TIMELINE_SLICES: usize = 1 << 19;
