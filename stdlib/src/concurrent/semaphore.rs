//! Semaphores and locks. A lock is a semaphore with one permit, which knows the chain that owns it.
//!
//! Both allow barging: an arriving caller may take a free permit ahead of a notified waiter, which
//! saves a switch of tasks. After [`MAX_RETRIES`] failed retries a waiter is *starving*, and
//! arriving callers queue behind it.

use std::sync::{Arc, Weak};

use hotframe_runtime::heap::{Resource, SharedResource, Text};
use hotframe_runtime::native::{Native, Suspended, TicketRef};
use hotframe_runtime::spin::{SpinGuard, SpinLock};
use hotframe_runtime::waiting::{WaitQueue, WaitSource, Waiter, skip_wait};
use hotframe_runtime::{ChainLock, Context, Reason, Site, Ticket, natives};

use crate::limits::{MAX_RETRIES, YIELDS_BEFORE_BLOCKING};

pub fn natives() -> Vec<Native> {
    natives![
        semaphore_new,
        lock_new,
        mutex_new,
        semaphore_try_acquire,
        semaphore_get_wait_mode,
        semaphore_park,
        semaphore_enqueue,
        semaphore_cancel_wait,
        semaphore_retry,
        semaphore_acquire_blocking,
        semaphore_release,
        lock_get_position,
    ]
    .into()
}

/// The results of `semaphore_get_wait_mode`. Guest code has the same constants.
const PARK: i32 = 0;
const SUSPEND: i32 = 1;
const ABANDONED: i32 = 2;

/// The `site` of an acquisition that a `defer` always releases. It is the default in guest code.
const NO_SITE: i64 = -1;

pub struct Semaphore {
    state: SpinLock<State>,
    weak_self: Weak<Self>,
}

impl Resource for Semaphore {}

#[derive(Default)]
struct State {
    permits: i64,
    /// `None` unless this is a reentrant lock.
    owner: Option<Owner>,
    /// A lock that records no owner, and so is not reentrant.
    is_mutex: bool,
    waiters: WaitQueue,
    starving_task: Option<u64>,
}

/// The lock is free if `depth` is zero.
#[derive(Default)]
struct Owner {
    task: u64,
    chain: u64,
    depth: u64,
    /// Where it was locked, and its key among the chain's locks.
    registration: Option<(Site, usize)>,
    status: OwnerStatus,
}

#[derive(Default)]
enum OwnerStatus {
    #[default]
    Alive,
    Ended,
    /// It ended with `main`. Other tasks go on waiting, so that they do not fail a finished program.
    EndedAtExit,
}

impl Owner {
    /// A destructor may unlock for any chain of its task.
    fn is_caller(&self, cx: &Context) -> bool {
        self.is_in_task(cx) && cx.chain_id().is_none_or(|chain| self.chain == chain)
    }

    fn is_in_task(&self, cx: &Context) -> bool {
        self.depth > 0 && self.task == cx.task_id()
    }

    fn has_ended(&self, cx: &Context) -> bool {
        match self.status {
            OwnerStatus::Alive => false,
            OwnerStatus::Ended => true,
            OwnerStatus::EndedAtExit => self.is_in_task(cx),
        }
    }
}

impl State {
    fn into_semaphore(self) -> Arc<Semaphore> {
        Arc::new_cyclic(|weak| Semaphore { state: SpinLock::new(self), weak_self: weak.clone() })
    }

    fn reason(&self) -> Reason {
        if self.owner.is_some() || self.is_mutex { Reason::Lock } else { Reason::Semaphore }
    }

    fn is_abandoned(&self, cx: &Context) -> bool {
        self.owner.as_ref().is_some_and(|owner| owner.has_ended(cx))
    }

    /// Whether a wait for this lock can only end if the running task's other chains run.
    fn depends_on_task(&self, cx: &Context) -> bool {
        self.owner
            .as_ref()
            .is_some_and(|owner| owner.is_in_task(cx) || self.is_starving_in_task(cx))
    }

    fn is_starving_in_task(&self, cx: &Context) -> bool {
        self.starving_task.is_some_and(|task| task == cx.task_id())
    }

    /// A caller that would park does not queue behind a coroutine of its own task.
    fn allows_barging(&self, cx: &Context, is_in_async_fn: bool) -> bool {
        let parks_starving_task =
            || !is_in_async_fn && self.owner.is_none() && self.is_starving_in_task(cx);
        self.permits > 0 && (self.starving_task.is_none() || parks_starving_task())
    }

    fn must_wait(&self, cx: &Context, retry_count: i64) -> bool {
        let is_behind_starving = retry_count == 0 && self.starving_task.is_some();
        (self.permits <= 0 || is_behind_starving) && !self.is_abandoned(cx)
    }
}

impl Semaphore {
    pub fn new_lock() -> Arc<Self> {
        State { permits: 1, owner: Some(Owner::default()), ..State::default() }.into_semaphore()
    }

    fn take_permit(&self, cx: &Context, state: &mut State, site: i64) {
        state.permits -= 1;
        if let Some(owner) = &mut state.owner {
            let (task, chain) = (cx.task_id(), cx.chain_id().unwrap_or_default());
            let register = || (Site(site as u32), cx.register_lock(chain, self.weak_self.clone()));
            let registration = (site != NO_SITE).then(register);
            *owner = Owner { task, chain, depth: 1, registration, status: OwnerStatus::Alive };
        }
    }

    fn enqueue(&self, cx: &Context, state: &mut State, waiter: Waiter, retry_count: i64) {
        match retry_count {
            0 => state.waiters.push_back(&self.weak_self, waiter),
            _ => state.waiters.push_front(&self.weak_self, waiter),
        }
        if retry_count >= MAX_RETRIES {
            state.starving_task = Some(cx.task_id());
        }
        if state.permits > 0 {
            state.waiters.request_recheck();
        }
    }

    fn enqueue_ticket(&self, cx: &Context, retry_count: i64, blocks: bool) -> Ticket {
        let mut state = self.state.lock();
        if !state.must_wait(cx, retry_count) {
            return Ticket::settled(cx, state.reason(), 0);
        }
        let (ticket, waiter) = Waiter::with_ticket(cx, state.reason(), blocks);
        self.enqueue(cx, &mut state, waiter, retry_count);
        ticket
    }
}

impl WaitSource for Semaphore {
    fn recheck(&self) {
        let mut state = self.state.lock();
        let is_ready = state.permits > 0;
        // The starving waiter has had its chance.
        state.starving_task.take_if(|_| is_ready);
        let _woken = state.waiters.recheck(is_ready);
        drop(state);
    }
}

impl ChainLock for Semaphore {
    fn abandon(&self, cx: &Context, is_exiting: bool) {
        let mut state = self.state.lock();
        if let Some(owner) = &mut state.owner {
            owner.status = if is_exiting { OwnerStatus::EndedAtExit } else { OwnerStatus::Ended };
        }
        let waiters = state.waiters.notify_all();
        drop(state);
        waiters.wake_all(cx);
    }
}

#[inline]
fn unlock_and_notify(cx: &Context, mut state: SpinGuard<State>) {
    if state.permits > 0
        && !state.waiters.is_empty()
        && let Some(waiter) = state.waiters.notify_one()
    {
        drop(state);
        waiter.wake(cx);
    }
}

fn semaphore_new(_: &Context, permits: i64) -> SharedResource<Semaphore> {
    SharedResource(State { permits, ..State::default() }.into_semaphore())
}

fn lock_new(_: &Context) -> SharedResource<Semaphore> {
    SharedResource(Semaphore::new_lock())
}

fn mutex_new(_: &Context) -> SharedResource<Semaphore> {
    SharedResource(State { permits: 1, is_mutex: true, ..State::default() }.into_semaphore())
}

/// The first attempt. `site` is where the program takes a lock, or [`NO_SITE`].
fn semaphore_try_acquire(
    cx: &Context,
    semaphore: &Semaphore,
    site: i64,
    is_in_async_fn: bool,
) -> bool {
    let mut state = semaphore.state.lock();
    if let Some(owner) = state.owner.as_mut().filter(|owner| owner.is_caller(cx)) {
        owner.depth += 1;
        return true;
    }
    let is_acquired = state.allows_barging(cx, is_in_async_fn);
    if is_acquired {
        semaphore.take_permit(cx, &mut state, site);
    }
    is_acquired
}

fn semaphore_get_wait_mode(cx: &Context, semaphore: &Semaphore, is_in_async_fn: bool) -> i32 {
    let state = semaphore.state.lock();
    if state.is_abandoned(cx) {
        ABANDONED
    } else if (is_in_async_fn && !cx.is_only_chain()) || state.depends_on_task(cx) {
        SUSPEND
    } else {
        PARK
    }
}

/// Follow it with `semaphore_retry`.
fn semaphore_park(cx: &Context, caller: Suspended, semaphore: &Semaphore, retry_count: i64) {
    let mut state = semaphore.state.lock();
    if !state.must_wait(cx, retry_count) {
        return skip_wait(cx, caller, state.reason());
    }
    let waiter = Waiter::park_task(cx, caller, state.reason());
    semaphore.enqueue(cx, &mut state, waiter, retry_count);
}

/// As `semaphore_park`, for a chain, which calls `semaphore_cancel_wait` if it is cancelled.
fn semaphore_enqueue(cx: &Context, semaphore: &Semaphore, retry_count: i64) -> Ticket {
    semaphore.enqueue_ticket(cx, retry_count, false)
}

fn semaphore_cancel_wait(cx: &Context, semaphore: &Semaphore, ticket: TicketRef, retry_count: i64) {
    let mut state = semaphore.state.lock();
    let is_ready = state.permits > 0;
    state.starving_task.take_if(|_| retry_count >= MAX_RETRIES);
    let waiter = state.waiters.cancel(ticket.wait_key(), is_ready);
    drop(state);
    waiter.into_iter().for_each(|waiter| waiter.wake(cx));
}

fn semaphore_retry(cx: &Context, semaphore: &Semaphore, site: i64) -> bool {
    let mut state = semaphore.state.lock();
    if state.permits <= 0 {
        return false;
    }
    state.starving_task = None;
    semaphore.take_permit(cx, &mut state, site);
    unlock_and_notify(cx, state);
    true
}

fn semaphore_acquire_blocking(cx: &Context, semaphore: &Semaphore) {
    let try_acquire = || semaphore_try_acquire(cx, semaphore, NO_SITE, false);
    // Yielding the core lets the owner proceed without waking this thread at each release.
    let try_after_yield = |_| {
        std::thread::yield_now();
        try_acquire()
    };
    let mut is_acquired = try_acquire() || (0..YIELDS_BEFORE_BLOCKING).any(try_after_yield);
    let mut retry_count = 0;
    while !is_acquired {
        semaphore.enqueue_ticket(cx, retry_count, true).block(cx);
        is_acquired = semaphore_retry(cx, semaphore, NO_SITE);
        retry_count += 1;
    }
}

/// Returns `false` if it is a lock that the running chain does not own.
fn semaphore_release(cx: &Context, semaphore: &Semaphore) -> bool {
    let mut state = semaphore.state.lock();
    if let Some(owner) = &mut state.owner {
        if !owner.is_caller(cx) {
            return false;
        }
        owner.depth -= 1;
        if owner.depth > 0 {
            return true;
        }
        owner.status = OwnerStatus::Alive;
        if let Some((_, key)) = owner.registration {
            cx.unregister_lock(owner.chain, key);
        }
    }
    state.permits = state.permits.saturating_add(1);
    unlock_and_notify(cx, state);
    true
}

/// Where the program last took `lock`, as `file:line:column`.
fn lock_get_position(cx: &Context, lock: &Semaphore) -> Text {
    let registration = lock.state.lock().owner.as_ref().and_then(|owner| owner.registration);
    let position =
        registration.and_then(|(site, _)| cx.world.symbols.positions(site).into_iter().next());
    Text::new(cx, position.map_or("an unknown position".into(), |it| it.to_string()).as_bytes())
}
