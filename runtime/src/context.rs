//! What a running program has one of, and what each of its threads has one of.

use std::cell::Cell;
use std::ptr::NonNull;
use std::sync::Weak;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::abi::Activation;
use crate::biased::Presence;
use crate::clock::Clock;
use crate::event_loop::{ChainLock, EventLoop};
use crate::heap::Allocator;
use crate::limits::MAX_RESULT_WORDS;
use crate::observe::Observer;
use crate::scheduler::Scheduler;
use crate::task::Task;
use crate::{Compiler, Frame, Image, Reason, ResumeEntry, Symbols, stack};

/// What the user chose. None of it changes during a run.
pub struct Settings {
    /// The program's own path, then its arguments.
    pub arguments: Vec<std::ffi::OsString>,
    /// `None` for one on each core.
    pub carriers: Option<std::num::NonZeroUsize>,
    pub virtual_time: bool,
    /// Whether the loop reports every step. The program must have been lowered to match.
    pub observed: bool,
    /// Counts every block, and fails a run that leaves one allocated.
    pub audit_heap: bool,
}

pub struct World {
    pub settings: Settings,
    pub image: &'static Image,
    pub symbols: Box<dyn Symbols>,
    /// What every routine's `resume` is until it is compiled.
    pub interpreter: ResumeEntry,
    pub compiler: Option<&'static dyn Compiler>,
    pub clock: Clock,
    pub(crate) scheduler: Scheduler,
    /// The object that holds the statics.
    pub(crate) statics: AtomicU64,
}

impl World {
    pub fn new(
        settings: Settings,
        image: &'static Image,
        symbols: Box<dyn Symbols>,
        interpreter: ResumeEntry,
        compiler: Option<&'static dyn Compiler>,
    ) -> &'static Self {
        Box::leak(Box::new(Self {
            clock: Clock::new(settings.virtual_time),
            scheduler: Scheduler::new(),
            statics: 0.into(),
            settings,
            image,
            symbols,
            interpreter,
            compiler,
        }))
    }
}

/// The state of one thread that runs guest code. Both tiers pass it to every call.
#[repr(C)]
pub struct Context {
    /// The loop of the task that this thread is running.
    pub(crate) event_loop: Cell<NonNull<EventLoop>>,
    /// The frame that the loop last resumed.
    pub(crate) current: Cell<Option<Frame>>,
    /// The innermost interpreted call on the native stack.
    pub activation: Cell<*const Activation>,
    pub(crate) stack_limit: usize,
    pub(crate) statics: u64,
    pub world: &'static World,
    pub(crate) observer: Observer,
    /// How many more resumes until the loop looks up from its ready queue.
    pub(crate) budget: Cell<u32>,
    /// The frame that has just suspended only to empty the native stack, and the `budget` to
    /// restore when it resumes.
    pub(crate) trampolined: Cell<Option<(Frame, u32)>>,
    /// The running code is nested in a step of another chain, or is a destructor.
    pub(crate) is_nested: Cell<bool>,
    /// The program has ended, and the heap audit is freeing what it left.
    pub(crate) is_auditing: Cell<bool>,
    /// Why the last waiting native suspended its caller.
    pub(crate) reason: Cell<Reason>,
    pub presence: Presence,
    pub(crate) allocator: Allocator,
    /// Where a routine leaves its results, for its caller to take before it does anything else.
    pub results: [Cell<u64>; MAX_RESULT_WORDS],
}

impl Context {
    /// Call this on a thread from [`stack::spawn`].
    pub(crate) fn new(world: &'static World) -> Self {
        Self {
            event_loop: NonNull::dangling().into(),
            current: None.into(),
            activation: Cell::new(std::ptr::null()),
            stack_limit: stack::limit(),
            statics: world.statics.load(Ordering::Acquire),
            world,
            observer: Observer::new(world),
            budget: 0.into(),
            trampolined: None.into(),
            is_nested: false.into(),
            is_auditing: false.into(),
            reason: Reason::Await.into(),
            presence: Presence::default(),
            allocator: Allocator::new(world.settings.audit_heap),
            results: [const { Cell::new(0) }; MAX_RESULT_WORDS],
        }
    }

    #[inline]
    pub(crate) fn event_loop(&self) -> &EventLoop {
        Task::current(self).event_loop()
    }

    #[inline]
    pub fn statics(&self) -> u64 {
        self.statics
    }

    #[inline]
    pub fn stack_is_low(&self) -> bool {
        stack::pointer() < self.stack_limit
    }

    /// In a profiled run, notes that this thread is now in the function that `site` is in.
    pub fn mark(&self, site: crate::Site) {
        self.observer.mark.store(site.0, Ordering::Relaxed);
    }

    /// Sends the caller of a suspending frame to the back of the ready queue.
    #[inline]
    pub fn yield_frame(&self, frame: Frame) {
        self.event_loop().ready.push_back(frame);
    }

    /// Whether the running chain has made coroutines that have not started.
    #[inline]
    pub fn has_registered(&self) -> bool {
        !self.event_loop().registered.is_empty()
    }

    /// Tells the running task apart from every other, live or dead.
    #[inline]
    pub fn task_id(&self) -> u64 {
        self.event_loop().task_number()
    }

    /// Tells the running chain apart from every other, live or dead. `None` in a destructor.
    #[inline]
    pub fn chain_id(&self) -> Option<u64> {
        Some(self.event_loop().chain_number(self.current.get()?))
    }

    /// Has `lock` told if the chain with `chain_id` ends first. Returns the key to unregister with.
    #[inline]
    pub fn register_lock(&self, chain_id: u64, lock: Weak<dyn ChainLock>) -> usize {
        self.event_loop().register_lock(chain_id, lock)
    }

    #[inline]
    pub fn unregister_lock(&self, chain_id: u64, key: usize) {
        self.event_loop().unregister_lock(chain_id, key);
    }

    /// Whether no coroutine could run or cancel the running chain while it waits. Parking its task
    /// is then the same as suspending it, and cheaper.
    #[inline]
    pub fn is_only_chain(&self) -> bool {
        !self.is_nested.get() && self.event_loop().has_only_root()
    }

    /// Moves the coroutines that have been woken through the inbox to the ready queue.
    #[inline]
    pub fn drain_inbox(&self) {
        Task::current(self).drain_inbox(self);
    }

    /// Runs guest code that the runtime itself calls, as a chain of calls of its own: the tiers
    /// could not agree on what is under it.
    pub(crate) fn apart<T>(&self, run: impl FnOnce() -> T) -> T {
        let activation = self.activation.replace(std::ptr::null());
        let current = self.current.take();
        current.inspect(|frame| frame.set(crate::frame::flag::OUTER));
        let was_nested = self.is_nested.replace(true);
        let result = run();
        self.is_nested.set(was_nested);
        current.inspect(|frame| frame.clear(crate::frame::flag::OUTER));
        self.current.set(current);
        self.activation.set(activation);
        result
    }
}
