//! How threads go to sleep, and who wakes them.
//!
//! 1. Of the threads that sleep, one is the *watcher*: it sleeps in the poller. A watcher that
//!    gets up and finds work is usually back in microseconds, so it only
//!    [names a deputy](Idle::hand_over), which takes the poller if that is left alone for long.
//! 2. A carrier with no work is *searching* until it finds some or lies down. Whoever queues a task
//!    then wakes a carrier, unless one is searching. The last searcher to stop looks at the queues
//!    once more. A fence on each side means that one of the two sees the other.
//! 3. The program is *quiet* when no thread is awake and nothing holds it. Only the poller or the
//!    clock can end that, so the watcher may then move virtual time, or report a deadlock.
//! 4. A carrier that has not started cannot watch. So while there are any such, the last searcher
//!    to find work starts one, unless another carrier is lying down.

use std::sync::{Arc, PoisonError};
use std::time::Duration;

use crate::sync::atomic::Ordering::{Relaxed, SeqCst};
use crate::sync::atomic::{AtomicBool, AtomicUsize, fence};
use crate::sync::{Condvar, Mutex, MutexGuard, lock, wait_at_most};

/// How long a deputy leaves the poller alone. It wakes this often while others keep using it.
const DEPUTY_PATIENCE: Duration = Duration::from_millis(1);

/// What the watcher sleeps in.
pub(crate) trait Lookout {
    type Sighting;

    fn watch(&self, is_quiet: bool) -> Self::Sighting;

    /// Ends the current or the next watch.
    fn interrupt(&self);

    /// Whether a watcher would act on learning that the program is now quiet.
    fn minds_quiet(&self) -> bool;
}

/// Where one thread sleeps.
#[derive(Default)]
pub(crate) struct Bed {
    /// Written only under the lock.
    called: AtomicBool,
    bell: Condvar,
}

impl Bed {
    /// Whether the next rest would end at once.
    pub fn is_called(&self) -> bool {
        self.called.load(Relaxed)
    }
}

pub(crate) struct Idle {
    state: Mutex<State>,
    /// The threads that are not resting, or have been called. Written only under the lock.
    awake: AtomicUsize,
    searching: AtomicUsize,
    /// The carriers that are lying down or unstarted. Written only under the lock.
    spare: AtomicUsize,
}

#[derive(Default)]
struct State {
    holds: usize,
    is_polled: bool,
    /// How many times the poller has been taken.
    polls: u64,
    /// One of the sleepers, if there are any, whenever a busy thread has left the poller.
    deputy: Option<Arc<Bed>>,
    /// The size of the pool, counting unstarted carriers.
    pool: usize,
    /// The watcher, until it is called.
    watcher: Option<Arc<Bed>>,
    /// The other threads that rest and have not been called.
    sleepers: Vec<Arc<Bed>>,
    /// The started ones among the spare carriers.
    carriers: Vec<Arc<Bed>>,
}

fn remove(beds: &mut Vec<Arc<Bed>>, bed: &Arc<Bed>) -> bool {
    let position = beds.iter().rposition(|other| Arc::ptr_eq(other, bed));
    position.map(|position| beds.remove(position)).is_some()
}

fn is(role: &Option<Arc<Bed>>, bed: &Arc<Bed>) -> bool {
    role.as_ref().is_some_and(|holder| Arc::ptr_eq(holder, bed))
}

impl State {
    fn hand_over(&mut self) {
        if !self.is_polled && self.deputy.is_none() {
            self.deputy = self.sleepers.first().cloned().inspect(|bed| bed.bell.notify_one());
        }
    }

    fn take_poller(&mut self) {
        self.is_polled = true;
        self.polls += 1;
    }
}

/// Returns when the thread is called, or else must take the poller.
fn sleep<'a>(mut state: MutexGuard<'a, State>, bed: &Arc<Bed>) -> MutexGuard<'a, State> {
    state.hand_over();
    while !bed.is_called() {
        if !is(&state.deputy, bed) {
            state = bed.bell.wait(state).unwrap_or_else(PoisonError::into_inner);
            continue;
        }
        let polls = state.polls;
        state = wait_at_most(&bed.bell, state, DEPUTY_PATIENCE);
        if state.polls == polls && is(&state.deputy, bed) {
            state.deputy = None;
            if !state.is_polled {
                break;
            }
        }
    }
    state
}

impl Idle {
    /// The calling thread counts as awake.
    pub fn new() -> Self {
        let [awake, searching, spare] = [1, 0, 0].map(AtomicUsize::new);
        Self { state: Mutex::new(State::default()), awake, searching, spare }
    }

    /// Whether waiting a moment might spare an awake caller a rest.
    pub fn others_are_awake(&self) -> bool {
        self.awake.load(Relaxed) > 1
    }

    /// Counts a thread that the caller is about to start.
    pub fn add_thread(&self) {
        let _state = lock(&self.state);
        self.awake.fetch_add(1, Relaxed);
    }

    pub fn remove_thread(&self, lookout: &impl Lookout) {
        let state = lock(&self.state);
        self.awake.fetch_sub(1, Relaxed);
        self.announce_quiet(&state, lookout);
    }

    /// Keeps the program from being quiet, for a thread that runs no guest code but may wake some.
    pub fn hold(&self) {
        lock(&self.state).holds += 1;
    }

    pub fn release(&self, lookout: &impl Lookout) {
        let mut state = lock(&self.state);
        state.holds -= 1;
        self.announce_quiet(&state, lookout);
    }

    pub fn is_held(&self) -> bool {
        lock(&self.state).holds > 0
    }

    fn is_quiet(&self, state: &State) -> bool {
        self.awake.load(Relaxed) == 0 && state.holds == 0
    }

    fn announce_quiet(&self, state: &State, lookout: &impl Lookout) {
        if state.watcher.is_some() && self.is_quiet(state) && lookout.minds_quiet() {
            lookout.interrupt();
        }
    }

    /// Makes the watcher, if there is one, look at the time again.
    pub fn disturb(&self, lookout: &impl Lookout) {
        if lock(&self.state).watcher.is_some() {
            lookout.interrupt();
        }
    }

    /// Ends a thread's current or next rest.
    pub fn call(&self, bed: &Arc<Bed>, lookout: &impl Lookout) {
        self.call_locked(lock(&self.state), bed, lookout);
    }

    fn call_locked(&self, mut state: MutexGuard<State>, bed: &Arc<Bed>, lookout: &impl Lookout) {
        bed.called.store(true, Relaxed);
        let is_watcher = is(&state.watcher, bed);
        if is_watcher {
            state.watcher = None;
        } else if remove(&mut state.sleepers, bed) {
            if is(&state.deputy, bed) {
                state.deputy = None;
                state.hand_over();
            }
        } else {
            return;
        }
        self.awake.fetch_add(1, Relaxed);
        drop(state);
        if is_watcher { lookout.interrupt() } else { bed.bell.notify_one() }
    }

    /// Sleeps until called, or else for one watch. Says whether it was called, and what it saw.
    ///
    /// A thread whose last watch only woke others `gives_way` to a carrier that is awake, which can
    /// run what it finds without waking anybody.
    pub fn rest<L: Lookout>(
        &self,
        bed: &Arc<Bed>,
        lookout: &L,
        gives_way: bool,
    ) -> (bool, Option<L::Sighting>) {
        let mut state = lock(&self.state);
        if !bed.is_called() {
            self.awake.fetch_sub(1, Relaxed);
            self.announce_quiet(&state, lookout);
            state.sleepers.push(Arc::clone(bed));
            if state.is_polled || (gives_way && self.spare.load(Relaxed) < state.pool) {
                state = sleep(state, bed);
            }
        }
        let mut sighting = None;
        if !bed.is_called() {
            remove(&mut state.sleepers, bed);
            state.take_poller();
            state.watcher = Some(Arc::clone(bed));
            let is_quiet = self.is_quiet(&state);
            drop(state);
            sighting = Some(lookout.watch(is_quiet));
            state = lock(&self.state);
            state.is_polled = false;
            if state.watcher.take().is_some() {
                self.awake.fetch_add(1, Relaxed);
            }
            if remove(&mut state.carriers, bed) {
                self.count_as_searching();
            }
        }
        (bed.called.swap(false, Relaxed), sighting)
    }

    /// See rule 1.
    pub fn hand_over(&self) {
        lock(&self.state).hand_over();
    }

    /// Lets an awake thread use the poller for a moment, unless another thread has it.
    pub fn glance<T>(&self, poll: impl FnOnce() -> T) -> Option<T> {
        Some(lock(&self.state)).filter(|state| !state.is_polled)?.take_poller();
        let seen = poll();
        let mut state = lock(&self.state);
        state.is_polled = false;
        state.hand_over();
        Some(seen)
    }

    pub fn allow_carriers(&self, count: usize) {
        let mut state = lock(&self.state);
        state.pool = count;
        self.spare.fetch_add(count, SeqCst);
    }

    fn count_as_searching(&self) {
        self.searching.fetch_add(1, SeqCst);
        self.spare.fetch_sub(1, SeqCst);
    }

    fn wants_carrier(&self) -> bool {
        self.searching.load(Relaxed) == 0 && self.spare.load(Relaxed) > 0
    }

    /// Call this after queueing a task. True if the caller must start a carrier, which is already
    /// counted as awake and searching.
    #[inline]
    #[must_use]
    pub fn offer_work(&self, lookout: &impl Lookout) -> bool {
        fence(SeqCst);
        self.wants_carrier() && self.call_carrier(lookout)
    }

    #[cold]
    fn call_carrier(&self, lookout: &impl Lookout) -> bool {
        let mut state = lock(&self.state);
        if !self.wants_carrier() {
            return false;
        }
        self.count_as_searching();
        let Some(last) = state.carriers.len().checked_sub(1) else {
            self.awake.fetch_add(1, Relaxed);
            return true;
        };
        // The watcher is best left where it is.
        let skip = usize::from(last > 0 && is(&state.watcher, &state.carriers[last]));
        let bed = state.carriers.remove(last - skip);
        self.call_locked(state, &bed, lookout);
        false
    }

    /// See rule 4.
    pub fn has_resting_carrier(&self) -> bool {
        !lock(&self.state).carriers.is_empty()
    }

    pub fn start_searching(&self) {
        self.searching.fetch_add(1, SeqCst);
    }

    /// True if the caller was the last searcher, and so must offer any work that it still sees.
    #[must_use]
    pub fn stop_searching(&self) -> bool {
        let was_last = self.searching.fetch_sub(1, SeqCst) == 1;
        fence(SeqCst);
        was_last
    }

    /// As `stop_searching`, for a carrier that will then rest. It gets up as a searcher again.
    #[must_use]
    pub fn lie_down(&self, bed: &Arc<Bed>) -> bool {
        let mut state = lock(&self.state);
        state.carriers.push(Arc::clone(bed));
        self.spare.fetch_add(1, SeqCst);
        self.stop_searching()
    }
}
