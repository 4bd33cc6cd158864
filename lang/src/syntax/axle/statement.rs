//! Axle's statements.

use chumsky::prelude::*;

use super::expression::{match_expression, tuple_pattern};
use super::mode;
use crate::number::BinaryOp;
use crate::syntax::ast::*;
use crate::syntax::failure::Reason;
use crate::syntax::grammar::depth::nested;
use crate::syntax::grammar::expression::grouped;
use crate::syntax::grammar::pattern::{binding, pattern_node};
use crate::syntax::grammar::statement::*;
use crate::syntax::grammar::*;
use crate::syntax::token::Kind;

pub fn statement<'t>(expression: &Rule<'t, Expr>, ty: &Rule<'t, Type>) -> Rule<'t, Stmt> {
    recursive(|statement| {
        let statement = statement.boxed();
        let block = block(&statement, Place::Ordinary);
        let body = within(Place::Ordinary, statement.clone()).map(into_block).boxed();
        let condition = grouped(expression);
        let boxed_condition = condition.clone().map(Box::new);

        let kind = select! { Kind::Let => LetKind::Mutable, Kind::Const => LetKind::Immutable };
        let by_mode = ahead(|it| matches!(it.word(0), "mut" | "own") && it.kind(1) == Kind::Name);
        let kind = kind.or(by_mode.to(LetKind::Mutable));
        let names = binding_of(empty().to(None), bindings(ty));
        let declaration = declaration(kind, names, after(Kind::Colon, ty.clone()), expression);
        let ends_value =
            ahead(|ahead| ahead.place == Place::ValueBlock && ahead.kind(0) == Kind::CloseBrace);
        let end = just(Kind::Semicolon).ignored().or(ends_value);

        whole_statement(choice((
            declaration.then_ignore(just(Kind::Semicolon)).boxed(),
            if_chain(condition, &body),
            for_loop(expression, ty, &body),
            just(Kind::While)
                .ignore_then(boxed_condition.clone().map(Some).then(body.clone()))
                .map(|(condition, body)| StmtKind::While { condition, body })
                .boxed(),
            match_expression(expression, &statement).map(Box::new).map(StmtKind::Expr).boxed(),
            block.clone().map(StmtKind::Block).boxed(),
            try_statement(ty, &block),
            just(Kind::Defer).ignore_then(body).map(StmtKind::Defer).boxed(),
            just(Kind::Do)
                .ignore_then(block.clone())
                .then(
                    boxed_condition.clone().delimited_by(just(Kind::While), just(Kind::Semicolon)),
                )
                .map(|(body, condition)| StmtKind::DoWhile { body, condition })
                .boxed(),
            just(Kind::Synchronized)
                .ignore_then(boxed_condition.then(block))
                .map(|(object, body)| StmtKind::Synchronized { object, body })
                .boxed(),
            simple(expression).then_ignore(end).boxed(),
        )))
    })
    .boxed()
}

/// A statement that can also be the body of an arm, without its `;`.
pub fn simple<'t>(expression: &Rule<'t, Expr>) -> Rule<'t, StmtKind> {
    let step = select! { Kind::PlusPlus => BinaryOp::Add, Kind::MinusMinus => BinaryOp::Subtract };
    let step = step.map_with(|op, matched| {
        let at = span(matched);
        ((Some(op), at), Expr { kind: ExprKind::Int(1), span: at, at })
    });
    choice((
        jump(expression),
        just(Kind::Throw).ignore_then(expression.clone()).map(Box::new).map(StmtKind::Throw),
        expression_or_assignment(expression, assigned(expression).or(step)),
    ))
    .boxed()
}

/// A name or a tuple of names, each of which may have a type.
fn bindings<'t>(ty: &Rule<'t, Type>) -> Rule<'t, Pattern> {
    let annotation = quiet(Kind::Colon).ignore_then(ty.clone()).or_not();
    recursive(|bindings| binding_of(annotation, bindings.boxed())).boxed()
}

/// A name and its `annotation`, or a tuple of `part`s.
fn binding_of<'t>(
    annotation: impl Parses<'t, Option<Type>>,
    part: Rule<'t, Pattern>,
) -> Rule<'t, Pattern> {
    let single = name().then(annotation).map(|(name, ty)| binding(name, ty));
    let tuple = parenthesised(part).map(tuple_pattern);
    nested(mode().ignore_then(pattern_node(single.or(tuple).labelled(Kind::Name))).boxed())
}

fn for_loop<'t>(
    expression: &Rule<'t, Expr>,
    ty: &Rule<'t, Type>,
    body: &Rule<'t, Block>,
) -> Rule<'t, StmtKind> {
    let shape = Reason::Mistake(&(
        "expected a name and `of` in this loop",
        "a loop is written `for (i of 0..n) { .. }` or `for (x of xs) { .. }`",
    ));
    let head = quiet(Kind::Let)
        .or(quiet(Kind::Const))
        .or_not()
        .ignore_then(bindings(ty))
        .then_ignore(refuse(shape, |ahead| ahead.word(0) != "of").then(word("of")))
        .then(within(Place::Ordinary, expression.clone()))
        .delimited_by(just(Kind::OpenParen), just(Kind::CloseParen));
    just(Kind::For)
        .ignore_then(head.then(body.clone()))
        .map(|((binding, source), body)| StmtKind::For {
            bindings: vec![binding],
            source: Box::new(source),
            body,
        })
        .boxed()
}

fn try_statement<'t>(ty: &Rule<'t, Type>, block: &Rule<'t, Block>) -> Rule<'t, StmtKind> {
    let caught = name().then_ignore(just(Kind::Colon)).then(ty.clone()).boxed();
    let bracketed = caught.clone().delimited_by(quiet(Kind::OpenParen), just(Kind::CloseParen));
    let catch = quiet(Kind::Catch)
        .ignore_then(caught.or(bracketed))
        .then(block.clone())
        .map(|((name, ty), body)| Catch { name, ty, body });
    let body = block.clone().then_ignore(just(Kind::Catch).or(just(Kind::Finally)).rewind());
    let finally = quiet(Kind::Finally).ignore_then(block.clone()).or_not();
    just(Kind::Try)
        .ignore_then(group((body, catch.repeated().collect(), finally)))
        .map(|(body, catches, finally)| StmtKind::Try { body, catches, finally })
        .boxed()
}
