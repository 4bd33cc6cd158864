//! Beans' expressions and patterns.

use chumsky::prelude::*;

use super::{params, statement, ty};
use crate::syntax::ast::*;
use crate::syntax::failure::Reason;
use crate::syntax::grammar::depth::link;
use crate::syntax::grammar::expression::*;
use crate::syntax::grammar::operator::binary;
use crate::syntax::grammar::pattern::{alternatives, binding, literals, pattern_node};
use crate::syntax::grammar::statement::{block, branches};
use crate::syntax::grammar::*;
use crate::syntax::token::Kind;

pub fn expression<'t>() -> Rule<'t, Expr> {
    recursive(|expression| {
        let expression = expression.boxed();
        let ty = ty(&expression);
        let statement = statement::statement(&expression, &ty);
        let is_variable = |ahead: Ahead| {
            matches!(ahead.kind(0), Kind::Name | Kind::SelfValue) && !starts_struct(ahead)
        };
        let atom = choice((
            name_if(is_variable).map(variable),
            literal(&expression),
            grouped(&expression),
            array(&expression),
            struct_literal(&expression, &ty),
            new(&expression, &ty),
            closure(&expression, &ty, &statement),
            conditional(&expression),
            match_with(&expression, &ty, value_arm(&expression)),
            map(&expression),
        ));
        let suffix = access(&expression).or(quiet(Kind::Question).map(|_| Suffix::Question));
        let operand = prefixed(suffixed(atom.boxed(), suffix), prefix);
        let cast = quiet(Kind::Question).to(Cast::TryAs).or(empty().to(Cast::As));
        let cast = quiet(Kind::As)
            .ignore_then(cast.then(within(Place::Cast, ty)))
            .map(|(cast, ty)| Suffix::Cast(cast, ty));
        whole(binary(suffixed(operand, cast)))
    })
    .boxed()
}

fn prefix(ahead: Ahead) -> Option<(Prefix, usize)> {
    match ahead.kind(0) {
        Kind::Move => Some((Prefix::Move, 1)),
        Kind::InOut => Some((Prefix::InOut, 1)),
        _ => (ahead.in_async && ahead.word(0) == "await").then_some((Prefix::Await, 1)),
    }
}

fn starts_struct(ahead: Ahead) -> bool {
    use Kind::*;
    match ahead.kinds {
        _ if ahead.place == Place::Head => false,
        [Name, OpenBrace, rest @ ..] | [Name, Dot, Name, OpenBrace, rest @ ..] => {
            matches!(rest, [CloseBrace, ..] | [Name, Colon, ..])
        }
        _ => false,
    }
}

/// `{ key: value }` with commas, line ends or both between the entries.
fn entries<'t, K: 't>(key: Rule<'t, K>, expression: &Rule<'t, Expr>) -> Rule<'t, Vec<(K, Expr)>> {
    let separator = scan(|ahead| match ahead.kinds {
        [Kind::LineEnd, Kind::Comma, ..] => Some(((), 2)),
        [Kind::LineEnd | Kind::Comma, ..] => Some(((), 1)),
        _ => None,
    });
    within(Place::Ordinary, key.then_ignore(just(Kind::Colon)).then(expression.clone()))
        .separated_by(separator.labelled(Kind::Comma))
        .allow_trailing()
        .collect()
        .delimited_by(just(Kind::OpenBrace), just(Kind::CloseBrace))
        .boxed()
}

fn struct_literal<'t>(expression: &Rule<'t, Expr>, ty: &Rule<'t, Type>) -> Rule<'t, Expr> {
    let literal = type_path(ty, Kind::Dot).then(entries(name().boxed(), expression));
    node(literal.map(|(path, fields)| ExprKind::Struct { path: Box::new(path), fields }))
}

fn map<'t>(expression: &Rule<'t, Expr>) -> Rule<'t, Expr> {
    let entries = entries(expression.clone(), expression);
    node(ahead(|ahead| ahead.place != Place::Head).ignore_then(entries).map(ExprKind::Map))
}

fn new<'t>(expression: &Rule<'t, Expr>, ty: &Rule<'t, Type>) -> Rule<'t, Expr> {
    let made = ty.clone().map(Box::new).or_not().then(parenthesised(expression.clone()));
    node(just(Kind::New).ignore_then(made).map(|(ty, args)| ExprKind::New { ty, args }))
}

fn closure<'t>(
    expression: &Rule<'t, Expr>,
    ty: &Rule<'t, Type>,
    statement: &Rule<'t, Stmt>,
) -> Rule<'t, Expr> {
    let moves = after(Kind::Move, parenthesised(name().boxed())).map(Option::unwrap_or_default);
    let body = block(statement, Place::Ordinary).map(|block| block_expression(block, None));
    let parts = group((params(ty, expression), moves, after(Kind::Arrow, ty.clone()), body));
    node(just(Kind::Fn).ignore_then(parts).map(|(params, moves, result, body)| {
        ExprKind::Lambda(Box::new(Lambda { params, moves, result, body }))
    }))
}

/// `if c { a } else { b }` as a value.
fn conditional<'t>(expression: &Rule<'t, Expr>) -> Rule<'t, Expr> {
    let value = within(Place::Ordinary, expression.clone())
        .then_ignore(skip(&[Kind::LineEnd, Kind::Semicolon]))
        .delimited_by(just(Kind::OpenBrace), just(Kind::CloseBrace))
        .boxed();
    branches(within(Place::Head, expression.clone()).boxed(), value.clone())
        .then(just(Kind::Else).ignore_then(value))
        .map_with(|(branches, last), matched| {
            let end = span(matched);
            branches.into_iter().rfold(last, |otherwise, (at, condition, then)| {
                link(matched, otherwise, |otherwise| Expr {
                    kind: ExprKind::Conditional(condition.into(), then.into(), otherwise.into()),
                    span: at.to(end),
                    at,
                })
            })
        })
        .boxed()
}

/// The body of an arm whose `match` is used as a value, where a `{` can only start a map.
fn value_arm<'t>(expression: &Rule<'t, Expr>) -> Rule<'t, Expr> {
    let block = Reason::Mistake(&(
        "a block arm is allowed only in a `match` that is a statement",
        "give the arm one expression, or assign to a `var` in each block",
    ));
    let starts_block = |ahead: Ahead| {
        use Kind::*;
        let [OpenBrace, inside @ ..] = ahead.kinds else { return false };
        let stop = inside.iter().find(|kind| {
            matches!(kind, Colon | Let | Var | For | LineEnd | Semicolon | OpenBrace | CloseBrace)
        });
        inside.first() != Some(&CloseBrace) && stop != Some(&Colon)
    };
    refuse(block, starts_block).ignore_then(expression.clone()).boxed()
}

pub fn match_with<'t>(
    expression: &Rule<'t, Expr>,
    ty: &Rule<'t, Type>,
    body: Rule<'t, Expr>,
) -> Rule<'t, Expr> {
    let payload = name().then(after(Kind::Colon, ty.clone())).map(|(name, ty)| binding(name, ty));
    let variant =
        name().then(parenthesised(pattern_node(payload)).or_not()).map(|variant| match variant {
            (name, None) if &*name == "_" => PatternKind::Wildcard,
            (name, payloads) => PatternKind::Variant(vec![name], payloads),
        });
    let arm = alternatives(variant.or(literals(expression, None)))
        .then(just(Kind::FatArrow).ignore_then(body))
        .then_ignore(skip(&[Kind::Comma, Kind::LineEnd, Kind::Semicolon]))
        .map(|(pattern, body)| Arm { pattern, guard: None, body });
    matching(expression, arm.boxed())
}
