//! How a thread waits for descriptors and deadlines, and what it does when nothing is left.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::idle::{Bed, Lookout};
use super::{Scheduler, schedule, world};
use crate::clock::{NEVER, Nanos};
use crate::poller::{Poller, ReadyEvents};
use crate::{observe, output, report};

/// How long pending I/O gets, in real time, before virtual time jumps.
const IO_GRACE: Nanos = 2_000_000;
/// How often a thread looks up while there are no descriptors left to make a poller with.
const BLIND_SLEEP: Duration = Duration::from_millis(1);

pub(super) struct Rested {
    pub was_called: bool,
    /// If so, the thread must hand over before it does any work.
    pub has_watched: bool,
}

impl Scheduler {
    pub(super) fn rest(&self, bed: &Arc<Bed>, gives_way: bool) -> Rested {
        output::flush();
        let (was_called, ready_events) = self.idle.rest(bed, self, gives_way);
        let has_watched = ready_events.is_some();
        if has_watched {
            self.deliver(ready_events);
        }
        Rested { was_called, has_watched }
    }

    /// Polls without blocking, for a thread that has no time to rest.
    pub(super) fn glance(&self) {
        let poll = |poller: &Poller| self.idle.glance(|| poller.poll(Some(Duration::ZERO)));
        self.deliver(self.poller.get().filter(|poller| poller.has_waits()).and_then(poll));
    }

    fn deliver(&self, ready_events: Option<ReadyEvents>) {
        if let Some((poller, ready_events)) = self.poller.get().zip(ready_events) {
            poller.deliver(ready_events);
        }
        self.rechecks.run_if_due();
        if self.deadlines.earliest() == NEVER {
            return;
        }
        let now = world().clock.now();
        while let Some(entry) = self.deadlines.pop_due(now) {
            if let Some(task) = self.roll.get(entry).filter(|task| task.inbox.notify()) {
                schedule(task);
            }
        }
    }

    fn report_deadlock(&self) -> ! {
        let heading = match self.has_family.load(Ordering::Relaxed) {
            true => "panic: async deadlock: every task is waiting and none is parked on readiness",
            false => "deadlock: nothing can end these waits",
        };
        report::fail(format_args!("{heading}\n{}", self.task_dump.take()))
    }

    pub(super) fn awaits_io(&self) -> bool {
        self.poller.get().is_some_and(Poller::has_waits)
    }

    fn block(&self, time: Option<Nanos>) -> ReadyEvents {
        let world = world();
        let Ok(poller) = self.poller.open() else {
            std::thread::sleep(BLIND_SLEEP);
            return ReadyEvents::default();
        };
        let time = [time, self.rechecks.time_remaining()].into_iter().flatten().min();
        let poll = || poller.poll(time.map(Duration::from_nanos));
        if world.settings.observed { observe::polling(world, poll) } else { poll() }
    }
}

impl Lookout for Scheduler {
    type Sighting = ReadyEvents;

    fn watch(&self, is_quiet: bool) -> ReadyEvents {
        let clock = &world().clock;
        let deadline = self.deadlines.set_alarm();
        // A recheck may wake a task, so it comes before a deadlock report or a jump in time.
        if is_quiet && (deadline == NEVER || clock.is_virtual()) && self.rechecks.expire() {
            return ReadyEvents::default();
        }
        if deadline == NEVER {
            if is_quiet && !self.awaits_io() {
                self.report_deadlock();
            }
            return self.block(None);
        }
        let remaining = deadline.saturating_sub(clock.now());
        if !(is_quiet && clock.is_virtual()) {
            return self.block(Some(remaining));
        }
        let (mut ready_events, start) = (ReadyEvents::default(), clock.real());
        while let Some(grace) = IO_GRACE.min(remaining).checked_sub(clock.real() - start)
            && self.awaits_io()
            && ready_events.is_empty()
        {
            ready_events = self.block(Some(grace));
        }
        if ready_events.is_empty() {
            clock.jump_to(deadline);
        }
        ready_events
    }

    fn interrupt(&self) {
        // If it cannot be opened, the watcher is not in it either.
        if let Ok(poller) = self.poller.open() {
            poller.interrupt();
        }
    }

    fn minds_quiet(&self) -> bool {
        match self.deadlines.earliest() {
            NEVER => !self.awaits_io(),
            _ => world().clock.is_virtual(),
        }
    }
}
