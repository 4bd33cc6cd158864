//! Calls, inlined or not.

use super::places::Place;
use super::value::{Changes, Hold, Value};
use super::{Activation, Body, Diverged, Flow};
use crate::library::NativeId;
use crate::mono::{self, Callee, FunctionId, MethodId, ParamMode};
use crate::tree::{self, Call, Continuation, Exit, Expr, LocalId, SiteId, StateKind, Statement};

/// A function stops taking in others once it has this many locals, so that compiling it stays quick.
const MAX_LOCALS_FOR_INLINING: usize = 2000;

/// A recursion is unrolled this many times at most, and only while its copies stay under the size.
/// That saves three calls in four, or three frames in four. One that allocates gains too little.
const MAX_UNROLLINGS: u32 = 3;
const MAX_UNROLLED_SIZE: usize = 300;

impl<'a> Body<'a, '_> {
    /// Whether what the caller has borrowed from the heap may be freed during a call.
    pub(super) fn call_disturbs(&self, callee: Callee) -> bool {
        self.analysis.facts(callee).effects.disturbs || self.call_starts_others(callee)
    }

    /// A direct await first starts what its chain has registered. An `async fn` knows that it was
    /// entered with nothing.
    fn call_starts_others(&self, callee: Callee) -> bool {
        let registers =
            self.analysis.facts(Callee::Function(self.here().function)).effects.registers;
        self.analysis.subject.is_async(callee) && (registers || !self.source().is_async)
    }

    pub(super) fn call(
        &mut self,
        expr: &'a mono::Expr,
        callee: Callee,
        args: &'a [mono::Expr],
    ) -> Flow<Value> {
        let callee = self.analysis.subject.hierarchy.resolve(callee);
        let args = self.arguments(expr, callee, args)?;
        if self.call_starts_others(callee) {
            self.start_registered(None, expr.at);
        }
        let (site, callee) = (self.site(expr.at), self.devirtualise(callee, &args));
        match callee {
            Callee::Method(method) if !self.cold && self.analysis.facts(callee).is_inlinable => {
                self.dispatch_by_class(expr, method, args, site)
            }
            _ => self.call_known(expr, callee, args, site),
        }
    }

    fn call_known(
        &mut self,
        expr: &mono::Expr,
        callee: Callee,
        args: Vec<Value>,
        site: SiteId,
    ) -> Flow<Value> {
        match callee {
            Callee::Function(id) if let Some(unrolled) = self.inlining(id) => {
                self.inline(id, args, site, unrolled)
            }
            _ => Ok(self.call_out(expr, callee, args, site)),
        }
    }

    /// Tests the receiver's class instead of going through its table, so that the few small bodies
    /// of a method can be inlined. They only borrow their arguments.
    fn dispatch_by_class(
        &mut self,
        expr: &mono::Expr,
        method: MethodId,
        args: Vec<Value>,
        site: SiteId,
    ) -> Flow<Value> {
        let hierarchy = self.analysis.subject.hierarchy;
        let arms: Vec<_> =
            hierarchy.bodies(method).iter().map(|&id| (id, self.new_block())).collect();
        let default = arms[0].1;
        let cases = hierarchy.implementers(method).iter().filter_map(|&(class, body)| {
            let (_, block) = arms[1..].iter().find(|(id, _)| *id == body)?;
            Some((self.tables.class_shape(class).as_u32().into(), *block))
        });
        let value = Expr::ClassOf(args[0].parts[0].clone().into());
        self.end_block(Exit::Switch { value, cases: cases.collect(), default });
        self.with_destination(expr.ty, |body, join| {
            for (id, block) in arms {
                body.in_block(block, |body| {
                    body.lead_to(join, |body| {
                        body.call_known(expr, Callee::Function(id), args.clone(), site)
                    });
                });
            }
            Err(Diverged)
        })
    }

    /// A method of an instance that this function has made is known.
    fn devirtualise(&self, callee: Callee, args: &[Value]) -> Callee {
        let Callee::Method(method) = callee else { return callee };
        let class = self.made.iter().rfind(|(instance, _)| args[0].parts.first() == Some(instance));
        let body = class.and_then(|(_, class)| {
            self.program().classes[*class].methods.iter().find(|(known, _)| *known == method)
        });
        body.map_or(callee, |(_, body)| Callee::Function(*body))
    }

    /// An in-out argument comes back as its variable.
    fn arguments(
        &mut self,
        call: &'a mono::Expr,
        callee: Callee,
        args: &'a [mono::Expr],
    ) -> Flow<Vec<Value>> {
        let subject = self.analysis.subject;
        let mut during = Changes { heap: self.call_disturbs(callee), ..Changes::NONE };
        subject.for_each_write(call, |_| during = Changes::ALL);
        let followers = self.followers(&args.iter().collect::<Vec<_>>(), Some(during));

        let mut evaluated = Vec::new();
        for (index, (arg, meanwhile)) in args.iter().zip(followers).enumerate() {
            evaluated.push(match subject.program.param_mode(callee, index) {
                ParamMode::InOut => match self.target(arg, meanwhile)? {
                    Place::Value(variable) => variable,
                    _ => unreachable!("a place in the heap is lent by its holder"),
                },
                _ => self.value(arg).map(|value| self.pin(value, meanwhile))?,
            });
        }
        Ok(evaluated)
    }

    /// If a call is to be inlined: how many times its recursion will then have been unrolled.
    fn inlining(&self, id: FunctionId) -> Option<u32> {
        let facts = self.analysis.facts(Callee::Function(id));
        if facts.uses_call_site {
            return Some(self.here().unrolled);
        }
        // That saves each task a frame.
        if self.source().is_task_body && facts.recursion.is_none() {
            return Some(0);
        }
        if !facts.is_inlinable || self.cold || self.function.locals.len() > MAX_LOCALS_FOR_INLINING
        {
            return None;
        }
        let ours = self.analysis.facts(Callee::Function(self.activations[0].function));
        // Code that runs once is quicker to call than to copy, unless the copy saves a frame. An
        // observer places what the library starts by the call that it is inlined at.
        let runs_once = ours.runs_once && self.open_loops == 0 && !self.analysis.subject.observed;
        if runs_once && !facts.effects.suspends {
            return None;
        }
        let unrolled = self.here().unrolled + 1;
        let copies: usize = (0..=unrolled)
            .map(|level| ours.recursive_calls.max(facts.recursive_calls).pow(level))
            .sum();
        match facts.recursion {
            None => Some(self.here().unrolled),
            same if same == ours.recursion && ours.is_inlinable && !facts.effects.allocates => {
                (unrolled <= MAX_UNROLLINGS && copies * facts.size <= MAX_UNROLLED_SIZE)
                    .then_some(unrolled)
            }
            Some(_) => None,
        }
    }

    fn inline(
        &mut self,
        id: FunctionId,
        args: Vec<Value>,
        site: SiteId,
        unrolled: u32,
    ) -> Flow<Value> {
        let source = &self.program().functions[id];
        let is_visible = self.here().is_visible || !source.hidden;
        let activation = Activation::new(id, self.tables.summary(id), Some(site), is_visible);
        let is_in_async_fn = self.here().is_in_async_fn || source.is_async;
        self.activations.push(Activation { unrolled, is_in_async_fn, ..activation });
        let caller = std::mem::replace(&mut self.activation, self.activations.len() - 1);
        let bind = |body: &mut Self| {
            for ((local, &mode), mut arg) in source.locals.keys().zip(&source.params).zip(args) {
                if mode == ParamMode::InOut {
                    body.here_mut().bindings.insert(local, arg);
                    continue;
                }
                // An `async fn` drops its temporaries itself, as it would in a frame of its own.
                let is_adopted = source.is_async && matches!(arg.hold, Hold::Owned(_));
                if mode == ParamMode::Moved || is_adopted {
                    let (ty, parts) = (arg.ty, body.take_frozen(arg));
                    arg = body.owned(ty, parts);
                } else {
                    arg.hold = Hold::Borrowed(arg.hold.borrow());
                }
                body.bind(local, arg);
            }
        };
        let result = self.marking(|body| body.returning(source.result, bind));
        self.activation = caller;
        result
    }

    fn call_out(
        &mut self,
        expr: &mono::Expr,
        callee: Callee,
        args: Vec<Value>,
        site: SiteId,
    ) -> Value {
        let subject = self.analysis.subject;
        let effects = self.analysis.facts(callee).effects;
        let leaves = self.leaves(expr.ty);
        let mut results: Vec<LocalId> =
            leaves.iter().map(|leaf| self.new_local(leaf.number(), "")).collect();
        let mut words = Vec::new();
        for (index, arg) in args.into_iter().enumerate() {
            words.extend(match subject.program.param_mode(callee, index) {
                ParamMode::InOut => {
                    arg.parts
                        .iter()
                        .for_each(|part| part.for_each_local(|local| results.push(local)));
                    arg.parts
                }
                ParamMode::Lent if !subject.is_async(callee) => arg.parts,
                ParamMode::Lent | ParamMode::Moved => self.take(arg),
            });
        }
        words.extend(self.depth_for(callee));
        words.extend(self.analysis.facts(callee).takes_async_flag.then(|| self.is_in_async_fn()));

        let raised = effects.raises.then(|| (self.exception, self.handler_for(callee, site)));
        let then = Continuation { results: results.clone(), returned: self.new_block(), raised };
        let state = effects.suspends.then(|| {
            self.function.states.push(tree::State {
                kind: StateKind::Call,
                site,
                in_clean_up: false,
                saved: Vec::new(),
                then: then.clone(),
            })
        });
        if effects.registers {
            self.registering.insert(self.block);
        }
        let (returned, callee) = (then.returned, self.callee(callee));
        self.end_block(Exit::Call(Box::new(Call { callee, args: words, site, then, state })));
        self.block = returned;
        self.mark_function();
        self.owned(expr.ty, results[..leaves.len()].iter().copied().map(Expr::Local))
    }

    /// An exception that comes out of the library has no position until it gets here.
    fn handler_for(&mut self, callee: Callee, site: SiteId) -> tree::BlockId {
        if matches!(callee, Callee::Function(id) if !self.program().functions[id].hidden) {
            return self.unwind_block();
        }
        let handler = self.cold_block();
        self.in_block(handler, |body| {
            body.mark_origin(site);
            let _: Flow<()> = body.unwind();
        });
        handler
    }

    pub(super) fn callee(&mut self, callee: Callee) -> tree::Callee {
        let hierarchy = self.analysis.subject.hierarchy;
        match hierarchy.resolve(callee) {
            Callee::Function(id) => tree::Callee::Function(self.tables.function(id)),
            Callee::Method(method) => tree::Callee::Method(hierarchy.slot(method)),
        }
    }

    pub(super) fn native(
        &mut self,
        expr: &'a mono::Expr,
        id: NativeId,
        args: &'a [mono::Expr],
    ) -> Flow<Value> {
        let subject = self.analysis.subject;
        let during = subject.own_effects(expr).disturbs.then_some(Changes::HEAP);
        let args = self.operands(args, during)?.into_iter().map(Value::scalar).collect();
        if subject.library.natives[id].waits {
            self.wait(StateKind::Wait, id, args, expr.at);
            return Ok(Value::plain(expr.ty, []));
        }
        let result = self.leaves(expr.ty).first().map(|leaf| self.new_local(leaf.number(), ""));
        self.emit(Statement::Native(result, id, args));
        Ok(self.owned(expr.ty, result.map(Expr::Local)))
    }
}
