//! Starts child processes without the changes that the runtime has made to its own process.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::{Once, PoisonError, RwLock};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::handlers;

/// The limit on descriptors before it was raised. A spawn holds the lock, so that the limit cannot
/// change between the check and the fork.
static ORIGINAL_LIMIT: RwLock<Option<Rlimit>> = RwLock::new(None);

/// The usual soft limit of 1,024 is there for programs that use `select`, as a child may.
pub fn raise_descriptor_limit() {
    static RAISED: Once = Once::new();
    RAISED.call_once(|| {
        let mut original_limit = ORIGINAL_LIMIT.write().unwrap_or_else(PoisonError::into_inner);
        let limit = getrlimit(Resource::Nofile);
        let raised = Rlimit { current: limit.maximum, ..limit };
        // If this is refused, running out is reported when it happens.
        if raised != limit && setrlimit(Resource::Nofile, raised).is_ok() {
            *original_limit = Some(limit);
        }
    });
}

pub fn spawn(mut command: Command) -> io::Result<Child> {
    // While SIGCHLD is ignored, the kernel reaps children and discards their status.
    handlers::restore_default(libc::SIGCHLD);
    let original_limit = ORIGINAL_LIMIT.read().unwrap_or_else(PoisonError::into_inner);
    // With any `pre_exec`, `std` uses `fork`, which is slower than `posix_spawn`.
    if let Some(limit) = *original_limit {
        // SAFETY: the closure makes one system call, with no lock and no allocation.
        unsafe { command.pre_exec(move || Ok(setrlimit(Resource::Nofile, limit)?)) };
    }
    if handlers::was_sigquit_ignored() {
        let ignore_sigquit = || {
            handlers::ignore(libc::SIGQUIT);
            Ok(())
        };
        // SAFETY: as above.
        unsafe { command.pre_exec(ignore_sigquit) };
    }
    command.spawn()
}
