//! `match`: a switch where the arms allow it, and otherwise one test after another.

use rustc_hash::FxHashSet;

use super::Typer;
use super::coverage::Shape;
use super::flow::Flow;
use crate::check::codes;
use crate::check::typed::{Expr, Op};
use crate::check::types::{Head, Ty};
use crate::source::Span;
use crate::syntax::ast;

/// An arm, but for its body.
struct Entry {
    test: Option<Expr>,
    bindings: Vec<Expr>,
    guard: Option<Expr>,
    shape: Shape,
}

impl<'a> Typer<'_, 'a> {
    /// There is no hint if the match is a statement.
    pub(super) fn matching(
        &mut self,
        written: &'a ast::Expr,
        arms: &'a [ast::Arm],
        hint: Option<Ty>,
        whole: &ast::Expr,
    ) -> Expr {
        let mut subject = self.expr(written, Ty::UNKNOWN);
        let looks_inside = |arm: &ast::Arm| {
            !matches!(arm.pattern.kind, ast::PatternKind::Binding(..) | ast::PatternKind::Wildcard)
        };
        if self.cx.types.head(subject.ty) == Head::Future && arms.iter().any(looks_inside) {
            let describe = |ty: &str| format!("no pattern can look inside a `{ty}`");
            subject = self.reject(codes::BAD_PATTERN, &subject, describe);
        }
        if arms.iter().any(|arm| takes_null(&arm.pattern)) {
            subject = super::locals::into_declared(subject);
        }
        let has_guards = arms.iter().any(|arm| arm.guard.is_some());
        let mut statements = Vec::new();
        let subject =
            self.hold(subject, if has_guards { whole.span } else { written.span }, &mut statements);
        let (mut entries, mut bodies, mut after) = (Vec::new(), Vec::new(), Flow::UNREACHABLE);
        let mut may_be_null = true;
        for arm in arms {
            let (entry, body) =
                self.scoped(|this| this.arm(arm, &subject, may_be_null, hint, &mut after));
            if arm.guard.is_none() && takes_null(&arm.pattern) {
                may_be_null = false;
                self.narrow_to_present(&subject);
            }
            entries.push(entry);
            bodies.push(body);
        }
        self.flow = after;
        let unguarded = entries.iter().filter(|entry| entry.guard.is_none());
        self.check_coverage(unguarded.map(|entry| &entry.shape).collect(), subject.ty, whole.at);
        let (bodies, ty) = self.meet(bodies, hint.unwrap_or(Ty::VOID));
        let is_tagged =
            subject.ty.integer().is_some() || !self.cx.variants_of(subject.ty).is_empty();
        let value = match switch_words(&entries).filter(|_| is_tagged && !has_guards) {
            Some(words) => switch(subject, words, entries, bodies, ty),
            None => self.test_in_turn(entries, bodies, ty, whole.at),
        };
        Expr::block(statements, value)
    }

    /// Adds the flow at the end of the arm to `after`, and goes on as if it had not been taken.
    fn arm(
        &mut self,
        arm: &'a ast::Arm,
        subject: &Expr,
        may_be_null: bool,
        hint: Option<Ty>,
        after: &mut Flow,
    ) -> (Entry, Expr) {
        let mut matcher = self.matcher(&arm.pattern, subject);
        for (name, value) in &mut matcher.bindings {
            if !self.rules.has_outcomes {
                self.refuse_bare_variant(name, value.ty);
            }
            if !may_be_null && matches!(arm.pattern.kind, ast::PatternKind::Binding(_, None)) {
                *value = self.known_as(value.clone(), self.cx.types.without_null(value.ty));
            }
        }
        let (mut bindings, mut not_taken) = (Vec::new(), self.flow.clone());
        let bound = self.declare_all(matcher.bindings, &mut bindings);
        let guard = arm.guard.as_ref().map(|guard| {
            let (guard, refused) = self.condition(guard);
            not_taken.join(refused);
            guard
        });
        let body = self.borrowing(&bound, |this| match hint {
            Some(hint) => this.expr(&arm.body, hint),
            None => this.effect(&arm.body).discarded(),
        });
        after.join(self.switch_flow(not_taken));
        (Entry { test: matcher.test, bindings, guard, shape: matcher.shape }, body)
    }

    fn test_in_turn(&mut self, entries: Vec<Entry>, bodies: Vec<Expr>, ty: Ty, at: Span) -> Expr {
        let (done, mut tries) = (self.builder.label(), Vec::new());
        let (mut last, count) = (Expr::panic("unreachable", ty, at), entries.len());
        let when = |condition: Option<Expr>, then: Expr| match condition {
            Some(condition) => condition.choose(then, Expr::void(at)),
            None => then,
        };
        for (entry, body) in entries.into_iter().zip(bodies) {
            // The arms cover everything, so what reaches the last one matches it.
            if tries.len() + 1 == count && entry.guard.is_none() {
                last = Expr::block(entry.bindings, body);
            } else {
                let taken = when(entry.guard, body.then(Op::Break(done), Ty::VOID));
                tries.push(when(entry.test, Expr::block(entry.bindings, taken)));
            }
        }
        Expr::block(tries, last).then(Op::Labelled(done), ty)
    }
}

/// Whether it is `null`, or has that as an alternative.
fn takes_null(pattern: &ast::Pattern) -> bool {
    match &pattern.kind {
        ast::PatternKind::Literal(literal) => matches!(literal.kind, ast::ExprKind::Null),
        ast::PatternKind::Alternatives(alternatives) => alternatives.iter().any(takes_null),
        _ => false,
    }
}

/// The words that pick each arm before the default, if a word is all that any of them tests.
fn switch_words(entries: &[Entry]) -> Option<Vec<Vec<u64>>> {
    let default =
        entries.iter().position(|entry| entry.test.is_none()).or(entries.len().checked_sub(1))?;
    let mut taken = FxHashSet::default();
    let words = entries[..default].iter().map(|entry| {
        Some(entry.shape.words()?.into_iter().filter(|&word| taken.insert(word)).collect())
    });
    words.collect()
}

fn switch(
    subject: Expr,
    words: Vec<Vec<u64>>,
    entries: Vec<Entry>,
    bodies: Vec<Expr>,
    ty: Ty,
) -> Expr {
    let at = subject.at;
    let value =
        if subject.ty.integer().is_some() { subject } else { subject.then(Op::CaseOf, Ty::I32) };
    let arms =
        entries.into_iter().zip(bodies).map(|(entry, body)| Expr::block(entry.bindings, body));
    let operands: Vec<_> = [value].into_iter().chain(arms.take(words.len() + 1)).collect();
    Expr::new(Op::Switch(words), operands, ty, at)
}
