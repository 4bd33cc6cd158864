//! The natives that make a task of a handle, for a carrier or a thread of its own.

use std::sync::Arc;

use super::{Seat, Who, pool, threads};
use crate::limits::MAX_HANDLE_DEPTH;
use crate::list::unlink;
use crate::native::{Handle, Native};
use crate::task::Task;
use crate::{Context, Frame, Reason, Ticket, natives, report};

pub(super) fn natives() -> [Native; 2] {
    natives![spawn_task, spawn_thread]
}

/// Takes over the reference to a handle that has just been registered.
#[inline]
fn new_task(cx: &Context, root: Frame, who: Who, reason: Reason) -> (Ticket, Arc<Task>) {
    unlink(root);
    if cx.world.settings.audit_heap {
        cx.world.scheduler.audit.task_started();
    }
    let (ticket, completion) = Ticket::shaped(cx, &root.routine().ticket, reason);
    ticket.0.depth.set(depth_of_spawned(cx));
    (ticket, Task::new(root, Seat::new(who), Some(completion)))
}

/// An upper bound on the tasks that wait for a new one, each for the next.
#[inline]
fn depth_of_spawned(cx: &Context) -> u32 {
    let depth = Task::current(cx).depth() + 1;
    if depth <= MAX_HANDLE_DEPTH {
        return depth;
    }
    // A spawner need not wait, and may have ended long ago.
    let waiting = cx.world.scheduler.roll.count();
    if waiting >= MAX_HANDLE_DEPTH as usize {
        report::fatal(format_args!("stack overflow: tasks nest over {MAX_HANDLE_DEPTH} deep"));
    }
    waiting as u32
}

fn spawn_task(cx: &Context, Handle(root): Handle) -> Ticket {
    let (ticket, task) = new_task(cx, root, Who::Task, Reason::Task);
    pool(cx.world).push_spawned(task);
    ticket
}

fn spawn_thread(cx: &Context, Handle(root): Handle) -> Ticket {
    let (ticket, task) = new_task(cx, root, Who::Thread, Reason::Join);
    threads::run(cx.world, task);
    ticket
}
