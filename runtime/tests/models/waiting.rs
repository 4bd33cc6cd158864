//! The runtime's wait queues and channel, over a waiter that only counts its wake-ups.

#[path = "../../src/waiting/channel.rs"]
mod channel;
#[path = "../../src/waiting/list.rs"]
mod list;
#[expect(dead_code, reason = "only semaphores queue at the front, or while they are ready")]
#[path = "../../src/waiting/queue.rs"]
mod queue;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, Weak};

pub use channel::{Channel, ReceiveError, Side};
pub use list::{WaitKey, WaitList};
pub use queue::{WaitQueue, WaitSource};

use crate::Context;

/// What a model sees of one wait.
#[derive(Default)]
pub struct Ticket {
    pub task_id: u64,
    pub is_exclusive: bool,
    pub is_task_parked: AtomicBool,
    pub wake_count: AtomicUsize,
    /// Loom fails the model if two threads reach it with no lock between them.
    index: loom::cell::Cell<usize>,
}

// SAFETY: loom runs all of a model's threads on one, and checks each access to the cell.
#[expect(unsafe_code, reason = "loom's cell is not `Sync`")]
unsafe impl Sync for Ticket {}

impl Ticket {
    pub fn for_coroutine(task_id: u64) -> Arc<Self> {
        Arc::new(Self { task_id, ..Self::default() })
    }

    pub fn for_parked_task(task_id: u64) -> Arc<Self> {
        Arc::new(Self { task_id, is_exclusive: true, ..Self::default() })
    }

    pub fn make_waiter(self: &Arc<Self>) -> Waiter {
        Waiter(Arc::clone(self))
    }

    pub fn get_key(self: &Arc<Self>) -> WaitKey {
        WaitKey { index: self.index.get(), id: Arc::as_ptr(self).addr() as u64 }
    }

    pub fn count_wakes(&self) -> usize {
        self.wake_count.load(Relaxed)
    }
}

pub struct Waiter(Arc<Ticket>);

impl Waiter {
    fn wake(self, _: &Context) {}

    fn is_exclusive(&self) -> bool {
        self.0.is_exclusive
    }

    fn task_id(&self) -> u64 {
        self.0.task_id
    }

    fn is_task_parked(&self) -> bool {
        self.0.is_task_parked.load(Relaxed)
    }

    fn has_id(&self, id: u64) -> bool {
        Arc::as_ptr(&self.0).addr() as u64 == id
    }

    fn set_index(&self, index: usize) {
        self.0.index.set(index);
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        self.0.wake_count.fetch_add(1, Relaxed);
    }
}

loom::lazy_static! {
    static ref RECHECKS: Mutex<Vec<Weak<dyn WaitSource>>> = Mutex::default();
}

fn schedule_recheck(source: Weak<dyn WaitSource>) {
    RECHECKS.lock().unwrap().push(source);
}

/// Does what the scheduler does before it reports a deadlock. Returns how many rechecks ran.
pub fn run_rechecks() -> usize {
    let pop = || RECHECKS.lock().unwrap().pop();
    std::iter::from_fn(pop).filter_map(|source| source.upgrade()).map(|it| it.recheck()).count()
}
