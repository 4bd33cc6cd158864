//! The tree as the interpreter walks it: each node is a closure, chosen once for its operator, its
//! type and the kinds of its operands, so that walking decides nothing.
//!
//! An expression's node calls those of its operands. A statement's node, a [`Step`], ends by
//! calling the next step, which optimises to a jump.

use std::ptr::NonNull;

use hotframe_runtime::Status;

use crate::activation::Scope;

/// A closure that is never freed. Its code's address lies before what it has captured, so that it
/// takes one word to hold, and one load to call.
pub struct Closure<T>(NonNull<Code<T>>);

type Code<T> = unsafe fn(Closure<T>, Scope) -> T;

/// Gives the word of an expression.
pub type Node = Closure<u64>;

/// Runs a statement or an exit, and then a bounded number of further steps.
pub type Step = Closure<Flow>;

/// How a run of steps ends.
pub enum Flow {
    Next(Step),
    Done(Status),
}

#[repr(C)]
struct Stored<T, F>(Code<T>, F);

impl<T> Closure<T> {
    pub fn new<F: Fn(Scope) -> T + Sync + 'static>(body: F) -> Self {
        unsafe fn code<T, F: Fn(Scope) -> T>(this: Closure<T>, scope: Scope) -> T {
            // SAFETY: this code is stored only with a body of this type.
            unsafe { this.0.cast::<Stored<T, F>>().as_ref().1(scope) }
        }
        Self(NonNull::from(Box::leak(Box::new(Stored(code::<T, F>, body)))).cast())
    }

    #[inline(always)]
    pub fn run(self, scope: Scope) -> T {
        // SAFETY: the pointer is to a `Stored`, which starts with the code for its own body.
        unsafe { self.0.read()(self, scope) }
    }
}

impl Step {
    /// Does `effect`, and goes on to `next`.
    pub fn then(next: Self, effect: impl Fn(Scope) + Sync + 'static) -> Self {
        Self::new(move |scope| {
            effect(scope);
            next.run(scope)
        })
    }

    /// Lets the native stack unwind first, in a build where calls have not become jumps.
    pub fn after_pause(self) -> Self {
        Self::new(move |_| Flow::Next(self))
    }
}

impl<T> Clone for Closure<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Closure<T> {}

// SAFETY: it is a shared reference to a body that is `Sync`.
unsafe impl<T> Send for Closure<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Closure<T> {}

/// Evaluates `$then` with `$known` standing for `$value` as a constant, if that is one of those
/// listed. A closure made there then folds to a few instructions. `$otherwise` takes the rest.
macro_rules! with_constant {
    ($value:expr, $known:ident: $ty:ident in [$($variant:ident),*] => $then:expr $(, else $otherwise:expr)?) => {
        match $value {
            $($ty::$variant => {
                const $known: $ty = $ty::$variant;
                $then
            })*
            $(_ => $otherwise,)?
        }
    };
}
pub(crate) use with_constant;
