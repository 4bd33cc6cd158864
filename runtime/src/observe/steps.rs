//! Turns the loop's steps into the resumes and suspends that users know.
//!
//! The two differ. A frame that bounces, lets its new coroutines start, or finds its wait already
//! over, has not suspended as users see it: it stays *open*, and what runs meanwhile is nested in
//! it. A plain function that waits has a frame, but is part of the coroutine that called it.
//!
//! ```text
//! open, outermost first:   main | worker  fetch | ping
//!                                         ^ awaited directly, so it is in worker's chain
//! ```
//!
//! When a coroutine really waits, it is suspended together with the open callers in its chain.
//! Each leaves a [`Token`] in the `record` of the frame that will carry it on, its *tip*.
//!
//! The shortest steps there are go from a yield round to the same yield. Such a *lap* leaves the
//! record as it was, so a watcher may ask that the coroutine be opened only if it does more.

use std::num::NonZeroU32;

use super::Wait;
use crate::clock::Nanos;
use crate::frame::flag;
use crate::limits::MAX_OBSERVED_TURN;
use crate::{Frame, Reason, Routine, Site, StateKind, Status, report};

/// What a watcher knows a suspended coroutine by.
pub(super) type Token = NonZeroU32;

/// A `record` holds a token, then the reason for the wait, then whether the frame is a coroutine's
/// own rather than that of a function that it calls.
const TOKEN_BITS: u32 = 27;
const IS_COROUTINE: u32 = 1 << 31;
const _: () = assert!(Reason::ALL.len() as u32 <= IS_COROUTINE >> TOKEN_BITS);

pub(super) struct Birth {
    pub frame: Frame,
    pub site: Site,
    /// Users are shown it as a task's own function.
    pub is_task: bool,
    /// It belongs to another task than its maker.
    pub leaves_task: bool,
}

impl Birth {
    /// The library's coroutines are watched too, so that what they make and wake has a known cause.
    pub fn is_shown(&self) -> bool {
        self.is_task || !self.frame.routine().hidden
    }
}

/// The coroutine that another one is nested in.
pub(super) struct Outer<'a, R> {
    pub running: &'a mut R,
    pub is_caller: bool,
}

pub(super) trait Watcher {
    /// An open coroutine.
    type Running;

    fn create(&mut self, birth: Birth, maker: Option<&Self::Running>) -> Token;

    /// `code` is the innermost of the user's functions that carries on.
    fn resume(
        &mut self,
        token: Token,
        code: &Routine,
        outer: Option<&mut Self::Running>,
    ) -> Self::Running;

    fn suspend(
        &mut self,
        running: Self::Running,
        wait: Wait,
        outer: Option<Outer<Self::Running>>,
    ) -> Token;

    /// `waiter` is resumed next because of it.
    fn finish(
        &mut self,
        running: Self::Running,
        status: Status,
        outer: Option<Outer<Self::Running>>,
        waiter: Option<Token>,
    );

    /// Whether it takes a resume from a yield as the start of a lap.
    fn begin_lap(&mut self, _token: Token, _frame: Frame) -> bool {
        false
    }

    /// Whether it accepts a lap that has ended. If it does not, or there was more to the step, it
    /// is told to `undo_lap` and then to `resume`.
    fn end_lap(&mut self) -> bool {
        false
    }

    fn undo_lap(&mut self) {}
}

struct Open<R> {
    tip: Frame,
    /// The one before it awaits it directly.
    is_callee: bool,
    running: R,
}

pub(super) struct Steps<W: Watcher> {
    watcher: W,
    open: Vec<Open<W::Running>>,
    /// How many chains the open coroutines are in.
    chains: usize,
    /// The hidden function that is about to await `main`.
    entry: Option<Frame>,
    /// A coroutine that is running but not open, and the state that it was resumed in.
    lap: Option<(Frame, u16)>,
    /// The last step has ended at a wait that was already over.
    has_passed: bool,
}

impl<W: Watcher> Steps<W> {
    pub fn new(watcher: W) -> Self {
        Self { watcher, open: Vec::new(), chains: 0, entry: None, lap: None, has_passed: false }
    }

    pub fn created(&mut self, frame: Frame, site: Site, is_task: bool) {
        self.open_lap();
        self.create(Birth { frame, site, is_task, leaves_task: is_task });
    }

    fn create(&mut self, birth: Birth) -> Token {
        let frame = birth.frame;
        let token = self.watcher.create(birth, self.open.last().map(|open| &open.running));
        frame.record.set(IS_COROUTINE);
        leave_token(frame, token, Reason::Await);
        token
    }

    #[inline]
    pub fn resuming(&mut self, frame: Frame) {
        const YIELDED: u32 = IS_COROUTINE >> TOKEN_BITS | Reason::Yield as u32;
        if frame.record.get() >> TOKEN_BITS == YIELDED
            && self.open.is_empty()
            && self.lap.is_none()
            && token_of(frame).is_some_and(|token| self.watcher.begin_lap(token, frame))
        {
            self.lap = Some((frame, frame.state.get()));
        } else {
            self.enter(frame);
        }
    }

    #[inline]
    fn open_lap(&mut self) {
        if let Some((frame, _)) = self.lap.take() {
            self.watcher.undo_lap();
            self.enter(frame);
        }
    }

    #[inline(never)]
    fn enter(&mut self, frame: Frame) {
        self.open_lap();
        self.has_passed = false;
        match token_of(frame) {
            Some(token) => self.resume(frame, token),
            None if self.open.last().is_some_and(|open| open.tip == frame) => {}
            None => self.resume_out_of_turn(frame),
        }
    }

    #[inline]
    fn resume(&mut self, tip: Frame, token: Token) {
        tip.record.set(tip.record.get() & IS_COROUTINE);
        let outer = self.open.last_mut();
        let is_callee = outer.as_ref().is_some_and(|outer| tip.waiter.get() == Some(outer.tip))
            && tip.is(flag::DIRECT | flag::CHILD);
        let running = self.watcher.resume(
            token,
            users_frame(tip).routine(),
            outer.map(|outer| &mut outer.running),
        );
        self.chains += usize::from(!is_callee);
        self.open.push(Open { tip, is_callee, running });
    }

    /// Either the program's first frame, or an open one that is cancelled by what is nested in it.
    #[cold]
    fn resume_out_of_turn(&mut self, frame: Frame) {
        let Some(index) = self.open.iter().rposition(|open| open.tip == frame) else {
            let routine = frame.routine();
            self.entry = routine.hidden.then_some(frame);
            let birth =
                Birth { frame, site: routine.site, is_task: !routine.hidden, leaves_task: true };
            let token = self.create(birth);
            return self.resume(frame, token);
        };
        let nested: Vec<Frame> = self.open[index + 1..].iter().map(|open| open.tip).collect();
        while self.open.len() > index {
            self.suspend_chain(Reason::Await);
        }
        nested.into_iter().chain([frame]).for_each(|tip| self.enter(tip));
    }

    pub fn passing(&mut self) {
        self.open_lap();
        self.has_passed = true;
    }

    /// `filed_for` is the reason that the last waiting native gave.
    #[inline]
    pub fn suspended(&mut self, frame: Frame, filed_for: Reason) {
        if self.lap == Some((frame, frame.state.get())) && self.watcher.end_lap() {
            self.lap = None;
        } else {
            self.leave(frame, filed_for);
        }
    }

    #[inline(never)]
    fn leave(&mut self, frame: Frame, filed_for: Reason) {
        self.open_lap();
        let tip = frame.innermost();
        let reason = match tip.suspended_at().kind {
            _ if self.has_passed || awaits_unstarted_child(tip) => return self.move_tip(tip),
            StateKind::Yield => Reason::Yield,
            StateKind::Wait | StateKind::Call => behind_library(tip).unwrap_or(filed_for),
            StateKind::Bounce | StateKind::Starting => return self.move_tip(tip),
            StateKind::Unstarted => return self.called(tip),
        };
        self.move_tip(tip);
        self.suspend_chain(reason);
    }

    #[inline]
    fn move_tip(&mut self, tip: Frame) {
        if let Some(open) = self.open.last_mut() {
            open.tip = tip;
        }
    }

    /// A direct await has made its callee's frame.
    fn called(&mut self, frame: Frame) {
        let Some(caller) = frame.waiter.get() else { return };
        self.move_tip(caller);
        let is_task = self.entry.take_if(|entry| *entry == caller).is_some();
        let site = if is_task { frame.routine().site } else { site_of(caller) };
        self.create(Birth { frame, site, is_task, leaves_task: false });
    }

    /// Suspends the innermost coroutine for `reason`, and the callers that await it.
    #[inline]
    fn suspend_chain(&mut self, mut reason: Reason) {
        while let Some(Open { tip, is_callee, running }) = self.open.pop() {
            let wait = Wait { site: site_of(tip), reason };
            let token = self.watcher.suspend(running, wait, outer(&mut self.open, is_callee));
            // A step that the end of a time slice has cut is not at a yield, and cannot be a lap.
            let is_cut = reason == Reason::Yield && tip.suspended_at().kind != StateKind::Yield;
            leave_token(tip, token, if is_cut { Reason::Await } else { reason });
            if !is_callee {
                self.chains -= 1;
                return;
            }
            // A wait for one of the library's coroutines is a wait for what that one waits for.
            if !(tip.routine().hidden && tip.record.get() & IS_COROUTINE != 0) {
                reason = Reason::Await;
            }
        }
    }

    pub fn innermost(&mut self) -> Option<Frame> {
        self.open_lap();
        self.open.last().map(|open| open.tip)
    }

    pub fn return_to(&mut self, outer: Option<Frame>) {
        while self.innermost().is_some_and(|tip| Some(tip) != outer) {
            self.suspend_chain(Reason::Yield);
        }
    }

    pub fn suspend_all(&mut self, reason: Reason) {
        while !self.open.is_empty() {
            self.suspend_chain(reason);
        }
    }

    pub fn finished(&mut self, frame: Frame, status: Status) {
        self.open_lap();
        let waiter = frame.waiter.get();
        if frame.record.get() & IS_COROUTINE == 0 {
            return waiter.into_iter().for_each(|caller| self.move_tip(caller));
        }
        let Some(Open { is_callee, running, .. }) = self.open.pop() else { return };
        self.chains -= usize::from(!is_callee);
        let outer = outer(&mut self.open, is_callee);
        self.watcher.finish(running, status, outer, waiter.and_then(token_of));
    }

    /// The task's own function is all that is open, and `finished` will find nothing to close.
    pub fn returning(&mut self) {
        self.open_lap();
        if let [Open { tip, .. }] = self.open[..] {
            self.finished(tip, Status::RETURNED);
        }
    }

    /// An unobserved run makes direct awaits without the loop, so it gives up its thread only
    /// between chains, or at a wait.
    pub fn holds_thread(&self, held: Nanos) -> bool {
        !self.has_passed && (self.chains == 1 || (self.chains > 1 && held < MAX_OBSERVED_TURN))
    }
}

#[inline]
fn outer<R>(open: &mut [Open<R>], is_caller: bool) -> Option<Outer<'_, R>> {
    open.last_mut().map(|open| Outer { running: &mut open.running, is_caller })
}

#[inline]
pub(super) fn token_of(frame: Frame) -> Option<Token> {
    Token::new(frame.record.get() % (1 << TOKEN_BITS))
}

#[inline]
fn leave_token(tip: Frame, token: Token, reason: Reason) {
    if token.get() >= 1 << TOKEN_BITS {
        report::fatal(format_args!("cannot observe more than {} coroutines", 1 << TOKEN_BITS));
    }
    tip.record.set(tip.record.get() & IS_COROUTINE | (reason as u32) << TOKEN_BITS | token.get());
}

/// The frame itself, or if it is the library's, that of the user's code which has called it.
#[inline]
fn users_frame(tip: Frame) -> Frame {
    tip.callers().find(|frame| !frame.routine().hidden).unwrap_or(tip)
}

#[inline]
fn site_of(tip: Frame) -> Site {
    users_frame(tip).suspended_at().site
}

/// Such a child runs next, as a direct callee would. In Beans, every call that is awaited after a
/// `defer` is one.
fn awaits_unstarted_child(tip: Frame) -> bool {
    tip.awaited.get().is_some_and(|it| {
        !it.is_ticket() && it.is(flag::CHILD) && it.suspended_at().kind == StateKind::Unstarted
    })
}

/// A wait for one of the library's coroutines, such as a read with a timeout, is a wait for
/// whatever that one waits for.
fn behind_library(tip: Frame) -> Option<Reason> {
    let awaited = tip.awaited.get().filter(|it| !it.is_ticket() && it.routine().hidden)?;
    let record = awaited.innermost().record.get() & !IS_COROUTINE;
    Some(Reason::ALL[(record >> TOKEN_BITS) as usize].0).filter(|&reason| reason != Reason::Yield)
}
