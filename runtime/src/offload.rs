//! Threads for calls that block and have no descriptor to watch, such as name lookups.
//!
//! A job that finds every worker busy starts another, up to [`MAX_OFFLOAD_WORKERS`], and past that
//! waits its turn. The first [`KEPT_OFFLOAD_WORKERS`] stay; the others retire when idle.

use crate::limits::{KEPT_OFFLOAD_WORKERS, MAX_OFFLOAD_WORKERS};
use crate::native::TicketRef;
use crate::scheduler::Hold;
use crate::workers::Workers;
use crate::{Context, Reason, Ticket, Waker, report};

static WORKERS: Workers = Workers::new(KEPT_OFFLOAD_WORKERS, MAX_OFFLOAD_WORKERS);

/// Settles the ticket with the result of `job`, which must leave the guest heap alone. A job runs
/// to its end even if nothing waits for it any more.
pub fn run(cx: &Context, reason: Reason, job: impl FnOnce() -> i64 + Send + 'static) -> Ticket {
    let (ticket, promise) = Promise::new(cx, reason);
    let submitted = WORKERS.submit(Box::new(move || promise.keep(job())), |work| {
        std::thread::Builder::new().name("offload".into()).spawn(work).map(drop)
    });
    // Unless there is a worker already, for which the job can wait.
    if let Err(error) = submitted
        && WORKERS.is_empty()
    {
        report::fatal(format_args!("cannot start an offload thread: {error}"));
    }
    ticket
}

/// A waker for a thread that runs no guest code. Until it is kept, the program is not deadlocked and
/// virtual time does not jump.
pub struct Promise {
    waker: Waker,
    _hold: Hold,
}

impl Promise {
    pub fn new(cx: &Context, reason: Reason) -> (Ticket, Self) {
        let (ticket, waker) = Ticket::new(cx, reason);
        (ticket, Self { waker, _hold: cx.world.scheduler.hold() })
    }

    /// Distinguishes it from the promise of every other live ticket.
    pub fn get_id(&self) -> i64 {
        self.waker.id()
    }

    /// The id of the promise that settles `ticket`.
    pub fn get_id_for(ticket: TicketRef) -> i64 {
        ticket.0.word() as i64
    }

    pub fn keep(self, value: i64) {
        self.waker.wake(value);
    }
}
