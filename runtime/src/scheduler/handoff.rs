//! Moves a carrier to a new thread while its task waits for a full standard stream.
//!
//! 1. Before a write that may block, the thread puts its carrier in a list, and it takes the carrier
//!    back afterwards. That costs no system call, and most writes do not block.
//! 2. A monitor thread starts a replacement for each carrier that stays in the list while its stream
//!    is full. A thread that the kernel has only pre-empted keeps its carrier, so runs repeat.
//! 3. A thread that has lost its carrier is *detached*. It ends when its task's turn does.

use std::os::fd::BorrowedFd;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use super::carrier::{self, Carrier};
use crate::limits::{HELPER_STACK_BYTES, MAX_DETACHED_THREADS};
use crate::sync::lock;
use crate::{descriptor, stack};

/// A write that has lasted for a whole interval counts as blocked.
const MONITOR_INTERVAL: Duration = Duration::from_millis(2);

static STATE: Mutex<State> = Mutex::new(State {
    writes: Vec::new(),
    next_id: 0,
    blocked_count: 0,
    monitor: MonitorState::Unstarted,
});
static WRITE_STARTED: Condvar = Condvar::new();
/// The threads beyond the size of the pool. It grows only under the lock of [`STATE`].
static EXTRA_THREAD_COUNT: AtomicUsize = AtomicUsize::new(0);

struct State {
    writes: Vec<Write>,
    next_id: u64,
    /// The writes that lost their carrier and have not returned.
    blocked_count: usize,
    monitor: MonitorState,
}

#[derive(PartialEq)]
enum MonitorState {
    Unstarted,
    Parked,
    Running,
}

struct Write {
    id: u64,
    carrier: &'static mut Carrier,
    stream: BorrowedFd<'static>,
    has_replacement: bool,
}

/// Whether this thread has a carrier that could not be handed off.
pub(crate) fn is_exhausted() -> bool {
    EXTRA_THREAD_COUNT.load(Relaxed) >= MAX_DETACHED_THREADS && carrier::has_current()
}

/// Runs `write`, which blocks while `stream` is full.
pub(crate) fn block_in_place<T>(stream: BorrowedFd<'static>, write: impl FnOnce() -> T) -> T {
    let Some(carrier) = carrier::take_current() else { return write() };
    let id = lock(&STATE).begin_write(carrier, stream);
    let result = write();
    let mut state = lock(&STATE);
    match state.take_carrier(id) {
        Some(carrier) => carrier::set_current(carrier),
        None => state.blocked_count -= 1,
    }
    result
}

impl State {
    fn begin_write(&mut self, carrier: &'static mut Carrier, stream: BorrowedFd<'static>) -> u64 {
        let id = self.next_id;
        self.next_id += 1;
        let mut write = Write { id, carrier, stream, has_replacement: false };
        // Otherwise each task in a queue of writers would delay the others by an interval.
        if self.blocked_count > 0 {
            write.replace_thread_if_full();
        }
        self.writes.push(write);
        match self.monitor {
            MonitorState::Running => {}
            MonitorState::Parked => WRITE_STARTED.notify_one(),
            MonitorState::Unstarted => {
                let thread = thread::Builder::new().name("monitor".into());
                if thread.stack_size(HELPER_STACK_BYTES).spawn(run_monitor).is_err() {
                    return id;
                }
            }
        }
        self.monitor = MonitorState::Running;
        id
    }

    fn take_carrier(&mut self, id: u64) -> Option<&'static mut Carrier> {
        let index = self.writes.iter().position(|write| write.id == id)?;
        Some(self.writes.swap_remove(index).carrier)
    }
}

impl Write {
    /// If no thread can be started, the monitor tries again.
    fn replace_thread_if_full(&mut self) {
        if self.has_replacement
            || EXTRA_THREAD_COUNT.load(Relaxed) >= MAX_DETACHED_THREADS
            || descriptor::is_writable(self.stream)
        {
            return;
        }
        let id = self.id;
        if stack::spawn(self.carrier.get_name(), move || run_replacement(id)).is_ok() {
            self.has_replacement = true;
            EXTRA_THREAD_COUNT.fetch_add(1, Relaxed);
        }
    }
}

fn run_replacement(write_id: u64) {
    let mut state = lock(&STATE);
    let Some(carrier) = state.take_carrier(write_id) else { return retire_thread() };
    state.blocked_count += 1;
    // Under the lock, so that the program is not quiescent if the detached thread ends first.
    super::world().scheduler.idle.add_thread();
    drop(state);
    carrier::resume(carrier);
}

/// For a thread that has no carrier, and is about to end.
pub(super) fn retire_thread() {
    EXTRA_THREAD_COUNT.fetch_sub(1, Relaxed);
}

fn run_monitor() {
    let mut state = lock(&STATE);
    loop {
        let first_new_id = state.next_id;
        drop(state);
        thread::sleep(MONITOR_INTERVAL);
        state = lock(&STATE);
        let overdue = state.writes.iter_mut().filter(|write| write.id < first_new_id);
        overdue.for_each(Write::replace_thread_if_full);
        if state.writes.is_empty() && state.next_id == first_new_id {
            state.monitor = MonitorState::Parked;
            let wait = WRITE_STARTED.wait_while(state, |it| it.monitor == MonitorState::Parked);
            state = wait.unwrap_or_else(PoisonError::into_inner);
        }
    }
}
