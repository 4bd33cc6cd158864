//! Every way out of the process. Each flushes the standard streams first.

use std::io::{self, Cursor, ErrorKind, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};
use std::time::Duration;

use rustix::stdio::stderr;

use super::stream::{STDERR, STDOUT};
use crate::handlers::{self, ExitTimeout, SIGNALLED_STATUS};
use crate::limits::LAST_FLUSH_SECONDS;
use crate::sync::lock;
use crate::{descriptor, memory};

/// The status after a panic, an uncaught exception or a deadlock.
pub const FAILURE: i32 = 3;

/// What a shell reports after SIGPIPE. It is not 0, since output is unfinished.
pub(super) const BROKEN_PIPE: i32 = SIGNALLED_STATUS + libc::SIGPIPE;

/// The signal that is ending the process, or zero.
static FATAL_SIGNAL: AtomicI32 = AtomicI32::new(0);
/// Whether the signal's handler has left flushing and re-raising to the holder of a buffer.
static MUST_RERAISE: AtomicBool = AtomicBool::new(false);

type ExitHook = Box<dyn FnOnce(i32) -> i32 + Send>;
static EXIT_HOOKS: Mutex<Vec<ExitHook>> = Mutex::new(Vec::new());

/// Runs `hook` at exit, after standard output is flushed and before the hooks registered earlier. It
/// may replace the status, and must not call [`exit`].
pub fn on_exit(hook: impl FnOnce(i32) -> i32 + Send + 'static) {
    lock(&EXIT_HOOKS).push(Box::new(hook));
}

/// Ends the process, whatever other threads are doing.
pub fn exit(status: i32) -> ! {
    // Never unlocked, so a second thread that gets here waits for the first to finish.
    static EXITING: Mutex<()> = Mutex::new(());
    let _exiting = lock(&EXITING);
    let _ = STDOUT.write_pending();
    let status = match STDOUT.get_first_error().map(report_stdout_error) {
        Some(failure) if status == 0 => failure,
        _ => status,
    };
    // Otherwise any pending bytes are those of a call that has not returned.
    if STDERR.has_background_flush() {
        let _ = STDERR.write_pending();
    }
    run_hooks_and_exit(status)
}

fn run_hooks_and_exit(status: i32) -> ! {
    // Never unlocked, as in `exit`.
    let mut hooks = lock(&EXIT_HOOKS);
    let status = get_fatal_signal().map_or(status, |signal| SIGNALLED_STATUS + signal);
    let status = hooks.drain(..).rev().fold(status, |status, hook| hook(status));
    // Unlike `process::exit`, it runs no handlers that would pull the allocator from under the other
    // threads.
    signal_hook::low_level::exit(status)
}

pub(super) fn exit_on_stdout_error(result: io::Result<()>) {
    if result.is_err() {
        // `exit` reports the error, and replaces the status.
        exit(0);
    }
}

/// Returns the exit status for `error`.
fn report_stdout_error(error: &io::Error) -> i32 {
    // The reader has all that it wants, as `head` has, so there is no message.
    if error.kind() == ErrorKind::BrokenPipe {
        return BROKEN_PIPE;
    }
    let message = format!("cannot write to standard output: {error}\n");
    let _ = descriptor::write_all(stderr(), message.as_bytes());
    FAILURE
}

/// Reports a failed allocation of `bytes` without allocating, and exits.
pub(crate) fn exit_out_of_memory(bytes: usize) -> ! {
    let _ = STDOUT.write_pending();
    let mut message = Cursor::new([0; 80]);
    let _ = writeln!(message, "panic: out of memory: cannot allocate {bytes} bytes");
    let _ = descriptor::write_all(stderr(), &message.get_ref()[..message.position() as usize]);
    memory::release_spare();
    exit(FAILURE)
}

#[inline]
pub(crate) fn get_fatal_signal() -> Option<i32> {
    Some(FATAL_SIGNAL.load(SeqCst)).filter(|&signal| signal != 0)
}

/// Returns `false` if an earlier signal is already ending the process.
pub(crate) fn set_fatal_signal(signal: i32) -> bool {
    FATAL_SIGNAL.compare_exchange(0, signal, SeqCst, SeqCst).is_ok()
}

pub(crate) fn is_stderr_stalled() -> bool {
    STDERR.is_stalled()
}

/// Runs the exit hooks after [`set_fatal_signal`], though a reader has stalled or another thread is
/// stuck in [`exit`].
pub(crate) fn exit_for_signal() -> ! {
    STDOUT.flush_with_timeout(Duration::from_secs(LAST_FLUSH_SECONDS.into()));
    // A large profile may take as long as it needs, but not wait for a reader of standard error.
    handlers::set_exit_timeout(LAST_FLUSH_SECONDS, ExitTimeout::IfStderrStalls);
    run_hooks_and_exit(FAILURE)
}

/// For a signal handler, after [`set_fatal_signal`]: flushes, and lets the signal end the process
/// with no hooks. If the buffer is in use, this returns, and the thread that has it does so instead.
pub(crate) fn flush_and_reraise() {
    handlers::set_exit_timeout(LAST_FLUSH_SECONDS, ExitTimeout::Always);
    MUST_RERAISE.store(true, SeqCst);
    reraise_if_signalled();
}

/// Call this after releasing a stream's buffers.
pub(super) fn reraise_if_signalled() {
    if MUST_RERAISE.load(SeqCst) {
        STDOUT.try_flush_in_handler(|| {
            STDERR.try_flush_in_handler(|| {});
            handlers::reraise(FATAL_SIGNAL.load(SeqCst))
        });
    }
}

/// For the handler of a fault, which cannot return. Calls `terminate` even if the buffer is in use.
pub(crate) fn flush_before_crash(terminate: impl Fn() -> !) -> ! {
    STDOUT.try_flush_in_handler(|| terminate());
    terminate()
}
