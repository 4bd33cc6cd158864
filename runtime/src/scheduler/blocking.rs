//! Waits that block the thread in mid-call, for `main` and platform threads.
//!
//! The caller keeps its native stack, so it need not be a state machine, and may be a destructor.
//! Its task parks as any other does, so virtual time and the deadlock check count it as waiting.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::{Scheduler, signals};
use crate::clock::{NEVER, Nanos};
use crate::frame::flag;
use crate::native::{Native, TicketRef};
use crate::sync::lock;
use crate::task::Task;
use crate::{Context, Frame, Reason, Ticket, natives, output, report};

pub(super) fn natives() -> [Native; 1] {
    natives![block_for]
}

fn block_for(cx: &Context, nanos: i64) {
    cx.world.scheduler.block_until(cx, None, cx.world.clock.after(nanos.max(0) as Nanos));
}

impl Ticket {
    /// Blocks the thread until the ticket settles.
    pub fn block(self, cx: &Context) {
        self.block_until(cx, None, |_| ());
    }

    /// As `block`, but if the deadline comes first, calls `give_up` and gives false.
    pub fn block_until(
        self,
        cx: &Context,
        deadline: Option<Nanos>,
        give_up: impl FnOnce(TicketRef),
    ) -> bool {
        cx.world.scheduler.block_until(cx, Some(self.0), deadline.unwrap_or(NEVER));
        let has_settled = self.0.is(flag::SETTLED);
        if !has_settled {
            give_up(self.lend());
        }
        self.0.release(cx);
        has_settled
    }
}

impl Scheduler {
    fn block_until(&self, cx: &Context, ticket: Option<Frame>, deadline: Nanos) {
        output::flush();
        signals::listen(cx.world);
        let task = Task::current(cx);
        let Some(bed) = lock(&self.beds).get(&task.id()).map(Arc::clone) else {
            report::fatal(format_args!("only a running thread can block"));
        };
        let entry = task.seat.entry.get().unwrap_or_else(|| self.enrol(task));
        task.seat.blocked_for.set(Some(ticket.map_or(Reason::Timer, Reason::of)));
        task.is_parked.store(true, Ordering::Relaxed);
        loop {
            cx.drain_inbox();
            if ticket.is_some_and(|ticket| ticket.is(flag::SETTLED))
                || (deadline != NEVER && cx.world.clock.now() >= deadline)
            {
                break;
            }
            self.share_deadline(task, entry, deadline);
            if task.inbox.try_park() {
                self.wait_for_call(cx, &bed);
            }
        }
        task.is_parked.store(false, Ordering::Relaxed);
        task.seat.blocked_for.set(None);
        self.share_deadline(task, entry, NEVER);
    }
}
