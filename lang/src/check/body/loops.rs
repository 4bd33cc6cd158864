//! Loops, and the jumps out of them.

use std::cmp::Ordering;

use super::Typer;
use super::coerce::is_flexible;
use super::flow::Flow;
use crate::check::codes;
use crate::check::hierarchy::Method;
use crate::check::typed::{Expr, Local, Op, count_up, go_on_while, increment, repeat};
use crate::check::types::{Head, Ty};
use crate::mono::Label;
use crate::number::{BinaryOp, Comparison};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, PatternKind};

pub struct Loop {
    exit: Label,
    /// Around the body, once something continues.
    next: Option<Label>,
    /// The flows of its `break`s, joined.
    pub breaks: Flow,
    pub continues: Flow,
    /// How many clean-ups are around it.
    clean_ups: usize,
}

impl<'a> Typer<'_, 'a> {
    /// Types the loop at `span`. `work` is given the label that leaves it, and ends in the flow
    /// of the loop's own way out.
    fn looping<T>(&mut self, span: Span, work: impl FnOnce(&mut Self, Label) -> T) -> T {
        self.forget_assigned(span);
        self.regions.push(span.start);
        let exit = self.builder.label();
        let (breaks, continues, clean_ups) =
            (Flow::UNREACHABLE, Flow::UNREACHABLE, self.frame.clean_ups);
        self.frame.loops.push(Loop { exit, next: None, breaks, continues, clean_ups });
        let result = self.scoped(|this| {
            let result = work(this, exit);
            let finished = this.frame.loops.pop().expect("it was pushed above");
            this.flow.join(finished.breaks);
            result
        });
        self.regions.pop();
        result
    }

    /// The body of the innermost loop.
    fn turn(&mut self, body: &'a ast::Block) -> Expr {
        let body = self.block(body);
        let current = self.frame.loops.last_mut().expect("a turn is in a loop");
        self.flow.join(std::mem::replace(&mut current.continues, Flow::UNREACHABLE));
        match current.next {
            Some(next) => body.then(Op::Labelled(next), Ty::VOID),
            None => body,
        }
    }

    /// The condition of a loop. A jump in it would have no sensible place to go.
    fn loop_test(&mut self, condition: &'a ast::Expr, exit: Label) -> (Expr, Flow) {
        let loops = std::mem::take(&mut self.frame.loops);
        let (condition, ended) = self.condition(condition);
        self.frame.loops = loops;
        (go_on_while(condition, exit), ended)
    }

    pub(super) fn jump(&mut self, continues: bool, at: Span) -> Expr {
        let word = if continues { "continue" } else { "break" };
        let Some(current) = self.frame.loops.last_mut() else {
            return self.fail(
                codes::BAD_JUMP,
                at,
                format!("`{word}` is not in the body of a loop"),
            );
        };
        if current.clean_ups != self.frame.clean_ups {
            return self.fail(
                codes::BAD_JUMP,
                at,
                format!("`{word}` cannot leave a `defer` or `finally`"),
            );
        }
        let (label, joined) = match continues {
            true => {
                (*current.next.get_or_insert_with(|| self.builder.label()), &mut current.continues)
            }
            false => (current.exit, &mut current.breaks),
        };
        joined.join(self.flow.clone());
        self.flow.is_reachable = false;
        Expr::leave(label, at)
    }

    pub(super) fn while_loop(
        &mut self,
        condition: Option<&'a ast::Expr>,
        body: &'a ast::Block,
        at: Span,
    ) -> Expr {
        self.looping(at, |this, exit| {
            let condition = condition.filter(|it| !matches!(it.kind, ExprKind::Bool(true)));
            let (test, ended) = condition.map(|condition| this.loop_test(condition, exit)).unzip();
            let steps = test.into_iter().chain([this.turn(body)]).collect();
            this.flow = ended.unwrap_or(Flow::UNREACHABLE);
            repeat(steps, exit, at)
        })
    }

    pub(super) fn do_while(
        &mut self,
        body: &'a ast::Block,
        condition: &'a ast::Expr,
        at: Span,
    ) -> Expr {
        self.looping(at, |this, exit| {
            let turn = this.turn(body);
            let test;
            (test, this.flow) = this.loop_test(condition, exit);
            repeat(vec![turn, test], exit, at)
        })
    }

    pub(super) fn for_loop(
        &mut self,
        patterns: &'a [ast::Pattern],
        source: &'a ast::Expr,
        body: &'a ast::Block,
        at: Span,
    ) -> Expr {
        let (mut statements, pattern) = (Vec::new(), &patterns[0]);
        let stated = match &pattern.kind {
            PatternKind::Binding(_, Some(ty)) => self.resolve_type(ty),
            _ => Ty::UNKNOWN,
        };
        let whole = if let (ExprKind::Range { start, end, inclusive }, [_]) =
            (&source.kind, patterns)
        {
            let [start, end] = self.range_bounds(start, end, stated, source.at);
            let counter = self.builder.keep(start, &mut statements);
            let end = self.hold(end, at, &mut statements);
            self.looping(at, |this, exit| {
                let turn = this.counted_turn(pattern, &counter, body);
                if *inclusive {
                    count_through(counter, end, exit, turn)
                } else {
                    count_up(counter, end, exit, turn)
                }
            })
        } else {
            let is_list = matches!(source.kind, ExprKind::Array(_)) && self.rules.has_collections;
            let hint = if is_list { self.cx.builtin("List", &[stated]) } else { Ty::UNKNOWN };
            let source = self.expr(source, hint);
            let source = self.hold(source, at, &mut statements);
            self.looping(at, |this, exit| match this.cx.types.element(source.ty) {
                _ if let Ok(pair) = patterns.try_into() => {
                    this.walk_map(pair, source, body, (exit, at))
                }
                None if this.cx.held_by("List", source.ty).is_some() => {
                    this.walk_list(pattern, source, body, (exit, at))
                }
                Some(element) => {
                    let mut statements = Vec::new();
                    let (index, length) = this.builder.indices(&source, &mut statements);
                    let item = source.with(Op::Element, index.clone(), element);
                    let turn = this.turn_with(pattern, item, body);
                    Expr::block(statements, count_up(index, length, exit, turn))
                }
                None => this.walk_cursors(pattern, source, body, exit),
            })
        };
        Expr::block(statements, whole)
    }

    fn range_bounds(
        &mut self,
        start: &'a ast::Expr,
        end: &'a ast::Expr,
        hint: Ty,
        at: Span,
    ) -> [Expr; 2] {
        let [start, end] = [start, end].map(|bound| {
            let bound = self.expr(bound, hint);
            match bound.ty.integer() {
                Some(_)
                    if hint.integer().is_some()
                        && is_flexible(&bound)
                        && self.fits(&bound, hint) =>
                {
                    self.convert(bound, hint)
                }
                Some(_) => bound,
                None => self.reject(codes::BAD_OPERAND, &bound, |ty| {
                    format!("a range is of integers, not of `{ty}`")
                }),
            }
        });
        // Bounds of two signednesses meet in the wider type, or in `i64` if neither is.
        if let (Some(first), Some(last)) = (start.ty.integer(), end.ty.integer())
            && !self.rules.left_operand_leads
            && !self.fits(&start, end.ty)
            && !self.fits(&end, start.ty)
        {
            let ty = match first.bits().cmp(&last.bits()) {
                Ordering::Greater => start.ty,
                Ordering::Less => end.ty,
                Ordering::Equal => Ty::I64,
            };
            return [start.convert(ty), end.convert(ty)];
        }
        self.alike(start, end, at).unwrap_or([Expr::error(at), Expr::error(at)])
    }

    /// A turn over a range. Unless the body assigns to its variable, that is the counter itself.
    fn counted_turn(
        &mut self,
        pattern: &'a ast::Pattern,
        counter: &Expr,
        body: &'a ast::Block,
    ) -> Expr {
        let mut turn = self.turn_with(pattern, counter.clone(), body);
        if let (PatternKind::Binding(..), &Op::Local(counter)) = (&pattern.kind, &counter.op)
            && let Op::Let(variable) = turn.args[0].op
            && self.builder.locals[variable].ty == self.builder.locals[counter].ty
            && let Local { is_reassigned: false, is_captured: false, name, .. } =
                &self.builder.locals[variable]
        {
            self.builder.locals[counter].name = name.clone();
            turn = turn.args.swap_remove(1);
            turn.rename(variable, counter);
        }
        turn
    }

    /// A turn of a `for`, which may not run at all.
    pub(super) fn turn_with(
        &mut self,
        pattern: &'a ast::Pattern,
        item: Expr,
        body: &'a ast::Block,
    ) -> Expr {
        let (mut statements, skipped) = (Vec::new(), self.flow.clone());
        let bound = self.bind(pattern, item, &mut statements);
        let turn = self.borrowing(&bound, |this| this.turn(body));
        self.flow = skipped;
        Expr::block(statements, turn)
    }

    /// Loops over a collection, by way of its `nextCursor` and `atCursor`.
    fn walk_cursors(
        &mut self,
        pattern: &'a ast::Pattern,
        source: Expr,
        body: &'a ast::Block,
        exit: Label,
    ) -> Expr {
        let at = source.at;
        let next = self.cursor_method(source.ty, "nextCursor");
        let next = next.filter(|(func, _)| self.cx.signature(*func).result == Ty::I32);
        let Some((next, item)) = next.zip(self.item_method(pattern, source.ty)) else {
            let item = self
                .reject(codes::BAD_OPERAND, &source, |ty| format!("`for` cannot loop over `{ty}`"));
            if self.key_type(source.ty).is_some() {
                self.cx.help("a loop over a map binds both parts: `for key: K, value: V in map`");
            }
            return self.turn_with(pattern, item, body);
        };
        let mut statements = Vec::new();
        let cursor = self.builder.keep(Expr::word(-1i64 as u64, Ty::I32, at), &mut statements);
        let from = cursor.clone().binary(BinaryOp::Add, Expr::word(1, Ty::I32, at));
        let advance = cursor.clone().assign(self.cx.call_method(next, [source.clone(), from], at));
        let found = cursor.clone().compare(Comparison::GreaterOrEqual, Expr::word(0, Ty::I32, at));
        let item = self.cx.call_method(item, [source, cursor], at);
        let steps = vec![advance, go_on_while(found, exit), self.turn_with(pattern, item, body)];
        Expr::block(statements, repeat(steps, exit, at))
    }

    /// What gives each item. A pair of names takes a map's key and value, unless keys are tuples.
    fn item_method(&mut self, pattern: &ast::Pattern, source: Ty) -> Option<Method> {
        let item = self.cursor_method(source, "atCursor")?;
        let result = self.cx.signature(item.0).result;
        let result = self.cx.types.substitute(result, &item.1);
        let wants_pair = matches!(pattern.kind, PatternKind::Tuple(_))
            && !matches!(self.cx.types.head(result), Head::Tuple(_));
        wants_pair.then(|| self.cursor_method(source, "pairAtCursor")).flatten().or(Some(item))
    }

    fn cursor_method(&mut self, ty: Ty, name: &str) -> Option<Method> {
        self.cx
            .plain_method(ty, name)
            .filter(|(func, _)| self.cx.signature(*func).params == [Ty::I32])
    }
}

/// Like `count_up`, with a last turn at `end`, which may be the greatest of its type.
fn count_through(counter: Expr, end: Expr, exit: Label, turn: Expr) -> Expr {
    let at = counter.at;
    let has_turns = counter.clone().compare(Comparison::LessOrEqual, end.clone());
    let has_more = counter.clone().compare(Comparison::Less, end);
    let turns = repeat(vec![turn, go_on_while(has_more, exit), increment(counter)], exit, at);
    has_turns.choose(turns, Expr::void(at))
}
