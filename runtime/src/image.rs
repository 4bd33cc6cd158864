//! A loaded program, as the runtime sees it.

use std::sync::atomic::{AtomicPtr, Ordering};

use crate::heap::{Object, Shape};
use crate::native::Native;
use crate::{Context, Frame};

/// Indexed by the ids of the lowered tree.
pub struct Image {
    pub routines: &'static [Routine],
    pub shapes: &'static [Shape],
    /// Immortal strings.
    pub literals: Vec<u64>,
    pub natives: Vec<Native>,
}

/// How a call or a resume ended: one word, so that it travels in a register.
///
/// Zero is a normal return. An odd word is the frame that has suspended, plus one. Any other is
/// an exception, owned by whoever holds the status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Status(pub u64);

impl Status {
    pub const RETURNED: Self = Self(0);

    #[inline]
    pub fn suspended(frame: Frame) -> Self {
        Self(frame.word() + 1)
    }

    #[inline]
    pub fn is_suspended(self) -> bool {
        self.0 & 1 == 1
    }

    /// See `Object::cancellation`.
    pub fn cancelled() -> Self {
        Self(Object::cancellation().word())
    }
}

/// Carries on from the state in `frame`. `outcome` is how its wait ended: zero, or an exception
/// to raise there. The results of an awaited call are in [`Context::results`], and the frame's
/// own go there if it finishes. The loop frees the frame.
pub type ResumeEntry = unsafe extern "C" fn(&Context, Frame, outcome: Status) -> Status;

/// Calls a routine with its arguments in an array, and puts its results in [`Context::results`].
/// `caller` is the frame pointer of the stub by which compiled code is calling, else zero.
pub type CallEntry =
    unsafe extern "C" fn(&Context, &'static Routine, args: *const u64, caller: usize) -> Status;

/// Takes over an interpreted activation at the head of a loop, and ends as a [`CallEntry`] does.
/// `locals` is indexed by local. `frame` is the activation's frame, if it has needed one yet.
pub type LoopEntry =
    unsafe extern "C" fn(&Context, locals: *const u64, frame: Option<Frame>) -> Status;

/// The descriptor of a function. Promotion swaps its entries, and changes nothing else.
#[repr(C)]
pub struct Routine {
    /// The shape of its frames. First, so that a frame's shape is also its routine.
    pub frame: Shape,
    /// A [`ResumeEntry`].
    pub resume: AtomicPtr<()>,
    /// A [`CallEntry`].
    pub call: AtomicPtr<()>,
    /// The entry that compiled code calls, with arguments in registers. The compiler fills it in.
    pub native_call: AtomicPtr<()>,
    /// A [`LoopEntry`] for each loop, or null.
    pub loops: Box<[AtomicPtr<()>]>,
    /// The shape of the handle of a task that runs it.
    pub ticket: Shape,
    pub id: u32,
    pub is_async: bool,
    /// Library code or glue, which users are not shown.
    pub hidden: bool,
    /// Where it is declared.
    pub site: Site,
    pub states: Box<[State]>,
}

/// A place where a frame can be suspended.
#[derive(Clone, Copy)]
pub struct State {
    pub kind: StateKind,
    pub site: Site,
    pub in_clean_up: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateKind {
    /// It has not run yet.
    Unstarted,
    /// Its callee has suspended.
    Call,
    Yield,
    /// It has handed back to the loop only to be resumed next. Users do not see this as a wait.
    Bounce,
    /// It is letting the coroutines that it made take their first step; not a wait either.
    Starting,
    /// A waiting native has filed it away.
    Wait,
}

impl Routine {
    #[inline]
    pub fn call_is(&self, entry: CallEntry) -> bool {
        self.call.load(Ordering::Relaxed) == entry as *mut ()
    }

    pub fn name(&self) -> &'static str {
        self.frame.name
    }

    #[inline]
    pub fn is_compiled(&self, world: &crate::World) -> bool {
        self.resume.load(Ordering::Relaxed) != world.interpreter as *mut ()
    }
}

/// A position in the program, together with the inlined calls that lead to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Site(pub u32);

/// One call in a chain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub function: String,
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl std::fmt::Display for Position {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// What the runtime asks about the source, only when it has something to report.
pub trait Symbols: Send + Sync {
    /// The positions in the user's code that a site stands for, innermost first.
    fn positions(&self, site: Site) -> Vec<Position>;

    /// The first line of a panic's report.
    fn panic_heading(&self, at: Option<&Position>, message: &str) -> String;
}

/// The upper tier.
pub trait Compiler: Send + Sync {
    /// Compiles a hot routine, now or in the background. Called again as its `count` grows, until
    /// it is compiled, and once for each loop in it that an interpreted activation is stuck in.
    fn promote(&self, routine: &'static Routine, trigger: Trigger, count: u32);

    /// The call that a return address belongs to, if it is in a compiled function.
    fn site_at(&self, return_address: usize) -> Option<Site>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Resumes,
    Calls,
    /// Its loops have turned often, though each call is short.
    Turns,
    /// The loop with this index wants a [`LoopEntry`].
    Loop(u32),
}
