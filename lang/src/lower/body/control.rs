//! Blocks, choices, loops and exceptions.

use super::cleanup::{Action, Deferred};
use super::value::{Changes, Hold, Meanwhile, Value, zeroes};
use super::{Body, Diverged, Flow};
use crate::lower::fold;
use crate::mono::{self, ClassId, ExprKind, Statement, TypeId};
use crate::number::Number;
use crate::tree::{self, BlockId, Exit, Expr, LoopId, SiteId};

impl<'a> Body<'a, '_> {
    /// Evaluates an expression for its effects, and drops its value and its temporaries.
    pub(super) fn statement(&mut self, expr: &'a mono::Expr) -> Flow<()> {
        self.effects(|body| body.value(expr).map(drop))
    }

    /// A scope with no value.
    pub(super) fn effects(&mut self, lower: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        let ty = self.source().result;
        self.scope(|body| lower(body).map(|()| Value::plain(ty, []))).map(drop)
    }

    /// Lowers the current activation's body, once `bind` has bound its parameters.
    pub(super) fn returning(&mut self, ty: TypeId, bind: impl FnOnce(&mut Self)) -> Flow<Value> {
        self.with_destination(ty, |body, destination| {
            body.here_mut().returns_to = destination;
            bind(body);
            let code = &body.source().body;
            let ExprKind::Block(block) = &code.kind else { return body.value_as(ty, code) };
            // A last `return` is the block's value, which needs no jump and can stay lazy.
            match (block.statements.split_last(), block.value.as_deref()) {
                (
                    Some((Statement::Expr(mono::Expr { kind: ExprKind::Return(value), .. }), rest)),
                    _,
                ) => body.block(ty, rest, Some(value)),
                (_, Some(mono::Expr { kind: ExprKind::Return(value), .. })) => {
                    body.block(ty, &block.statements, Some(value))
                }
                (_, value) => body.block(ty, &block.statements, value),
            }
        })
    }

    /// A `void` where more is wanted is the end of something that the checker knows never ends.
    pub(super) fn value_as(&mut self, ty: TypeId, expr: &'a mono::Expr) -> Flow<Value> {
        if self.leaves(ty).is_empty() {
            return self.statement(expr).map(|()| Value::plain(ty, []));
        }
        let value = self.value(expr)?;
        if value.parts.is_empty() { self.diverge(Exit::Unreachable) } else { Ok(value) }
    }

    pub(super) fn block(
        &mut self,
        ty: TypeId,
        statements: &'a [Statement],
        value: Option<&'a mono::Expr>,
    ) -> Flow<Value> {
        self.scope(|body| {
            let mut followers = Vec::new();
            for (index, statement) in statements.iter().enumerate() {
                match statement {
                    Statement::Expr(expr) => body.statement(expr)?,
                    Statement::Defer(code) => {
                        body.push_cleanup(Action::Defer(Deferred {
                            code,
                            activation: body.activation,
                        }));
                    }
                    Statement::DeferFirst(code) => {
                        body.has_first_defers = true;
                        body.push_cleanup(Action::DeferFirst(Deferred {
                            code,
                            activation: body.activation,
                        }));
                    }
                    Statement::Let(local, initial) => {
                        body.declare_local(*local, initial, |body| {
                            if followers.is_empty() {
                                let all: Vec<_> =
                                    statements.iter().map(Statement::expr).chain(value).collect();
                                followers = body.followers(&all, None);
                            }
                            followers[index]
                        })?
                    }
                }
            }
            match value {
                Some(value) => body.scope(|body| body.value_as(ty, value)),
                None if body.leaves(ty).is_empty() => Ok(Value::plain(ty, [])),
                None => body.diverge(Exit::Unreachable),
            }
        })
    }

    /// A local that never changes may borrow, if the `rest` of its block cannot free the lender.
    fn declare_local(
        &mut self,
        local: mono::LocalId,
        initial: &'a mono::Expr,
        rest: impl FnOnce(&Self) -> Meanwhile,
    ) -> Flow<()> {
        let ty = self.source().locals[local].ty;
        let mut value = self.scope(|body| body.value_as(ty, initial))?;
        if !self.here().summary.variables.contains(local) {
            let may_borrow =
                value.hold.borrow() != Changes::NONE && self.layouts.has_references(ty);
            let changes =
                if may_borrow { rest(self).unwrap_or(Changes::NONE) } else { Changes::ALL };
            value = self.pin(value, Some(changes));
        }
        self.bind(local, value);
        Ok(())
    }

    /// Gives a source local its first value. One that never changes just names a pinned value.
    pub(super) fn bind(&mut self, local: mono::LocalId, value: Value) {
        let is_variable = self.here().summary.variables.contains(local);
        let is_lazy =
            |part: &Expr| !matches!(part, Expr::Const(..) | Expr::Local(_) | Expr::Literal(_));
        let binding = if is_variable || value.parts.iter().any(is_lazy) {
            let binding = self.declare(local, value.ty);
            let parts = self.take(value);
            self.assign_locals(&binding.parts, parts);
            self.push_drop(&binding, is_variable);
            binding
        } else {
            self.name_temporaries(local, &value);
            Value { hold: Hold::Borrowed(value.hold.borrow()), ..value }
        };
        self.here_mut().bindings.insert(local, binding);
    }

    fn name_temporaries(&mut self, local: mono::LocalId, value: &Value) {
        let name = &self.source().locals[local].name;
        for part in &value.parts {
            if let Expr::Local(part) = part
                && self.function.locals[*part].name.is_empty()
            {
                self.function.locals[*part].name.clone_from(name);
            }
        }
    }

    /// Ends the block with a jump to `then` or `otherwise`, and says which of them can be reached.
    fn branch(&mut self, test: &'a mono::Expr, then: BlockId, otherwise: BlockId) -> [bool; 2] {
        match &test.kind {
            ExprKind::Not(inverse) => {
                let [no, yes] = self.branch(inverse, otherwise, then);
                [yes, no]
            }
            ExprKind::If(first, if_so, if_not) => {
                let blocks = [self.new_block(), self.new_block()];
                let reached = self.branch(first, blocks[0], blocks[1]);
                let mut either = [false; 2];
                for (side, second) in
                    [if_so, if_not].into_iter().enumerate().filter(|(side, _)| reached[*side])
                {
                    let [yes, no] =
                        self.in_block(blocks[side], |body| body.branch(second, then, otherwise));
                    either = [either[0] | yes, either[1] | no];
                }
                either
            }
            _ => {
                let (exit, reached) = match self.scope(|body| body.value(test)).map(Value::scalar) {
                    Err(Diverged) => return [false; 2],
                    Ok(Expr::Const(_, 0)) => (Exit::Jump(otherwise), [false, true]),
                    Ok(Expr::Const(..)) => (Exit::Jump(then), [true, false]),
                    Ok(test) => (Exit::Branch(test, then, otherwise), [true; 2]),
                };
                self.end_block(exit);
                reached
            }
        }
    }

    pub(super) fn choose(
        &mut self,
        ty: TypeId,
        test: &'a mono::Expr,
        arms: [&'a mono::Expr; 2],
    ) -> Flow<Value> {
        let blocks = arms.map(|arm| self.block_for(arm));
        let reached = self.branch(test, blocks[0], blocks[1]);
        let arms = (0..2).filter(|&side| reached[side]).map(|side| (blocks[side], arms[side]));
        self.arms(ty, arms.collect())
    }

    /// An arm that ends by throwing, panicking or calling a rare function is a rare one.
    fn block_for(&mut self, arm: &mono::Expr) -> BlockId {
        let is_rare = match arm.ending().kind {
            ExprKind::Call(callee, _) => self.analysis.facts(callee).is_rare,
            _ => arm.ends_in_failure(),
        };
        if is_rare { self.cold_block() } else { self.new_block() }
    }

    /// Lowers each arm into its block, and joins them.
    fn arms(&mut self, ty: TypeId, arms: Vec<(BlockId, &'a mono::Expr)>) -> Flow<Value> {
        if let [(block, only)] = arms[..] {
            self.block = block;
            return self.scope(|body| body.value_as(ty, only));
        }
        self.with_destination(ty, |body, join| {
            for (block, arm) in arms {
                body.in_block(block, |body| body.lead_to(join, |body| body.value_as(ty, arm)));
            }
            Err(Diverged)
        })
    }

    pub(super) fn lead_to(
        &mut self,
        destination: usize,
        lower: impl FnOnce(&mut Self) -> Flow<Value>,
    ) {
        let _ = self.scope(|body| lower(body).and_then(|value| body.jump(destination, value)));
    }

    pub(super) fn switch(
        &mut self,
        ty: TypeId,
        value: &'a mono::Expr,
        arms: &'a [(Vec<u64>, mono::Expr)],
        default: &'a mono::Expr,
    ) -> Flow<Value> {
        let value = self.scope(|body| body.value(value))?.scalar();
        let mut blocks = vec![(self.block_for(default), default)];
        let mut cases = Vec::new();
        for (words, arm) in arms {
            let block = self.block_for(arm);
            blocks.push((block, arm));
            cases.extend(words.iter().map(|&word| (word, block)));
        }
        cases.sort_by_key(|(word, _)| *word);
        cases.dedup_by_key(|(word, _)| *word);
        self.end_block(Exit::Switch { value, cases, default: blocks[0].0 });
        self.arms(ty, blocks)
    }

    pub(super) fn repeat(&mut self, code: &'a mono::Expr) -> Flow<Value> {
        let head = self.new_block();
        // Loops are numbered once it is known which are reachable.
        self.function.blocks[head].heads = Some(LoopId::from_u32(0));
        self.end_block(Exit::Jump(head));
        self.block = head;
        self.mark_function();
        self.open_loops += 1;
        let turn = self.statement(code);
        self.open_loops -= 1;
        turn.and_then(|()| self.diverge(Exit::Jump(head)))
    }

    pub(super) fn labelled(
        &mut self,
        ty: TypeId,
        label: mono::Label,
        code: &'a mono::Expr,
    ) -> Flow<Value> {
        self.with_destination(ty, |body, destination| {
            body.here_mut().labels.insert(label, destination);
            body.value_as(ty, code)
        })
    }

    pub(super) fn leave(&mut self, destination: usize, value: &'a mono::Expr) -> Flow<Value> {
        let value = self.scope(|body| body.value(value))?;
        self.jump(destination, value)
    }

    pub(super) fn throw(&mut self, exception: &'a mono::Expr, site: SiteId) -> Flow<Value> {
        let exception = self.scope(|body| body.value(exception))?;
        let exception = self.take(exception).remove(0);
        self.emit(tree::Statement::Set(self.exception, exception));
        self.mark_origin(site);
        self.unwind()
    }

    /// An exception is reported as coming from the first of the user's sites that it passes.
    pub(super) fn mark_origin(&mut self, site: SiteId) {
        if self.here().is_visible {
            let args =
                vec![Expr::Local(self.exception), Expr::Const(Number::U64, site.as_u32().into())];
            self.service(None, "mark_origin", args);
        }
    }

    pub(super) fn attempt(
        &mut self,
        ty: TypeId,
        code: &'a mono::Expr,
        catches: &'a [mono::Catch],
    ) -> Flow<Value> {
        self.with_destination(ty, |body, join| {
            let mut handler = body.cold_block();
            body.lead_to(join, |body| {
                body.push_handler(handler);
                body.value_as(ty, code)
            });
            for catch in catches {
                let (caught, passed) = (body.cold_block(), body.cold_block());
                let exception = Expr::Local(body.exception);
                body.in_block(handler, |body| {
                    body.test_class(exception.clone(), catch.class, caught, passed)
                });
                body.in_block(caught, |body| {
                    body.lead_to(join, |body| {
                        let exception = body.spill(exception);
                        let exception =
                            body.owned(body.source().locals[catch.binding].ty, [exception]);
                        body.bind(catch.binding, exception);
                        body.value_as(ty, &catch.body)
                    });
                });
                handler = passed;
            }
            body.in_block(handler, Self::unwind)
        })
    }

    fn test_class(&mut self, object: Expr, class: ClassId, then: BlockId, otherwise: BlockId) {
        let members = self.analysis.subject.hierarchy.members(class).iter();
        let cases = members
            .map(|&member| (self.tables.class_shape(member).as_u32().into(), then))
            .collect();
        self.end_block(Exit::Switch {
            value: Expr::ClassOf(object.into()),
            cases,
            default: otherwise,
        });
    }

    pub(super) fn is_instance(&mut self, ty: TypeId, object: Expr, class: ClassId) -> Flow<Value> {
        self.with_destination(ty, |body, join| {
            let [no, yes] = [body.new_block(), body.new_block()];
            body.test_class(object, class, yes, no);
            body.in_block(no, |body| {
                body.lead_to(join, |body| Ok(Value::plain(ty, zeroes(body.leaves(ty)))))
            });
            body.block = yes;
            Ok(Value::plain(ty, [fold::boolean(true)]))
        })
    }
}
