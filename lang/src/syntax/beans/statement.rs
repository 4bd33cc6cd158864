//! Beans' statements.

use chumsky::prelude::*;

use super::end_of_statement;
use super::expression::match_with;
use crate::syntax::ast::*;
use crate::syntax::failure::Reason;
use crate::syntax::grammar::expression::arm_body;
use crate::syntax::grammar::pattern::{binding, pattern_node};
use crate::syntax::grammar::statement::*;
use crate::syntax::grammar::*;
use crate::syntax::token::Kind;

pub fn statement<'t>(expression: &Rule<'t, Expr>, ty: &Rule<'t, Type>) -> Rule<'t, Stmt> {
    let bare = recursive(|bare| {
        let bare = bare.boxed();
        let block = block(&ended(&bare), Place::Ordinary);
        let head = within(Place::Head, expression.clone()).boxed();
        let kind = scan(|ahead| match ahead.kinds {
            [Kind::Let, ..] => Some((LetKind::Immutable, 1)),
            [Kind::Var, ..] => Some((LetKind::Mutable, 1)),
            [_, Kind::Let, ..] if ahead.in_async && ahead.word(0) == "async" => {
                Some((LetKind::Async, 2))
            }
            _ => None,
        });
        let name = pattern_node(name().map(|name| binding(name, None)));
        let arm = bare.clone().map(arm_body).boxed();

        whole_statement(choice((
            declaration(kind, name, annotation(ty).map(Some), expression),
            if_chain(head.clone(), &block),
            for_loop(&head, ty, &block),
            jump(expression),
            match_with(expression, ty, arm).map(Box::new).map(StmtKind::Expr).boxed(),
            just(Kind::Defer).ignore_then(bare).map(into_block).map(StmtKind::Defer).boxed(),
            block.map(StmtKind::Block).boxed(),
            expression_or_assignment(expression, assigned(expression)),
        )))
    });
    ended(&bare.boxed())
}

/// A statement and its end. One that ends in a block may share its line with the next.
fn ended<'t>(bare: &Rule<'t, Stmt>) -> Rule<'t, Stmt> {
    let after_block = ahead(|ahead| {
        ahead.tokens.kind(ahead.at - 1) == Kind::CloseBrace && ahead.kind(0).is_word()
    });
    bare.clone().then_ignore(end_of_statement().or(after_block)).boxed()
}

fn annotation<'t>(ty: &Rule<'t, Type>) -> Rule<'t, Type> {
    let missing = Reason::Mistake(&(
        "expected `:` and a type",
        "every variable states its type, as in `count: int`",
    ));
    refuse(missing, |ahead| ahead.kind(0) != Kind::Colon)
        .ignore_then(just(Kind::Colon))
        .ignore_then(ty.clone())
        .boxed()
}

fn for_loop<'t>(
    head: &Rule<'t, Expr>,
    ty: &Rule<'t, Type>,
    block: &Rule<'t, Block>,
) -> Rule<'t, StmtKind> {
    let binding = name().then(annotation(ty)).map(|(name, ty)| binding(name, Some(ty)));
    let bindings = pattern_node(binding).separated_by(just(Kind::Comma)).at_least(1).at_most(2);
    let source = just(Kind::In).ignore_then(head.clone().map(Box::new));
    let each = ahead(|ahead| matches!(ahead.kind(1), Kind::Colon | Kind::Comma | Kind::In))
        .ignore_then(group((bindings.collect(), source, block.clone())))
        .map(|(bindings, source, body)| StmtKind::For { bindings, source, body });
    let repeat = head.clone().map(Box::new).or_not().then(block.clone());
    let repeat = repeat.map(|(condition, body)| StmtKind::While { condition, body });
    just(Kind::For).ignore_then(each.or(repeat)).boxed()
}
