//! One running call or resume: it goes from step to step, until it returns or suspends.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ptr::NonNull;

use hotframe_lang::tree::{BlockId, LocalId, LoopId, StateId};
use hotframe_runtime::{Context, Frame, Site, Status, abi};

use crate::Interpreted;
use crate::heat::Heat;
use crate::node::{Flow, Step};
use crate::words::with_words;

/// A word for each of the function's locals follows it, and one to spare.
#[repr(C, align(8))]
struct Activation<'a> {
    cx: &'a Context,
    code: &'static Interpreted,
    /// A call has no frame until it first suspends.
    frame: Option<Frame>,
    /// How a panic further in finds this call.
    link: abi::Activation,
    turns: Cell<u32>,
}

const HEAD_WORDS: usize = size_of::<Activation>() / size_of::<u64>();

/// How a node reaches the activation that it is running in.
#[derive(Clone, Copy)]
pub struct Scope<'a>(NonNull<Activation<'a>>, PhantomData<&'a Activation<'a>>);

impl Interpreted {
    /// Runs a call, whose arguments `fill` writes to the first locals.
    #[inline(always)]
    pub fn enter(
        &'static self,
        cx: &Context,
        caller: usize,
        fill: impl FnOnce(*mut u64),
    ) -> Status {
        self.heat.as_ref().inspect(|heat| heat.count_call(cx));
        self.activate(cx, None, caller, move |scope| {
            fill(scope.locals());
            self.block(self.function.entry)
        })
    }

    #[inline(always)]
    pub fn resume(&'static self, cx: &Context, frame: Frame, outcome: Status) -> Status {
        self.heat.as_ref().inspect(|heat| heat.count_resume(cx, frame));
        let id = usize::from(frame.state.get());
        let state = &self.function.states[StateId::from_u32(id as u32)];
        self.activate(cx, Some(frame), 0, move |scope| {
            for &(local, slot) in &state.saved {
                // SAFETY: as in `suspend`, which wrote the slot.
                scope.set(local, unsafe { frame.slots().add(slot as usize).read() });
            }
            self.sequels[id].get_or_init(|| self.sequel(None, &state.then)).after(outcome, scope)
        })
    }

    /// `prepare` gives the first step.
    #[inline(always)]
    fn activate(
        &'static self,
        cx: &Context,
        frame: Option<Frame>,
        caller: usize,
        prepare: impl FnOnce(Scope) -> Step,
    ) -> Status {
        with_words(HEAD_WORDS + self.locals + 1, move |words| {
            let link = abi::Activation { site: None.into(), caller, outer: cx.activation.get() };
            let activation = Activation { cx, code: self, frame, link, turns: 0.into() };
            // SAFETY: the words have room for it, and outlive the scope.
            let scope = unsafe {
                words.cast::<Activation>().write(activation);
                Scope(NonNull::new_unchecked(words.cast()), PhantomData)
            };
            let mut step = prepare(scope);
            cx.activation.set(&raw const scope.activation().link);
            loop {
                match step.run(scope) {
                    Flow::Next(next) => step = next,
                    Flow::Done(status) => {
                        cx.activation.set(scope.activation().link.outer);
                        return status;
                    }
                }
            }
        })
    }
}

impl<'a> Scope<'a> {
    #[inline(always)]
    fn activation(self) -> &'a Activation<'a> {
        // SAFETY: a scope is lent only while its activation runs.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    fn locals(self) -> *mut u64 {
        self.0.as_ptr().wrapping_add(1).cast()
    }

    #[inline(always)]
    pub fn get(self, local: LocalId) -> u64 {
        // SAFETY: there is a word for every local.
        unsafe { self.locals().add(local.as_u32() as usize).read() }
    }

    #[inline(always)]
    pub fn set(self, local: LocalId, word: u64) {
        // SAFETY: as in `get`.
        unsafe { self.locals().add(local.as_u32() as usize).write(word) }
    }

    #[inline(always)]
    pub fn cx(self) -> &'a Context {
        self.activation().cx
    }

    pub fn code(self) -> &'static Interpreted {
        self.activation().code
    }

    /// The turns of its loops, which alone show that it will not soon return.
    #[inline(always)]
    pub fn turns(self) -> &'a Cell<u32> {
        &self.activation().turns
    }

    /// Notes the call that it is making.
    #[inline(always)]
    pub fn set_site(self, site: Option<Site>) {
        self.activation().link.site.set(site);
    }

    #[inline(never)]
    pub fn suspend(self, state: StateId) -> Frame {
        let Activation { cx, code, frame, .. } = self.activation();
        let frame = frame.unwrap_or_else(|| Frame::direct(cx, code.routine));
        frame.state.set(state.as_u32() as u16);
        for &(local, slot) in &code.function.states[state].saved {
            // SAFETY: the frame was laid out to have this slot.
            unsafe { frame.slots().add(slot as usize).write(self.get(local)) };
        }
        frame
    }
}

/// The head of a loop whose turns are counted. Only the way into its block holds one, so an
/// activation that reaches it is at the start of that block.
#[derive(Clone, Copy)]
pub struct LoopHead(&'static Heat, LoopId);

impl LoopHead {
    pub fn at(code: &'static Interpreted, block: BlockId) -> Option<Self> {
        Some(Self(code.heat.as_ref()?, code.function.blocks[block].heads?))
    }

    /// Counts a turn. If there is compiled code, that takes over, and this gives how it ended.
    #[inline(always)]
    pub fn reach(self, scope: Scope) -> Option<Status> {
        let compiled = self.0.count_turn(scope, self.1)?;
        // SAFETY: this is the entry for this loop, and the activation is at its head.
        Some(unsafe { compiled(scope.cx(), scope.locals(), scope.activation().frame) })
    }
}
