//! What a statement may wait for. These rules make every program terminate.
//!
//! - Workers are numbered. Each channel and latch has an owner, which closes or opens it on exit,
//!   and a worker waits only for those of lower-numbered owners.
//! - A consumer empties its channel until it is closed, and sends only to higher-numbered channels.
//! - Locks and semaphores are acquired in ascending order, and a holder waits for no channel.
//! - A wait that a timeout will cancel, or that nothing depends on, is exempt from the first rule.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    /// Another chain may wait for this one to finish by itself.
    Required,
    /// Nothing waits for this chain, unless it holds a lock.
    Optional,
    /// A timeout will cancel this chain.
    TimeLimited,
}

#[derive(Clone)]
pub struct Context {
    pub progress: Progress,
    /// It may wait for the channels and latches of owners below this index.
    pub owner_limit: usize,
    /// It may send to the channels from this index on.
    pub first_channel: usize,
    /// It may acquire the locks from this index on.
    pub first_lock: usize,
    /// The locks that this coroutine holds, which it may re-enter.
    pub held_locks: Vec<usize>,
    /// The task's function is plain, so its waits stop the task's coroutines.
    pub has_plain_root: bool,
    /// The task may park while this chain is suspended, so it must not wait while it holds a lock.
    pub may_stall: bool,
    pub may_be_cancelled: bool,
    /// False inside a `defer` or `finally`.
    pub can_await: bool,
    pub execution_count: u32,
    pub depth: u32,
}

impl Context {
    pub fn new(owner_limit: usize, first_channel: usize, execution_count: u32) -> Self {
        Self {
            progress: Progress::Required,
            owner_limit,
            first_channel,
            first_lock: 0,
            held_locks: Vec::new(),
            has_plain_root: false,
            may_stall: false,
            may_be_cancelled: false,
            can_await: true,
            execution_count,
            depth: 0,
        }
    }

    /// Whether this chain, or one that waits for it, holds a lock or permit.
    pub fn is_holding(&self) -> bool {
        self.first_lock > 0
    }

    pub fn can_wait(&self) -> bool {
        !(self.may_stall && self.is_holding())
    }

    pub fn can_wait_for_owner(&self, owner: usize) -> bool {
        self.can_depend_on(owner < self.owner_limit)
    }

    pub fn can_wait_for_consumer(&self) -> bool {
        self.can_depend_on(true)
    }

    fn can_depend_on(&self, is_in_order: bool) -> bool {
        match self.progress {
            Progress::Required => !self.is_holding() && is_in_order,
            Progress::Optional => !self.is_holding(),
            Progress::TimeLimited => self.can_wait(),
        }
    }

    /// Whether it may call `.timeout` on a library call. If the caller could be cancelled, it
    /// could lose the result of a call that had already finished.
    pub fn can_time_out_call(&self) -> bool {
        self.can_await && !self.may_be_cancelled && !self.may_stall
    }

    pub fn enter_block(&self) -> Self {
        Self { depth: self.depth + 1, ..self.clone() }
    }

    pub fn enter_loop(&self, iteration_count: u32) -> Self {
        Self { execution_count: self.execution_count * iteration_count, ..self.enter_block() }
    }

    pub fn enter_function(&self) -> Self {
        Self { can_await: true, ..self.enter_block() }
    }

    /// A clean-up is not cancelled, and whoever cancels its coroutine waits for it.
    pub fn enter_cleanup(&self) -> Self {
        Self { progress: Progress::Required, can_await: false, ..self.enter_block() }
    }

    pub fn enter_lock(&self, index: usize) -> Self {
        let mut context = self.enter_block();
        context.first_lock = context.first_lock.max(index + 1);
        context.held_locks.push(index);
        context
    }
}
