//! SIGQUIT lists who waits where. A terminating signal ends a run with its output written.
//!
//! A handler may do next to nothing, so it wakes a thread that does the work. An unobserved run
//! starts that thread only when there is first something to list. It has no trace to finish, so
//! its handler for a terminating signal writes the output itself.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::{self, Thread};

use crate::handlers::{self, SIGNALLED_STATUS};
use crate::limits::DUPLICATE_SIGNAL_NANOS;
use crate::{World, descriptor, output};

const HEADING: &str = "who waits where:\n";
const ONLY_MAIN: &str = "who waits where:\n  main is running\n";

static LISTENER: OnceLock<Option<Thread>> = OnceLock::new();
static IS_DUMP_REQUESTED: AtomicBool = AtomicBool::new(false);
static IS_EXIT_REQUESTED: AtomicBool = AtomicBool::new(false);
static FIRST_SIGNAL_TIME: AtomicU64 = AtomicU64::new(u64::MAX);

pub(super) fn install(world: &'static World) {
    handlers::handle_sigquit();
    if world.settings.observed {
        listen(world);
    }
}

fn get_listener() -> Option<&'static Thread> {
    LISTENER.get()?.as_ref()
}

/// For a signal handler: it uses only atomics, `write`, and `unpark`, which takes no lock.
pub(crate) fn request_dump() {
    let Some(listener) = get_listener() else {
        let _ = descriptor::write_all(rustix::stdio::stderr(), ONLY_MAIN.as_bytes());
        return;
    };
    IS_DUMP_REQUESTED.store(true, Ordering::Relaxed);
    listener.unpark();
}

/// For the handler of a terminating signal, as [`request_dump`] is.
pub(crate) fn request_exit(signal: i32) {
    let is_first = output::set_fatal_signal(signal);
    let Some(listener) = get_listener().filter(|_| super::world().settings.observed) else {
        if is_first {
            output::flush_and_reraise();
        }
        return;
    };
    let now = super::world().clock.real();
    let first_time = FIRST_SIGNAL_TIME.fetch_min(now, Ordering::Relaxed);
    if now.saturating_sub(first_time) > DUPLICATE_SIGNAL_NANOS {
        // The user will not wait for a trace or profile that is stuck.
        signal_hook::low_level::exit(SIGNALLED_STATUS + signal);
    }
    IS_EXIT_REQUESTED.store(true, Ordering::Release);
    listener.unpark();
}

/// Starts the thread, once. The program can do without it.
#[inline]
pub(super) fn listen(world: &'static World) -> Option<&'static Thread> {
    let start = || thread::Builder::new().name("signals".into()).spawn(move || serve(world));
    LISTENER.get_or_init(|| Some(start().ok()?.thread().clone())).as_ref()
}

fn serve(world: &'static World) {
    let scheduler = &world.scheduler;
    loop {
        thread::park();
        if IS_DUMP_REQUESTED.swap(false, Ordering::Relaxed) {
            let _hold = scheduler.hold();
            output::eprint_nonblocking(&[
                HEADING.as_bytes(),
                scheduler.task_dump.take().as_bytes(),
            ]);
        }
        if IS_EXIT_REQUESTED.load(Ordering::Acquire) {
            output::exit_for_signal();
        }
    }
}
