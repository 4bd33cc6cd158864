//! Decides which thread runs which task, and what a thread does when there is nothing to run.
//!
//! `main` and each platform thread have a thread to themselves. Other tasks share the carriers.
//! A task is at all times running, in one queue, or parked; see `inbox.rs` for how it changes hands.

mod audit;
mod blocking;
mod carrier;
mod deadlines;
pub(crate) mod handoff;
mod idle;
mod lingering;
mod rechecks;
mod roll;
pub(crate) mod signals;
mod spawning;
mod task_dump;
mod threads;
mod watching;

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use audit::Audit;
use carrier::Pool;
use deadlines::Deadlines;
use idle::{Bed, Idle};
use lingering::linger;
use rechecks::Rechecks;
pub(crate) use rechecks::schedule_recheck;
use roll::{Entry, Roll};
use task_dump::{TaskDump, Who};

use crate::clock::{NEVER, Nanos};
use crate::heap::{Owned, Shape};
use crate::limits::MAX_CARRIERS;
use crate::native::Native;
use crate::poller::LazyPoller;
use crate::sync::lock;
use crate::task::{Task, Turn};
use crate::{Context, Frame, Reason, Routine, World, observe, output};

/// A process runs one program. Threads that have no [`Context`] find it here.
static WORLD: OnceLock<&World> = OnceLock::new();

pub(crate) struct Scheduler {
    pub poller: LazyPoller,
    /// Whether `main` runs a tree of children, which words a deadlock differently.
    pub has_family: AtomicBool,
    /// Those of the tasks that have a thread of their own, by the task's id.
    beds: Mutex<FxHashMap<u64, Arc<Bed>>>,
    pool: OnceLock<Pool>,
    idle: Idle,
    deadlines: Deadlines,
    rechecks: Rechecks,
    roll: Roll,
    task_dump: TaskDump,
    audit: Audit,
}

/// What the scheduler keeps in each task. The cells belong to whoever runs it.
pub(crate) struct Seat {
    /// The deadline that it last shared, which may be earlier than the one that it has now.
    deadline: Cell<Nanos>,
    entry: Cell<Option<Entry>>,
    who: Who,
    /// Why its thread is blocked in mid-call, if it is.
    blocked_for: Cell<Option<Reason>>,
}

impl Seat {
    fn new(who: Who) -> Self {
        Self { deadline: NEVER.into(), entry: None.into(), who, blocked_for: None.into() }
    }

    pub fn shares_thread(&self) -> bool {
        self.who == Who::Task
    }

    pub fn is_main(&self) -> bool {
        self.who == Who::Main
    }
}

/// What has become of a task after a turn.
enum Next {
    Parked,
    /// It was woken before it could park.
    Woken,
    Sliced,
    /// With the exit status, if it was `main`.
    Ended(Option<i32>),
}

/// While one exists, the program is not deadlocked and virtual time does not jump.
pub(crate) struct Hold(&'static Scheduler);

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.idle.release(self.0);
    }
}

impl Scheduler {
    pub fn new() -> Self {
        Self {
            poller: LazyPoller::default(),
            has_family: false.into(),
            beds: Mutex::default(),
            pool: OnceLock::new(),
            idle: Idle::new(),
            deadlines: Deadlines::new(),
            rechecks: Rechecks::new(),
            roll: Roll::default(),
            task_dump: TaskDump::default(),
            audit: Audit::default(),
        }
    }

    pub fn hold(&'static self) -> Hold {
        self.idle.hold();
        Hold(self)
    }

    #[inline(never)]
    fn call_thread_of(&self, task: &Task) {
        let bed = Arc::clone(&lock(&self.beds)[&task.id()]);
        self.idle.call(&bed, self);
    }

    /// The caller must have the right to run the task, and keeps it unless the task parks or ends.
    #[inline]
    fn run_turn(&self, cx: &Context, task: &Task) -> Next {
        let deadline = match task.run(cx) {
            Turn::Finished => return Next::Ended(self.finish(cx, task)),
            Turn::Busy => None,
            Turn::Idle(deadline) => Some(deadline.unwrap_or(NEVER)),
        };
        if cx.world.settings.observed && (deadline.is_some() || task.seat.shares_thread()) {
            observe::turn_ends(cx, deadline.map_or(Reason::Yield, |_| Reason::Await));
        }
        let entry = task.seat.entry.get().unwrap_or_else(|| self.enrol(task));
        signals::listen(cx.world);
        self.task_dump.answer(task);
        self.share_deadline(task, entry, deadline.unwrap_or(NEVER));
        if deadline.is_none() {
            self.glance();
            Next::Sliced
        } else if task.inbox.try_park() {
            Next::Parked
        } else {
            Next::Woken
        }
    }

    fn enrol(&self, task: &Task) -> Entry {
        let entry = self.roll.enter(task.share());
        task.seat.entry.set(Some(entry));
        entry
    }

    #[inline(always)]
    fn share_deadline(&self, task: &Task, entry: Entry, new: Nanos) {
        let old = task.seat.deadline.get();
        if (old, new) != (NEVER, NEVER) {
            self.replace_deadline(task, entry, old, new);
        }
    }

    fn replace_deadline(&self, task: &Task, entry: Entry, old: Nanos, new: Nanos) {
        // A timeout is put off at every request. Waking once too early costs less than moving it.
        let clock = &world().clock;
        if (old..NEVER).contains(&new) && !clock.is_virtual() && clock.now() < old {
            return;
        }
        task.seat.deadline.set(new);
        if self.deadlines.replace(entry, old, new) {
            self.idle.disturb(self);
        }
    }

    #[inline]
    fn finish(&self, cx: &Context, task: &Task) -> Option<i32> {
        if let Some(entry) = task.seat.entry.get() {
            self.share_deadline(task, entry, NEVER);
            self.roll.strike(entry);
        }
        if !cx.world.settings.audit_heap || task.seat.who == Who::Main {
            return task.finish(cx);
        }
        self.audit.task_finished();
        let status = task.finish(cx);
        self.audit.task_freed();
        status
    }

    /// Runs a task that has this thread to itself, to its end.
    fn run_alone(&self, cx: &Context, task: &Task) -> Option<i32> {
        let bed = Arc::default();
        lock(&self.beds).insert(task.id(), Arc::clone(&bed));
        let status = loop {
            match self.run_turn(cx, task) {
                Next::Ended(status) => break status,
                Next::Woken | Next::Sliced => {}
                Next::Parked => self.wait_for_call(cx, &bed),
            }
        };
        lock(&self.beds).remove(&task.id());
        status
    }

    fn wait_for_call(&self, cx: &Context, bed: &Arc<Bed>) {
        linger(cx.world, || bed.is_called().then_some(()));
        let mut has_watched = false;
        loop {
            let rested = self.rest(bed, has_watched);
            has_watched |= rested.has_watched;
            if rested.was_called {
                break;
            }
        }
        if has_watched {
            self.idle.hand_over();
        }
    }
}

#[inline]
pub(crate) fn world() -> &'static World {
    WORLD.get().expect("nothing waits before `run_main`")
}

/// Runs a task that has just left the parked state.
#[inline]
pub(crate) fn schedule(task: Arc<Task>) {
    match task.seat.who {
        Who::Task => pool(world()).push_woken(task),
        _ => world().scheduler.call_thread_of(&task),
    }
}

#[inline]
fn pool(world: &'static World) -> &'static Pool {
    world.scheduler.pool.get_or_init(|| {
        let wanted = world.settings.carriers.or_else(|| std::thread::available_parallelism().ok());
        let carriers = wanted.map_or(1, NonZeroUsize::get).min(MAX_CARRIERS);
        world.scheduler.idle.allow_carriers(carriers);
        Pool::new(carriers)
    })
}

pub(crate) fn natives() -> impl Iterator<Item = Native> {
    spawning::natives().into_iter().chain(blocking::natives())
}

/// Runs a program on the calling thread, and ends the process. The thread must be from
/// [`stack::spawn`](crate::stack::spawn).
pub fn run_main(world: &'static World, entry: &'static Routine, statics: &'static Shape) -> ! {
    let scheduler = &world.scheduler;
    WORLD.get_or_init(|| world);
    signals::install(world);
    let mut cx = Context::new(world);
    let statics = Owned::instance(&cx, statics);
    cx.statics = statics.object().word();
    world.statics.store(cx.statics, Ordering::Release);

    let main = Task::new(Frame::new(&cx, &entry.frame, 0), Seat::new(Who::Main), None);
    main.seat.entry.set(Some(scheduler.roll.enter(main.share())));
    let status = scheduler.run_alone(&cx, &main).unwrap_or_default();
    if world.settings.audit_heap {
        scheduler.audit.check(&cx, statics);
    }
    output::exit(status)
}
