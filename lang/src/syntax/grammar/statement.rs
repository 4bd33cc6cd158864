//! The statements that both dialects write alike, and recovery from a broken one.

use chumsky::prelude::*;

use super::depth::{link, nested};
use super::*;
use crate::syntax::ast::*;

pub fn statement_node<'t>(rule: impl Parses<'t, StmtKind>) -> Rule<'t, Stmt> {
    rule.map_with(|kind, matched| Stmt { kind, span: span(matched) })
        .labelled(Kind::Statement)
        .boxed()
}

/// A block as it is, or any other statement as a block of one.
pub fn into_block(statement: Stmt) -> Block {
    match statement.kind {
        StmtKind::Block(block) => block,
        _ => Block { span: statement.span, statements: vec![statement] },
    }
}

pub fn block<'t>(statement: &Rule<'t, Stmt>, place: Place) -> Rule<'t, Block> {
    within(place, sequence(statement.clone()))
        .delimited_by(just(Kind::OpenBrace), just(Kind::CloseBrace))
        .map_with(|statements, matched| Block { statements, span: span(matched) })
        .boxed()
}

/// Statements, members or declarations. A broken one is reported and left out.
pub fn sequence<'t, T: 't>(item: Rule<'t, T>) -> Rule<'t, Vec<T>> {
    let separators = || skip(&[Kind::Semicolon, Kind::LineEnd]);
    let item = item.map(Some).recover_with(via_parser(skip_broken().map(|()| None)));
    let items = separators().map(|()| Vec::new());
    items
        .foldl(item.then_ignore(separators()).repeated(), |mut items, item| {
            items.extend(item);
            items
        })
        .map(trimmed)
        .boxed()
}

/// Skips to where the next item seems to start. If the file's braces do not pair up there is no
/// telling, and its first error is its last.
fn skip_broken<'t>() -> impl Parses<'t, ()> {
    use Kind::*;
    custom(|input: &mut Reader<'t, '_>| {
        let Ahead { tokens, at: start, .. } = Ahead::of(input);
        if tokens.unclosed_braces != 0 || matches!(tokens.kind(start), CloseBrace | EndOfFile) {
            return Err(Failure::at(start, None));
        }
        let (mut braces, mut brackets) = (0, 0);
        for at in start..tokens.kinds.len() {
            let (kind, next) = (tokens.kind(at), tokens.kind(at + 1));
            match kind {
                CloseBrace if braces == 0 => break,
                OpenBrace | OpenHole => braces += 1,
                CloseBrace => braces -= 1,
                OpenParen | OpenBracket => brackets += 1,
                CloseParen | CloseBracket => brackets -= 1,
                _ => {}
            }
            input.skip();
            let ends = match kind {
                LineEnd => next != OpenBrace,
                Semicolon => brackets <= 0 || tokens.starts_line(at + 1),
                CloseBrace => next.is_word() && tokens.starts_line(at + 1),
                _ => false,
            };
            let continues = matches!(next, Else | Catch | Finally);
            if ends && !continues && braces == 0 && at + 1 >= input.state().frontier {
                break;
            }
        }
        Ok(())
    })
}

/// A whole statement: what a dialect's recursion goes through.
pub fn whole_statement<'t>(rule: impl Parses<'t, StmtKind>) -> Rule<'t, Stmt> {
    nested(statement_node(rule))
}

/// The `if` and each `else if` of a chain: where it starts, its condition, and its body.
pub fn branches<'t, T: 't>(
    condition: Rule<'t, Expr>,
    body: Rule<'t, T>,
) -> Rule<'t, Vec<(Span, Expr, T)>> {
    joined(group((token(Kind::If), condition, body)), Kind::Else)
}

pub fn if_chain<'t>(condition: Rule<'t, Expr>, body: &Rule<'t, Block>) -> Rule<'t, StmtKind> {
    branches(condition, body.clone())
        .then(quiet(Kind::Else).ignore_then(body.clone()).or_not())
        .map_with(|(mut branches, last), matched| {
            let end = span(matched);
            let branch = |(start, condition, then): (Span, Expr, Block), otherwise| Stmt {
                kind: StmtKind::If { condition: Box::new(condition), then, otherwise },
                span: start.to(end),
            };
            let first = branches.remove(0);
            let otherwise = branches.into_iter().rfold(last, |otherwise, next| {
                link(matched, otherwise, |otherwise| Some(into_block(branch(next, otherwise))))
            });
            branch(first, otherwise).kind
        })
        .boxed()
}

/// `return`, `break` or `continue`.
pub fn jump<'t>(expression: &Rule<'t, Expr>) -> Rule<'t, StmtKind> {
    let value = expression.clone().map(Box::new).or_not();
    choice((
        just(Kind::Return).ignore_then(value).map(StmtKind::Return),
        just(Kind::Break).to(StmtKind::Break),
        just(Kind::Continue).to(StmtKind::Continue),
    ))
    .boxed()
}

/// The rest of an assignment: its operator, where that is, and the value.
pub type Assigned = ((Option<crate::number::BinaryOp>, Span), Expr);

pub fn assigned<'t>(expression: &Rule<'t, Expr>) -> Rule<'t, Assigned> {
    operator::assignment().then(expression.clone()).boxed()
}

pub fn expression_or_assignment<'t>(
    expression: &Rule<'t, Expr>,
    assigned: impl Parses<'t, Assigned>,
) -> Rule<'t, StmtKind> {
    expression
        .clone()
        .map(Box::new)
        .then(assigned.or_not())
        .map(|(target, assigned)| match assigned {
            Some(((op, at), value)) => StmtKind::Assign { target, op, value: Box::new(value), at },
            None => StmtKind::Expr(target),
        })
        .boxed()
}

/// A declaration of locals, given the rules for its three parts before the `=`.
pub fn declaration<'t>(
    kind: impl Parses<'t, LetKind>,
    pattern: Rule<'t, Pattern>,
    ty: impl Parses<'t, Option<Type>>,
    expression: &Rule<'t, Expr>,
) -> Rule<'t, StmtKind> {
    group((kind, pattern, ty, after(Kind::Equals, expression.clone())))
        .map(|(kind, pattern, ty, value)| StmtKind::Let {
            kind,
            pattern,
            ty: ty.map(Box::new),
            value: value.map(Box::new),
        })
        .boxed()
}
