//! Installs every signal handler that the runtime has.
//!
//! A handler interrupts its thread anywhere. So each one here, with all that it calls, waits for no
//! lock and allocates nothing. A signal that cannot be handled keeps its usual effect.

use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};

use libc::{SIG_DFL, SIG_IGN, c_int, sighandler_t};

use crate::limits::LAST_FLUSH_SECONDS;
use crate::output::{self, FAILURE};
use crate::scheduler::signals;
use crate::{descriptor, stack};

/// A shell reports this plus the number of the signal that ended a process.
pub(crate) const SIGNALLED_STATUS: i32 = 128;

/// Slack for a guard page, which lies just past a stack's nominal end.
const GUARD_BYTES: usize = 64 << 10;
const HANDLER_STACK_BYTES: usize = 64 << 10;

/// The kernel raises these for an instruction, which runs again if the handler returns.
const FAULT_SIGNALS: [c_int; 6] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGTRAP, libc::SIGSYS];

static WAS_SIGQUIT_IGNORED: AtomicBool = AtomicBool::new(false);

/// The signals whose default action ends the process. SIGQUIT lists waits instead, `std` ignores
/// SIGPIPE, and [`catch_overflows`] has handled SIGSEGV and SIGBUS.
fn list_terminating_signals() -> impl Iterator<Item = c_int> {
    use libc::*;
    let signals = [
        SIGHUP, SIGINT, SIGILL, SIGTRAP, SIGABRT, SIGFPE, SIGUSR1, SIGUSR2, SIGALRM, SIGTERM,
        SIGXCPU, SIGXFSZ, SIGVTALRM, SIGPROF, SIGSYS,
    ];
    #[cfg(target_os = "linux")]
    let signals =
        signals.into_iter().chain([SIGSTKFLT, SIGIO, SIGPWR]).chain(SIGRTMIN()..=SIGRTMAX());
    signals.into_iter()
}

/// Handles each terminating signal that has its default action. Call this before any thread starts.
pub fn install() {
    // With signals blocked, one system call can both install a handler and read the old action:
    // setting `SIG_IGN` again discards a signal that arrived in between.
    // SAFETY: zero is a valid `sigset_t`, the pointers are to locals, `on_signal` keeps the rule
    // above, and `old_action` was this signal's action already.
    unsafe {
        let [mut all_signals, mut old_mask]: [libc::sigset_t; 2] = std::mem::zeroed();
        libc::sigfillset(&mut all_signals);
        libc::pthread_sigmask(libc::SIG_BLOCK, &all_signals, &mut old_mask);
        for signal in list_terminating_signals() {
            let old_action = set_action(signal, ON_SIGNAL as sighandler_t, libc::SA_SIGINFO);
            if old_action.sa_sigaction != SIG_DFL {
                libc::sigaction(signal, &old_action, ptr::null_mut());
            }
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, &old_mask, ptr::null_mut());
    }
}

/// Returns the old action.
///
/// # Safety
/// `handler` is `SIG_DFL`, `SIG_IGN`, or a function that keeps the rule above and has the signature
/// that `flags` selects.
unsafe fn set_action(signal: c_int, handler: sighandler_t, flags: c_int) -> libc::sigaction {
    // SAFETY: zero is a valid `sigaction`, and the caller vouches for `handler`.
    unsafe {
        let [mut action, mut old_action]: [libc::sigaction; 2] = std::mem::zeroed();
        action.sa_sigaction = handler;
        action.sa_flags = flags | libc::SA_RESTART;
        libc::sigaction(signal, &action, &mut old_action);
        old_action
    }
}

pub(crate) fn restore_default(signal: c_int) {
    // SAFETY: the handler is `SIG_DFL`.
    unsafe { set_action(signal, SIG_DFL, 0) };
}

pub(crate) fn ignore(signal: c_int) {
    // SAFETY: the handler is `SIG_IGN`.
    unsafe { set_action(signal, SIG_IGN, 0) };
}

fn unblock(signal: c_int) {
    // SAFETY: zero is a valid `sigset_t`, and the pointer is to a local.
    unsafe {
        let mut signals: libc::sigset_t = std::mem::zeroed();
        libc::sigaddset(&mut signals, signal);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &signals, ptr::null_mut());
    }
}

/// SIGQUIT ends nothing, so it is handled even in a background job, for which a shell ignores it.
pub(crate) fn handle_sigquit() {
    extern "C" fn on_sigquit(_: c_int) {
        signals::request_dump();
    }
    // SAFETY: `request_dump` keeps the rule above.
    let old_action =
        unsafe { set_action(libc::SIGQUIT, on_sigquit as extern "C" fn(_) as sighandler_t, 0) };
    WAS_SIGQUIT_IGNORED.store(old_action.sa_sigaction == SIG_IGN, Ordering::Relaxed);
}

pub(crate) fn was_sigquit_ignored() -> bool {
    WAS_SIGQUIT_IGNORED.load(Ordering::Relaxed)
}

/// Ends the process by the default action of `signal`.
pub(crate) fn reraise(signal: c_int) -> ! {
    restore_default(signal);
    unblock(signal);
    let _ = signal_hook::low_level::raise(signal);
    // The kernel discards a signal with the default action that is sent to PID 1.
    signal_hook::low_level::exit(SIGNALLED_STATUS + signal)
}

/// How a process that is stuck on its way out ends.
#[derive(Clone, Copy)]
pub(crate) enum ExitTimeout {
    /// By the signal that was ending it, or else as a failure.
    Always,
    /// With the status for that signal, and only once standard error has stalled.
    IfStderrStalls,
}

/// Applies `timeout` after `seconds`. A handler may call this.
pub(crate) fn set_exit_timeout(seconds: u32, timeout: ExitTimeout) {
    extern "C" fn exit_now(_: c_int) {
        match output::get_fatal_signal() {
            Some(signal) => reraise(signal),
            None => signal_hook::low_level::exit(FAILURE),
        }
    }
    extern "C" fn exit_if_stalled(_: c_int) {
        if let Some(signal) = output::get_fatal_signal().filter(|_| output::is_stderr_stalled()) {
            signal_hook::low_level::exit(SIGNALLED_STATUS + signal);
        }
        set_exit_timeout(LAST_FLUSH_SECONDS, ExitTimeout::IfStderrStalls);
    }
    let on_alarm: extern "C" fn(c_int) = match timeout {
        ExitTimeout::Always => exit_now,
        ExitTimeout::IfStderrStalls => exit_if_stalled,
    };
    // SAFETY: both handlers keep the rule above, as do these calls.
    unsafe {
        set_action(libc::SIGALRM, on_alarm as sighandler_t, 0);
        libc::alarm(seconds);
    }
    unblock(libc::SIGALRM);
}

/// Has an overflow of this thread's stack handled in that stack's margin, which only a thread that
/// is about to overflow reaches. That saves mapping another.
pub(crate) fn run_in_margin() {
    let own = stack::extent();
    if own.len() >= GUARD_BYTES + HANDLER_STACK_BYTES {
        let ss_sp = std::ptr::without_provenance_mut(own.start + GUARD_BYTES);
        let spare = libc::stack_t { ss_sp, ss_flags: 0, ss_size: HANDLER_STACK_BYTES };
        // SAFETY: only `on_signal` runs there, and the frames that it overwrites never resume.
        unsafe { libc::sigaltstack(&spare, std::ptr::null_mut()) };
    }
}

/// Only recursion looks at the limit, and a small stack can also be used up without any.
///
/// The loader calls this before `std` starts. Finding handlers in place, `std` does not map a stack
/// for its own in each thread, which would abort the process when memory is short.
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
#[used]
static CATCH_OVERFLOWS: extern "C" fn() = catch_overflows;

extern "C" fn catch_overflows() {
    for signal in [libc::SIGSEGV, libc::SIGBUS] {
        let flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        // SAFETY: `on_signal` keeps the rule above.
        unsafe { set_action(signal, ON_SIGNAL as sighandler_t, flags) };
    }
}

const ON_SIGNAL: extern "C" fn(c_int, &libc::siginfo_t, *mut libc::c_void) = on_signal;

extern "C" fn on_signal(signal: c_int, info: &libc::siginfo_t, _: *mut libc::c_void) {
    // A signal that a process has sent has a code of zero or less.
    if !FAULT_SIGNALS.contains(&signal) || info.si_code <= 0 {
        return signals::request_exit(signal);
    }
    let own = stack::extent();
    // SAFETY: a fault comes with an address.
    let address = unsafe { info.si_addr() }.addr();
    if (own.start.saturating_sub(GUARD_BYTES)..own.end).contains(&address) {
        output::flush_before_crash(|| {
            let _ = descriptor::write_all(rustix::stdio::stderr(), b"panic: stack overflow\n");
            signal_hook::low_level::exit(FAILURE)
        });
    }
    output::set_fatal_signal(signal);
    set_exit_timeout(LAST_FLUSH_SECONDS, ExitTimeout::Always);
    output::flush_before_crash(|| reraise(signal))
}
