//! Axle's expressions and patterns.

use chumsky::prelude::*;

use super::{mode, statement, types};
use crate::syntax::ast::*;
use crate::syntax::grammar::depth::nested;
use crate::syntax::grammar::expression::*;
use crate::syntax::grammar::lookahead::{
    after_brackets, after_type, after_type_arguments, starts_operand,
};
use crate::syntax::grammar::operator::binary;
use crate::syntax::grammar::pattern::{alternatives, binding, literals};
use crate::syntax::grammar::statement::{block, statement_node};
use crate::syntax::grammar::*;
use crate::syntax::token::Kind;

pub fn expression<'t>() -> Rule<'t, Expr> {
    recursive(|expression| {
        let expression = expression.boxed();
        let ty = types::ty(&expression);
        let statement = statement::statement(&expression, &ty);
        let atom = choice((
            name_if(is_plain_name).map(variable),
            literal(&expression),
            lambda(&expression, &ty, &statement),
            path(&expression, &ty),
            tuple(&expression),
            array(&expression),
            new(&expression, &ty),
            match_expression(&expression, &statement),
        ));
        let operand = prefixed(suffixed(atom.boxed(), suffix(&expression, &ty)), prefix);
        whole(conditional(binary(suffixed(operand, cast(&ty))), &expression))
    })
    .boxed()
}

/// Most names, which this spares the longer rules.
fn is_plain_name(ahead: Ahead) -> bool {
    use Kind::*;
    match ahead.kinds {
        [Name, ColonColon | Less | OpenBrace | FatArrow, ..] => false,
        kinds => matches!(kinds, [Name | SelfValue, ..]),
    }
}

fn prefix(ahead: Ahead) -> Option<(Prefix, usize)> {
    match ahead.kind(0) {
        Kind::Spawn => Some((Prefix::Spawn, 1)),
        Kind::Await if ahead.word(1) == "all" && is_all_operand(ahead) => {
            Some((Prefix::AwaitAll, 2))
        }
        Kind::Await => Some((Prefix::Await, 1)),
        _ => None,
    }
}

/// Whether an operand follows `await all`. In `await all[0]` and `await all - 1`, `all` is a name.
fn is_all_operand(ahead: Ahead) -> bool {
    let is_spaced = ahead.tokens.span(ahead.at + 1).end < ahead.tokens.span(ahead.at + 2).start;
    match ahead.kind(2) {
        Kind::Minus => false,
        Kind::OpenBracket => is_spaced,
        kind => starts_operand(kind),
    }
}

fn suffix<'t>(expression: &Rule<'t, Expr>, ty: &Rule<'t, Type>) -> Rule<'t, Suffix> {
    let generic_call =
        ahead(|ahead| matches!(after_type_arguments(ahead.kinds), Some([Kind::OpenParen, ..])))
            .ignore_then(angled(ty.clone()).then(parenthesised(expression.clone())))
            .map(|(types, args)| Suffix::Call(types, args));
    let question = scan(|ahead| {
        (ahead.kind(0) == Kind::Question && !starts_operand(ahead.kind(1)))
            .then_some((Suffix::Question, 1))
    });
    choice((access(expression), generic_call, question)).boxed()
}

/// `is` sits here rather than among the comparisons: no operator between the two yields an object.
fn cast<'t>(ty: &Rule<'t, Type>) -> Rule<'t, Suffix> {
    let cast = quiet(Kind::As).to(Cast::As).or(word("is").to(Cast::Is));
    let cast = cast.then(within(Place::Cast, ty.clone())).map(|(cast, ty)| Suffix::Cast(cast, ty));
    cast.or(word("is").ignore_then(quiet(Kind::Null)).map(Suffix::IsNull)).boxed()
}

fn conditional<'t>(condition: Rule<'t, Expr>, expression: &Rule<'t, Expr>) -> Rule<'t, Expr> {
    let otherwise = just(Kind::Colon).ignore_then(expression.clone());
    let branches = group((quiet(Kind::Question), expression.clone(), otherwise));
    condition
        .then(branches.map(Box::new).or_not())
        .map(|(condition, branches)| {
            let Some((at, then, otherwise)) = branches.map(|boxed| *boxed) else {
                return condition;
            };
            let span = condition.span.to(otherwise.span);
            let kind = ExprKind::Conditional(condition.into(), then.into(), otherwise.into());
            Expr { kind, span, at }
        })
        .boxed()
}

/// A name, a path such as `Stack<i32>::empty`, or a struct literal.
fn path<'t>(expression: &Rule<'t, Expr>, ty: &Rule<'t, Type>) -> Rule<'t, Expr> {
    let opens_fields = |place, kinds: &[Kind]| {
        use Kind::*;
        place != Place::Head
            && matches!(
                kinds,
                [OpenBrace, CloseBrace, ..] | [OpenBrace, Name, Colon | Comma | CloseBrace, ..]
            )
    };
    let has_args = move |ahead: Ahead| {
        after_type_arguments(ahead.kinds).is_some_and(|rest| {
            rest.first() == Some(&Kind::ColonColon) || opens_fields(ahead.place, rest)
        })
    };
    let args = ahead(has_args)
        .ignore_then(angled(ty.clone()))
        .then(just(Kind::ColonColon).ignore_then(any_name()).repeated().collect::<Vec<_>>());
    let path = ahead(|ahead| ahead.kind(0) == Kind::Name)
        .ignore_then(joined(any_name(), Kind::ColonColon))
        .then(args.or_not())
        .map_with(|(mut names, args), matched| {
            let (args, rest) = args.unwrap_or_default();
            names.extend(rest);
            Path { names, args, span: span(matched) }
        });
    let field = name().then(after(Kind::Colon, expression.clone())).map(|(name, value)| {
        let value = value.unwrap_or_else(|| variable(name.clone()));
        (name, value)
    });
    let fields = ahead(move |ahead| opens_fields(ahead.place, ahead.kinds)).ignore_then(list(
        Kind::OpenBrace,
        field.boxed(),
        Kind::CloseBrace,
    ));
    node(path.then(fields.or_not()).map(|(mut path, fields)| match fields {
        Some(fields) => ExprKind::Struct { path: Box::new(path), fields },
        None if path.names.len() == 1 => ExprKind::Name(path.names.remove(0)),
        None => ExprKind::Path(Box::new(path)),
    }))
}

/// A tuple, or one expression in brackets.
fn tuple<'t>(expression: &Rule<'t, Expr>) -> Rule<'t, Expr> {
    let is_empty = ahead(|ahead| matches!(ahead.kinds, [Kind::OpenParen, Kind::CloseParen, ..]));
    let parts = parenthesised(labelled(expression.clone()));
    node(is_empty.not().ignore_then(parts).map(ExprKind::Tuple))
        .map(|mut tuple| match &mut tuple.kind {
            ExprKind::Tuple(parts) if matches!(parts[..], [Labelled { label: None, .. }]) => {
                Expr { span: tuple.span, ..parts.remove(0).value }
            }
            _ => tuple,
        })
        .boxed()
}

fn new<'t>(expression: &Rule<'t, Expr>, ty: &Rule<'t, Type>) -> Rule<'t, Expr> {
    let rest = parenthesised(expression.clone()).map(Ok).or(bracketed(expression).map(Err));
    node(just(Kind::New).ignore_then(types::made(ty).map(Box::new)).then(rest).map(
        |made| match made {
            (ty, Ok(args)) => ExprKind::New { ty: Some(ty), args },
            (element, Err(length)) => ExprKind::NewArray { element, length: Box::new(length) },
        },
    ))
}

fn starts_lambda(ahead: Ahead) -> bool {
    use Kind::*;
    let rest = match ahead.kinds {
        _ if ahead.place == Place::Head => return false,
        [Name, FatArrow, ..] => return true,
        [OpenParen, CloseParen, ..] | [OpenParen, Name, Name | Colon | Comma | CloseParen, ..] => {
            after_brackets(ahead.kinds)
        }
        _ => return false,
    };
    match (ahead.kinds, rest) {
        // In `c ? (f) : (x) => x`, the lambda starts at the second bracket.
        ([_, Name, CloseParen, ..], [Colon, OpenParen, ..]) => return false,
        (_, [Colon, rest @ ..]) => after_type(rest),
        _ => rest,
    }
    .starts_with(&[FatArrow])
}

fn lambda<'t>(
    expression: &Rule<'t, Expr>,
    ty: &Rule<'t, Type>,
    statement: &Rule<'t, Stmt>,
) -> Rule<'t, Expr> {
    let annotation = after(Kind::Colon, ty.clone()).boxed();
    let param = group((mode(), name(), annotation.clone()))
        .map(|(mode, name, ty)| Param { mode, name, ty, default: None })
        .boxed();
    let params = parenthesised(param.clone()).or(param.map(|only| vec![only]));
    let block = block(statement, Place::Ordinary).map(|block| block_expression(block, None));
    let body = just(Kind::FatArrow).ignore_then(block.or(expression.clone()));
    node(ahead(starts_lambda).ignore_then(group((params, annotation, body))).map(
        |(params, result, body)| {
            ExprKind::Lambda(Box::new(Lambda { params, moves: Vec::new(), result, body }))
        },
    ))
}

pub fn match_expression<'t>(
    expression: &Rule<'t, Expr>,
    statement: &Rule<'t, Stmt>,
) -> Rule<'t, Expr> {
    let block = block(statement, Place::ValueBlock).map_with(|mut block, matched| {
        let last = matched.span().end - 2;
        let is_open = matched.state().tokens.kind(last) != Kind::Semicolon;
        let value =
            block.statements.pop_if(|last| is_open && matches!(last.kind, StmtKind::Expr(_)));
        block_expression(block, value.map(arm_body).map(Box::new))
    });
    let last = ahead(|ahead| {
        ahead.kind(0) == Kind::CloseBrace || ahead.tokens.kind(ahead.at - 1) == Kind::CloseBrace
    });
    let separator = just(Kind::Comma).ignored().or(quiet(Kind::Semicolon).ignored()).or(last);
    let simple = statement_node(statement::simple(expression)).map(arm_body);
    let body = just(Kind::FatArrow).ignore_then(block.or(simple).labelled(Kind::Expression));
    let guard = quiet(Kind::If).ignore_then(within(Place::Head, expression.clone())).or_not();
    let arm = group((pattern(expression), guard, body))
        .then_ignore(separator)
        .map(|(pattern, guard, body)| Arm { pattern, guard, body });
    matching(expression, arm.boxed())
}

fn pattern<'t>(expression: &Rule<'t, Expr>) -> Rule<'t, Pattern> {
    recursive(|pattern| {
        let parts = parenthesised(pattern.boxed());
        let payloads = ahead(|ahead| ahead.kind(0) == Kind::OpenParen).ignore_then(parts.clone());
        let named =
            joined(name(), Kind::ColonColon).then(payloads.or_not()).map(|named| match named {
                (mut names, None) if names.len() == 1 => binding(names.remove(0), None),
                (names, payloads) => PatternKind::Variant(names, payloads),
            });
        let is_alone = ahead(|ahead| !matches!(ahead.kind(0), Kind::DotDot | Kind::DotDotEquals));
        let constant = node(joined(name(), Kind::ColonColon).map_with(|names, matched| {
            ExprKind::Path(Box::new(Path { names, args: Vec::new(), span: span(matched) }))
        }));
        let (named, literals) = (named.then_ignore(is_alone), literals(expression, Some(constant)));
        nested(alternatives(choice((named, literals, parts.map(tuple_pattern)))))
    })
    .boxed()
}

pub fn tuple_pattern(mut parts: Vec<Pattern>) -> PatternKind {
    if parts.len() == 1 { parts.remove(0).kind } else { PatternKind::Tuple(parts) }
}
