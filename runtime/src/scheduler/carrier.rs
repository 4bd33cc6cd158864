//! The pool of threads that run spawned tasks.
//!
//! A carrier takes turns among three queues, so that none starves another:
//!
//! - the tasks that it *spawned*, newest first, which keeps a tree of tasks small;
//! - the tasks that it *woke*, oldest first, whose data is still in its cache;
//! - the pool's *arrivals*, from threads that are not carriers.
//!
//! Tasks that have used up a time slice wait in a fourth, which gets one turn for each slice of
//! time that the others have had.

use std::cell::{Cell, RefCell};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crossbeam_deque::{Injector, Steal, Stealer, Worker};

use super::idle::Bed;
use super::{Next, Scheduler, handoff, linger, threads};
use crate::clock::Nanos;
use crate::event_loop::TIME_SLICE;
use crate::task::Task;
use crate::{Context, World, output};

/// A carrier that always has work looks at the clock once in this many turns.
const TURNS_PER_LOOK: u32 = 16;
/// The oldest spawned task goes first once in this many time slices.
const SLICES_PER_OLDEST: u32 = 8;
/// A carrier that starts [`BRISK_TURNS`] turns in this time gets to a task that it has woken sooner
/// than the task's data would get to another core.
const PACE_SAMPLE: Nanos = 10_000;
const BRISK_TURNS: u32 = 4;
/// How long a searcher leaves a brisk carrier alone. It still counts as searching meanwhile, which
/// spares that carrier a system call at every wake.
const NAP: Duration = Duration::from_micros(200);

type Runnable = Arc<Task>;

pub(super) struct Pool {
    arrivals: Injector<Runnable>,
    sliced: Injector<Runnable>,
    peers: Box<[OnceLock<Peer>]>,
    started: AtomicUsize,
}

/// What a carrier shows to the others.
#[repr(align(128))]
struct Peer {
    spawned: Stealer<Runnable>,
    woken: Stealer<Runnable>,
    turns: AtomicU32,
    /// Its last turns were long ones, among tasks that wait for I/O. Spinning is then no use.
    is_serving: AtomicBool,
}

/// The queues and state of one carrier. They can move to another thread: see `handoff.rs`.
pub(super) struct Carrier {
    index: usize,
    scheduler: &'static Scheduler,
    pool: &'static Pool,
    own: &'static Peer,
    spawned: Worker<Runnable>,
    woken: Worker<Runnable>,
    bed: Arc<Bed>,
    slice_start: Cell<Nanos>,
    last_look: Cell<Nanos>,
    slices: Cell<u32>,
}

thread_local! {
    /// It is borrowed between turns, and so can be taken only while a task runs.
    static CURRENT: RefCell<Option<&'static mut Carrier>> = const { RefCell::new(None) };
}

pub(super) fn has_current() -> bool {
    CURRENT.with_borrow(Option::is_some)
}

pub(super) fn take_current() -> Option<&'static mut Carrier> {
    CURRENT.with(|current| current.try_borrow_mut().ok()?.take())
}

pub(super) fn set_current(carrier: &'static mut Carrier) {
    CURRENT.set(Some(carrier));
}

/// Runs `carrier`, which was handed off in mid-turn, on this thread.
pub(super) fn resume(carrier: &'static mut Carrier) {
    carrier.scheduler.idle.start_searching();
    run(carrier);
}

/// Runs tasks until `carrier`, which counts as searching on entry, is handed off to another thread.
fn run(carrier: &'static mut Carrier) {
    let (scheduler, pool, cx) = (carrier.scheduler, carrier.pool, Context::new(super::world()));
    set_current(carrier);
    let mut next_task = CURRENT.with_borrow(|carrier| Some(carrier.as_ref()?.search(&cx)));
    while let Some(task) = next_task {
        let outcome = scheduler.run_turn(&cx, &task);
        next_task = CURRENT.with_borrow(|carrier| {
            match (outcome, carrier) {
                (Next::Parked | Next::Ended(_), _) => drop(task),
                (Next::Sliced, Some(carrier)) => carrier.set_aside(&cx, task),
                (Next::Woken | Next::Sliced, _) => pool.push_woken(task),
            }
            Some(carrier.as_ref()?.find_task(&cx))
        });
    }
    drop(cx);
    handoff::retire_thread();
    scheduler.idle.remove_thread(scheduler);
}

fn take(steal: impl Fn() -> Steal<Runnable>) -> Option<Runnable> {
    std::iter::repeat_with(steal).find(|attempt| !attempt.is_retry())?.success()
}

/// Stealing costs a fence even when there is nothing to steal.
#[inline]
fn take_shared(queue: &Injector<Runnable>) -> Option<Runnable> {
    if queue.is_empty() { None } else { take(|| queue.steal()) }
}

impl Pool {
    pub fn new(carriers: usize) -> Self {
        Self {
            arrivals: Injector::new(),
            sliced: Injector::new(),
            peers: (0..carriers).map(|_| OnceLock::new()).collect(),
            started: 0.into(),
        }
    }

    #[inline]
    pub fn push_spawned(&'static self, task: Runnable) {
        self.push(task, |carrier| &carrier.spawned);
    }

    #[inline]
    pub fn push_woken(&'static self, task: Runnable) {
        self.push(task, |carrier| &carrier.woken);
    }

    #[inline]
    fn push(&'static self, task: Runnable, queue: impl Fn(&Carrier) -> &Worker<Runnable>) {
        CURRENT.with_borrow(|carrier| match carrier {
            Some(carrier) => queue(carrier).push(task),
            None => self.arrivals.push(task),
        });
        self.offer(super::world());
    }

    #[inline]
    fn offer(&'static self, world: &'static World) {
        if world.scheduler.idle.offer_work(&world.scheduler) {
            self.start_carrier(world);
        }
    }

    #[cold]
    fn start_carrier(&'static self, world: &'static World) {
        let index = self.started.fetch_add(1, Relaxed);
        let (spawned, woken) = (Worker::new_lifo(), Worker::new_fifo());
        let peer = Peer {
            spawned: spawned.stealer(),
            woken: woken.stealer(),
            turns: 0.into(),
            is_serving: false.into(),
        };
        let carrier = Carrier {
            index,
            scheduler: &world.scheduler,
            pool: self,
            own: self.peers[index].get_or_init(|| peer),
            spawned,
            woken,
            bed: Arc::default(),
            slice_start: world.clock.now().into(),
            last_look: 0.into(),
            slices: 0.into(),
        };
        threads::start(carrier.get_name(), move || run(Box::leak(Box::new(carrier))));
    }

    fn peers(&self) -> impl Iterator<Item = &Peer> {
        self.peers[..self.started.load(Relaxed)].iter().filter_map(OnceLock::get)
    }

    fn has_unstarted(&self) -> bool {
        self.started.load(Relaxed) < self.peers.len()
    }

    fn has_work(&self) -> bool {
        !self.arrivals.is_empty()
            || !self.sliced.is_empty()
            || self.peers().any(|peer| !peer.spawned.is_empty() || !peer.woken.is_empty())
    }
}

enum Found {
    Task(Runnable),
    /// There is work, but it is best left where it is.
    BriskPeer,
}

impl Carrier {
    pub fn get_name(&self) -> String {
        format!("carrier {}", self.index + 1)
    }

    /// Counts the turn that has just ended, and waits for the next task.
    #[inline]
    fn find_task(&self, cx: &Context) -> Runnable {
        let turn = self.own.turns.load(Relaxed).wrapping_add(1);
        self.own.turns.store(turn, Relaxed);
        let overdue = if turn.is_multiple_of(TURNS_PER_LOOK) { self.look_up(cx) } else { None };
        overdue.or_else(|| self.next(turn)).unwrap_or_else(|| {
            self.scheduler.idle.start_searching();
            self.search(cx)
        })
    }

    fn set_aside(&self, cx: &Context, task: Runnable) {
        let has_company = self.pool.has_work();
        self.pool.sliced.push(task);
        self.slice_start.set(cx.world.clock.now());
        // With nothing else queued, this carrier takes the task straight back.
        if has_company {
            self.pool.offer(cx.world);
        }
    }

    #[inline]
    fn next(&self, turn: u32) -> Option<Runnable> {
        let phase = turn % 3;
        let (first, second) =
            if phase == 0 { (&self.spawned, &self.woken) } else { (&self.woken, &self.spawned) };
        let pop = |queue: &Worker<Runnable>| if queue.is_empty() { None } else { queue.pop() };
        let arrived = || take_shared(&self.pool.arrivals);
        let task = if phase == 2 { arrived() } else { None };
        let task = task.or_else(|| pop(first)).or_else(|| pop(second)).or_else(arrived);
        task.or_else(|| take_shared(&self.pool.sliced))
    }

    /// Once in a time slice, polls, and picks a task that would otherwise be passed over.
    fn look_up(&self, cx: &Context) -> Option<Runnable> {
        let now = cx.world.clock.now();
        let pace = (now - self.last_look.replace(now)) / Nanos::from(TURNS_PER_LOOK);
        let is_slow = pace > PACE_SAMPLE / Nanos::from(BRISK_TURNS);
        self.own.is_serving.store(is_slow && self.scheduler.awaits_io(), Relaxed);
        if now - self.slice_start.get() < TIME_SLICE {
            return None;
        }
        self.slice_start.set(now);
        self.scheduler.glance();
        let slices = self.slices.replace(self.slices.get().wrapping_add(1));
        let oldest =
            slices.is_multiple_of(SLICES_PER_OLDEST).then(|| take(|| self.own.spawned.steal()));
        oldest.flatten().or_else(|| take_shared(&self.pool.sliced))
    }

    /// The carrier counts as searching on entry, and not on return.
    #[inline(never)]
    fn search(&self, cx: &Context) -> Runnable {
        let idle = &self.scheduler.idle;
        let lacks_reserve = || self.pool.has_unstarted() && !idle.has_resting_carrier();
        let mut has_watched = false;
        loop {
            let look = || self.next(0).map(Found::Task).or_else(|| self.steal(cx));
            let may_linger = !has_watched && !self.own.is_serving.load(Relaxed);
            let found = if may_linger { linger(cx.world, look) } else { look() };
            if found.is_some() && std::mem::take(&mut has_watched) {
                idle.hand_over();
            }
            match found {
                Some(Found::Task(task)) => {
                    if idle.stop_searching() && (self.pool.has_work() || lacks_reserve()) {
                        self.pool.offer(cx.world);
                    }
                    return task;
                }
                Some(Found::BriskPeer) => {
                    output::flush();
                    std::thread::sleep(NAP);
                }
                None => {
                    if idle.lie_down(&self.bed) && self.pool.has_work() {
                        self.pool.offer(cx.world);
                    }
                    has_watched |= self.scheduler.rest(&self.bed, false).has_watched;
                }
            }
        }
    }

    fn steal(&self, cx: &Context) -> Option<Found> {
        let others = || self.pool.peers().filter(|&peer| !std::ptr::eq(peer, self.own));
        let mut spawners = others().filter(|peer| !peer.spawned.is_empty());
        if let Some(task) = spawners.find_map(|peer| take(|| peer.spawned.steal())) {
            return Some(Found::Task(task));
        }
        let mut found = None;
        for peer in others().filter(|peer| !peer.woken.is_empty()) {
            if !peer.is_serving.load(Relaxed) && peer.is_brisk(cx) {
                found = Some(Found::BriskPeer);
            } else if let Some(task) = take(|| peer.woken.steal_batch_and_pop(&self.woken)) {
                return Some(Found::Task(task));
            }
        }
        found
    }
}

impl Peer {
    fn is_brisk(&self, cx: &Context) -> bool {
        let (turns, start) = (self.turns.load(Relaxed), cx.world.clock.real());
        while self.turns.load(Relaxed).wrapping_sub(turns) < BRISK_TURNS {
            if cx.world.clock.real() - start > PACE_SAMPLE {
                return false;
            }
            std::hint::spin_loop();
        }
        true
    }
}
