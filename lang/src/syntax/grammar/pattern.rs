//! The patterns that both dialects write alike.

use chumsky::prelude::*;

use super::expression::{apply_prefix, literal};
use super::*;
use crate::syntax::ast::*;

pub fn pattern_node<'t>(rule: impl Parses<'t, PatternKind>) -> Rule<'t, Pattern> {
    rule.map_with(|kind, matched| Pattern { kind, span: span(matched) }).boxed()
}

/// A name that binds a value, or `_`.
pub fn binding(name: Name, ty: Option<Type>) -> PatternKind {
    if &*name == "_" { PatternKind::Wildcard } else { PatternKind::Binding(name, ty.map(Box::new)) }
}

/// A literal, or a range between two. Given a rule for constants, they may stand in for literals.
pub fn literals<'t>(
    expression: &Rule<'t, Expr>,
    constant: Option<Rule<'t, Expr>>,
) -> Rule<'t, PatternKind> {
    const INTERPOLATED: &str = "a string in a pattern cannot interpolate";
    let negative = quiet(Kind::Minus).then_ignore(just(Kind::Number).rewind());
    let value = negative.or_not().then(literal(expression)).map_with(|(minus, value), matched| {
        let state = matched.state();
        if matches!(value.kind, ExprKind::Interpolation(_)) {
            state.errors.push(Diagnostic::new(code::LITERAL, value.span, INTERPOLATED));
        }
        Box::new(match minus {
            Some(at) => apply_prefix(Prefix::Negate, at, value, state.tokens.source.dialect),
            None => value,
        })
    });
    let mut value = value.labelled(Kind::Number).boxed();
    if let Some(constant) = constant {
        value = value.or(constant.map(Box::new)).boxed();
    }
    let range = select! { Kind::DotDot => false, Kind::DotDotEquals => true };
    value
        .clone()
        .then(range.then(value).or_not())
        .map(|(start, range)| match range {
            Some((inclusive, end)) => PatternKind::Range { start, end, inclusive },
            None => PatternKind::Literal(start),
        })
        .boxed()
}

pub fn alternatives<'t>(single: impl Parses<'t, PatternKind>) -> Rule<'t, Pattern> {
    let single = pattern_node(single).labelled(Kind::Pattern);
    pattern_node(joined(single, Kind::Pipe).map(|mut patterns| match patterns.len() {
        1 => patterns.remove(0).kind,
        _ => PatternKind::Alternatives(patterns),
    }))
}
