//! Checks the park and wake protocol with loom, which tries every interleaving that matters and
//! fails if all threads end up blocked. The runtime's own source is compiled over loom's primitives.

#[expect(dead_code, reason = "hints that only save time are not modelled")]
#[path = "../src/scheduler/idle.rs"]
mod idle;
#[path = "../src/inbox.rs"]
mod inbox;

mod sync {
    use std::time::Duration;

    pub use loom::sync::{Condvar, Mutex, MutexGuard, atomic};

    pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
        mutex.lock().unwrap()
    }

    /// Loom's waits never time out, so this one does at once.
    pub fn wait_at_most<'a, T>(
        _: &Condvar,
        guard: MutexGuard<'a, T>,
        _: Duration,
    ) -> MutexGuard<'a, T> {
        guard
    }
}

use std::sync::Arc;

use idle::{Bed, Idle, Lookout};
use inbox::{Inbox, Posted};
use loom::thread::{JoinHandle, spawn};
use sync::atomic::Ordering::{Acquire, Relaxed, Release};
use sync::atomic::{AtomicBool, AtomicU64};
use sync::{Condvar, Mutex, lock};

const TICKET: u64 = 64;

fn model(preemptions: usize, check: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(preemptions);
    builder.check(check);
}

fn beside<T: 'static, R: 'static>(shared: &Arc<T>, run: fn(&Arc<T>) -> R) -> JoinHandle<R> {
    let shared = Arc::clone(shared);
    spawn(move || run(&shared))
}

#[test]
fn a_post_stops_the_park_or_schedules_the_task_once() {
    model(4, || {
        let inbox = Arc::new(Inbox::new());
        let post = |inbox: &Arc<Inbox>| inbox.post(TICKET, |_| {}) == Posted::MustSchedule;
        let wakers = [beside(&inbox, post), beside(&inbox, post), beside(&inbox, |it| it.notify())];
        let has_parked = inbox.try_park();
        let schedulers = wakers.into_iter().map(|waker| usize::from(waker.join().unwrap()));
        assert_eq!(schedulers.sum::<usize>(), usize::from(has_parked));
        assert_eq!(inbox.take(), TICKET);
    });
}

#[test]
fn a_deadline_is_not_lost_while_a_task_dump_borrows_the_task() {
    model(4, || {
        let inbox = Arc::new(Inbox::new());
        assert!(inbox.try_park());
        let timer = beside(&inbox, |inbox| inbox.notify());
        let task_dump_schedules = inbox.try_unpark() && !inbox.try_park();
        assert_ne!(timer.join().unwrap(), task_dump_schedules);
    });
}

#[test]
fn a_task_that_leaves_a_queue_does_not_stay_parked() {
    model(4, || {
        let shared = Arc::new((Inbox::new(), AtomicBool::new(true)));
        let (inbox, is_queued) = &*shared;
        inbox.post(TICKET, |_| {});
        let unparker = beside(&shared, |shared| {
            shared.1.store(false, Release);
            shared.0.notify()
        });
        let has_parked = loop {
            inbox.take();
            if !is_queued.load(Acquire) {
                break false;
            } else if inbox.try_park() {
                break true;
            }
        };
        assert_eq!(unparker.join().unwrap(), has_parked);
    });
}

#[test]
fn a_ticket_for_an_ending_task_has_one_owner() {
    model(4, || {
        let shared = Arc::new((Inbox::new(), AtomicU64::new(0)));
        let poster = beside(&shared, |shared| {
            shared.1.store(7, Relaxed);
            shared.0.post(TICKET, |_| {})
        });
        let (inbox, outcome) = &*shared;
        let mut was_taken = false;
        while !inbox.try_close() {
            was_taken |= inbox.take() == TICKET;
            assert_eq!(outcome.load(Relaxed), 7);
        }
        assert_ne!(poster.join().unwrap() == Posted::Refused, was_taken);
    });
}

/// A program with one queue of anonymous tasks, and a poller that only an interrupt ends.
struct Program {
    idle: Idle,
    main: Arc<Bed>,
    /// Like a deque's indices, it orders no more than it must.
    queued: AtomicU64,
    is_interrupted: Mutex<bool>,
    interrupt: Condvar,
    is_polled: AtomicBool,
    carriers: Mutex<Vec<JoinHandle<()>>>,
}

impl Lookout for Program {
    /// Whether the program was quiet.
    type Sighting = bool;

    fn watch(&self, is_quiet: bool) -> bool {
        assert!(!self.is_polled.swap(true, Relaxed), "two threads are in the poller");
        if !is_quiet {
            let mut is_interrupted = lock(&self.is_interrupted);
            while !std::mem::take(&mut *is_interrupted) {
                is_interrupted = self.interrupt.wait(is_interrupted).unwrap();
            }
        }
        self.is_polled.store(false, Relaxed);
        is_quiet
    }

    fn interrupt(&self) {
        *lock(&self.is_interrupted) = true;
        self.interrupt.notify_one();
    }

    fn minds_quiet(&self) -> bool {
        true
    }
}

impl Program {
    fn new(carriers: usize) -> Arc<Self> {
        let idle = Idle::new();
        idle.allow_carriers(carriers);
        Arc::new(Self {
            idle,
            main: Arc::default(),
            queued: AtomicU64::new(0),
            is_interrupted: Mutex::new(false),
            interrupt: Condvar::new(),
            is_polled: AtomicBool::new(false),
            carriers: Mutex::new(Vec::new()),
        })
    }

    /// Rests until called. True if the program turned out to be quiet instead.
    fn rest(&self, bed: &Arc<Bed>) -> bool {
        let mut has_watched = false;
        loop {
            let (was_called, sighting) = self.idle.rest(bed, self, has_watched);
            has_watched |= sighting.is_some();
            if was_called || sighting == Some(true) {
                self.idle.hand_over();
                return !was_called;
            }
        }
    }

    fn spawn_task(self: &Arc<Self>) {
        self.queued.fetch_add(1, Release);
        self.offer();
    }

    fn offer(self: &Arc<Self>) {
        if self.idle.offer_work(&**self) {
            let carrier = beside(self, Self::carry);
            lock(&self.carriers).push(carrier);
        }
    }

    fn offer_the_rest(self: &Arc<Self>, was_last: bool) {
        if was_last && self.queued.load(Acquire) > 0 {
            self.offer();
        }
    }

    /// Searches as a carrier does. The task that it finds keeps the thread for good.
    fn carry(self: &Arc<Self>) {
        let bed = Arc::default();
        while self.queued.fetch_update(Acquire, Acquire, |count| count.checked_sub(1)).is_err() {
            self.offer_the_rest(self.idle.lie_down(&bed));
            let (_, sighting) = self.idle.rest(&bed, &**self, false);
            assert_ne!(sighting, Some(true));
        }
        self.idle.hand_over();
        self.offer_the_rest(self.idle.stop_searching());
    }

    fn join_carriers(&self) {
        while let Some(carrier) = { lock(&self.carriers).pop() } {
            carrier.join().unwrap();
        }
        assert_eq!(self.queued.load(Relaxed), 0);
    }
}

#[test]
fn a_carrier_does_not_sleep_with_work_queued() {
    model(3, || {
        let program = Program::new(1);
        program.offer();
        program.spawn_task();
        program.join_carriers();
    });
}

#[test]
fn a_task_is_not_stranded_behind_a_busy_carrier() {
    model(2, || {
        let program = Program::new(2);
        program.offer();
        program.spawn_task();
        program.spawn_task();
        program.join_carriers();
    });
}

#[test]
fn a_call_from_offloaded_work_is_never_taken_for_a_deadlock() {
    model(3, || {
        let program = Program::new(0);
        program.idle.hold();
        let worker = beside(&program, |program| {
            program.idle.call(&program.main, &**program);
            program.idle.release(&**program);
        });
        assert!(!program.rest(&program.main));
        assert!(program.rest(&program.main));
        assert!(!program.idle.is_held());
        worker.join().unwrap();
    });
}

#[test]
fn somebody_takes_the_poller_that_a_busy_thread_leaves() {
    model(2, || {
        let program = Program::new(0);
        let bed = Arc::<Bed>::default();
        program.idle.add_thread();
        program.idle.add_thread();
        let sleeper = beside(&program, |program| program.rest(&program.main));
        let thread = spawn({
            let (program, bed) = (Arc::clone(&program), Arc::clone(&bed));
            move || {
                assert!(!program.rest(&bed));
                program.idle.remove_thread(&*program);
            }
        });
        program.idle.glance(|| assert!(!program.is_polled.load(Relaxed)));
        program.idle.call(&bed, &*program);
        program.idle.remove_thread(&*program);
        assert!(sleeper.join().unwrap(), "only a watcher can see that the program is quiet");
        thread.join().unwrap();
    });
}
