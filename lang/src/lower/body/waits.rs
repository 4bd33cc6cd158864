//! Making handles, suspending, and keeping recursion within its limits.

use super::value::Value;
use super::{Body, Flow};
use crate::library::NativeId;
use crate::limits::{MAX_AWAIT_DEPTH, MAX_CALL_DEPTH};
use crate::lower::fold;
use crate::mono::{self, Backing, Callee, TypeId};
use crate::number::{BinaryOp, Comparison, Number};
use crate::source::Span;
use crate::tree::{
    BlockId, Continuation, Exit, Expr, REFERENCE, SiteId, State, StateId, StateKind, Statement,
};

/// A recursion looks at its depth, and a waiting one empties the native stack, once in so many
/// calls.
const DEPTH_CHECK_PERIOD: u64 = 128;
/// A recursion with more locals than this could overrun the stack's margin between two looks, so
/// it looks on every call.
const MAX_LOCALS_BETWEEN_CHECKS: usize = 1000;

impl<'a> Body<'a, '_> {
    /// A state that carries on at `returned`, or unwinds if it is cancelled.
    pub(super) fn new_state(
        &mut self,
        kind: StateKind,
        site: SiteId,
        returned: BlockId,
    ) -> StateId {
        let raised = Some((self.exception, self.unwind_block()));
        let then = Continuation { results: Vec::new(), returned, raised };
        self.function.states.push(State { kind, site, in_clean_up: false, saved: Vec::new(), then })
    }

    fn suspend(&mut self, kind: StateKind, at: Span, exit: impl FnOnce(StateId) -> Exit) {
        let (site, returned) = (self.site(at), self.new_block());
        let state = self.new_state(kind, site, returned);
        self.end_block(exit(state));
        self.block = returned;
        self.mark_resumption();
    }

    pub(super) fn wait(&mut self, kind: StateKind, native: NativeId, args: Vec<Expr>, at: Span) {
        self.suspend(kind, at, |state| Exit::Wait(state, native, args));
    }

    /// A function that has no flag either calls nothing that needs one, or is a task's root.
    pub(super) fn is_in_async_fn(&self) -> Expr {
        match self.async_flag {
            Some(flag) if !self.here().is_in_async_fn => Expr::Local(flag),
            _ => fold::boolean(self.here().is_in_async_fn),
        }
    }

    pub(super) fn yield_now(&mut self, at: Span) {
        self.suspend(StateKind::Yield, at, Exit::Yield);
    }

    pub(super) fn start_registered(&mut self, awaited: Option<Expr>, at: Span) {
        let (native, starting) = (self.tables.service("start_for_await"), self.new_block());
        self.only_if(Expr::HasRegistered, starting, |body| {
            body.wait(StateKind::Starting, native, vec![awaited.unwrap_or(fold::NULL)], at);
            Ok(())
        });
    }

    pub(super) fn outcome(&mut self, ty: TypeId, handle: Expr, at: Span) -> Value {
        let handle = self.atom(handle);
        let exception = self.service_value(REFERENCE, "take_outcome", vec![handle.clone()]);
        self.rarely(fold::is_not_null(exception.clone()), |body| {
            body.emit(Statement::Set(body.exception, exception));
            let site = body.site(at);
            body.mark_origin(site);
            body.unwind()
        });
        let words = (0..)
            .zip(self.leaves(ty))
            .map(|(slot, leaf)| Expr::Settled(leaf.number(), handle.clone().into(), slot));
        let parts = self.freeze_parts(words.collect());
        self.owned(ty, parts)
    }

    pub(super) fn start(
        &mut self,
        expr: &mono::Expr,
        backing: Backing,
        callee: Callee,
        args: &'a [mono::Expr],
    ) -> Flow<Value> {
        let is_task = matches!(backing, Backing::Task | Backing::Thread);
        let mut words = Vec::new();
        for arg in self.operands(args, None)? {
            let arg = Value::plain(arg.ty, self.take(arg));
            if is_task {
                self.share(&arg, expr.at);
            }
            words.extend(arg.parts);
        }
        words.extend(self.analysis.facts(callee).takes_depth.then(|| fold::int(0)));
        let callee = if is_task { self.task_callee(callee, expr.at) } else { self.callee(callee) };
        let handle = self.new_local(REFERENCE, "");
        self.emit(Statement::Start(handle, callee, words));

        let mut handle = Expr::Local(handle);
        if self.analysis.subject.observed {
            let site = Expr::Const(Number::U64, self.site(expr.at).as_u32().into());
            self.service(None, "created", vec![handle.clone(), site, fold::boolean(is_task)]);
        }
        match backing {
            Backing::Coroutine => _ = self.registering.insert(self.block),
            Backing::Child => {}
            Backing::Task => handle = self.service_value(REFERENCE, "spawn_task", vec![handle]),
            Backing::Thread => handle = self.service_value(REFERENCE, "spawn_thread", vec![handle]),
        }
        Ok(self.owned(expr.ty, [handle]))
    }

    /// Depth is counted rather than measured, so that both tiers overflow at the same call.
    pub(super) fn guard_recursion(&mut self, id: mono::FunctionId) {
        let facts = self.analysis.facts(Callee::Function(id));
        let Some(depth) = self.depth.filter(|_| facts.recursion.is_some()).map(Expr::Local) else {
            return;
        };
        let mask = fold::int(if facts.recursion_locals > MAX_LOCALS_BETWEEN_CHECKS {
            0
        } else {
            DEPTH_CHECK_PERIOD - 1
        });
        let next = fold::binary(BinaryOp::Add, Number::I64, depth.clone(), fold::int(1));
        let phase = fold::binary(BinaryOp::And, Number::I64, next, mask);
        self.rarely(fold::compare(Comparison::Equal, Number::I64, phase, fold::int(0)), |body| {
            let (at, suspends) = (body.source().span, facts.effects.suspends);
            let limit = fold::int(if suspends { MAX_AWAIT_DEPTH } else { MAX_CALL_DEPTH });
            body.check(
                fold::compare(Comparison::Less, Number::I64, depth, limit),
                "stack overflow",
                Vec::new(),
                at,
            );
            if suspends {
                let trampoline = body.tables.service("trampoline");
                body.wait(StateKind::Bounce, trampoline, Vec::new(), at);
            } else {
                body.check(fold::not(Expr::StackIsLow), "stack overflow", Vec::new(), at);
            }
            Ok(())
        });
    }
}
