//! Calls into the interpreter, and the steps that call out: to functions, natives and a panic.

use hotframe_lang::library::NativeId;
use hotframe_lang::tree::{Call, Callee, Expr, Panic, StateId};
use hotframe_runtime::native::MAX_ARITY;
use hotframe_runtime::{Context, Frame, Routine, Site, Status, abi};

use crate::activation::Scope;
use crate::exits::Sequel;
use crate::memory::object;
use crate::node::{Flow, Step};
use crate::operands::{Argument, Read};
use crate::uses::{Assign, Use};
use crate::words::with_words;
use crate::{Interpreted, find};

/// The interpreter's [`CallEntry`](hotframe_runtime::CallEntry).
///
/// # Safety
/// The routine is one of the installed program, and `args` fit its parameters.
pub unsafe extern "C" fn call(
    cx: &Context,
    routine: &'static Routine,
    args: *const u64,
    caller: usize,
) -> Status {
    let code = find(routine);
    // SAFETY: by the caller's promise; the parameters are the first locals.
    code.enter(cx, caller, move |locals| unsafe {
        locals.copy_from_nonoverlapping(args, code.function.params);
    })
}

/// The interpreter's [`ResumeEntry`](hotframe_runtime::ResumeEntry).
///
/// # Safety
/// The frame is a suspended one of the installed program.
pub unsafe extern "C" fn resume(cx: &Context, frame: Frame, outcome: Status) -> Status {
    find(frame.routine()).resume(cx, frame, outcome)
}

/// A callee and its arguments.
struct Invocation {
    callee: Target,
    args: Box<[Argument]>,
}

enum Target {
    Function(&'static Routine),
    Method(u32),
}

impl Invocation {
    #[inline(always)]
    fn routine(&self, scope: Scope) -> &'static Routine {
        match self.callee {
            Target::Function(routine) => routine,
            // SAFETY: the checker has made sure that the receiver has this method.
            Target::Method(slot) => unsafe {
                object(self.args[0].read(scope)).method(slot as usize)
            },
        }
    }

    /// # Safety
    /// `out` has room for them.
    #[inline(always)]
    unsafe fn write_arguments(&self, scope: Scope, out: *mut u64) {
        for (index, argument) in self.args.iter().enumerate() {
            // SAFETY: by the caller's promise.
            unsafe { out.add(index).write(argument.read(scope)) };
        }
    }

    #[inline(always)]
    fn run(&self, scope: Scope) -> Status {
        let routine = self.routine(scope);
        if routine.call_is(call) {
            // SAFETY: the arguments are the callee's first locals.
            return find(routine).enter(scope.cx(), 0, move |locals| unsafe {
                self.write_arguments(scope, locals);
            });
        }
        // SAFETY: there is room for the arguments, and they fit the callee.
        with_words(self.args.len(), move |words| unsafe {
            self.write_arguments(scope, words);
            routine.call(scope.cx(), std::slice::from_raw_parts(words, self.args.len()), 0)
        })
    }
}

impl Interpreted {
    fn invocation(&self, callee: Callee, args: &[Expr]) -> Invocation {
        let callee = match callee {
            Callee::Function(id) => Target::Function(&self.image.routines[id.as_u32() as usize]),
            Callee::Method(slot) => Target::Method(slot),
        };
        Invocation { callee, args: self.arguments(args) }
    }

    pub fn call(&self, call: &Call, sequel: Sequel) -> Step {
        let invocation = self.invocation(call.callee, &call.args);
        let (site, state) = (Site(call.site.as_u32()), call.state);
        Step::new(move |scope| {
            scope.set_site(Some(site));
            let status = invocation.run(scope);
            scope.set_site(None);
            if status.is_suspended()
                && let Some(state) = state
            {
                let frame = scope.suspend(state);
                // SAFETY: the status holds the callee's frame, plus one.
                frame.wait_for(unsafe { Frame::from_word(status.0 - 1) });
                return Flow::Done(Status::suspended(frame));
            }
            sequel.after(status, scope).run(scope)
        })
    }

    pub fn start(&self, callee: Callee, args: &[Expr], to: Assign) -> Step {
        let invocation = self.invocation(callee, args);
        to.of(move |scope| {
            let handle = Frame::register(scope.cx(), invocation.routine(scope));
            // SAFETY: a handle has a slot for each parameter.
            unsafe { invocation.write_arguments(scope, handle.slots()) };
            handle.word()
        })
    }

    pub fn native(&self, id: NativeId, args: &[Expr], to: Assign) -> Step {
        match args.len() {
            0 => to.of(self.native_of::<0>(id, args)),
            1 => to.of(self.native_of::<1>(id, args)),
            2 => to.of(self.native_of::<2>(id, args)),
            3 => to.of(self.native_of::<3>(id, args)),
            _ => to.of(self.native_of::<MAX_ARITY>(id, args)),
        }
    }

    fn native_of<const ARITY: usize>(
        &self,
        id: NativeId,
        args: &[Expr],
    ) -> impl Fn(Scope) -> u64 + Sync + use<ARITY> {
        let (native, args) =
            (&self.image.natives[id.as_u32() as usize], self.padded::<ARITY>(args));
        move |scope| {
            let word = |index| args.get(index).map_or(0, |it: &Argument| it.read(scope));
            // SAFETY: the checker has matched the arguments to the native's signature.
            unsafe { native.call(scope.cx(), [word(0), word(1), word(2), word(3), word(4)]) }
        }
    }

    /// A native that waits is given first the frame that has suspended.
    pub fn wait(&self, state: StateId, id: NativeId, args: &[Expr]) -> Step {
        let (native, args) = (&self.image.natives[id.as_u32() as usize], self.padded(args));
        Step::new(move |scope| {
            let (frame, [a, b, c, d]) = (scope.suspend(state), args.map(|it| it.read(scope)));
            // SAFETY: as in `native_of`.
            unsafe { native.call(scope.cx(), [frame.word(), a, b, c, d]) };
            Flow::Done(Status::suspended(frame))
        })
    }

    fn padded<const LENGTH: usize>(&self, args: &[Expr]) -> [Argument; LENGTH] {
        let argument = |expr| self.operand(expr).into_argument();
        std::array::from_fn(|index| args.get(index).map_or(Argument::constant(0), argument))
    }
}

/// Ends the program.
#[cold]
#[inline(never)]
pub fn panic(Panic { message, details, site }: &Panic, scope: Scope) -> ! {
    let word = |expr| scope.code().operand(expr).into_argument().read(scope);
    let [first, second] = [0, 1].map(|index| details.get(index).map_or(0, word) as i64);
    let (site, message) = (Site(site.as_u32()), word(message));
    // SAFETY: the message is a string, and no compiled function is on top of the stack.
    unsafe { abi::panic(scope.cx(), site, 0, message, details.len(), first, second) }
}
