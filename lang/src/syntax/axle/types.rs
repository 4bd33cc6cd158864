//! Axle's types.

use chumsky::prelude::*;

use crate::syntax::ast::*;
use crate::syntax::failure::Reason;
use crate::syntax::grammar::depth::{link, nested};
use crate::syntax::grammar::expression::{bracketed, type_node, type_path};
use crate::syntax::grammar::*;
use crate::syntax::token::Kind;

pub fn ty<'t>(expression: &Rule<'t, Expr>) -> Rule<'t, Type> {
    recursive(|ty| {
        let sized = bracketed(expression).map(|length| Suffix::Array(Some(Box::new(length))));
        let sized = ahead(|ahead| ahead.kind(0) == Kind::OpenBracket).ignore_then(sized);
        nested(suffixed(&ty.boxed(), unsized_suffix().or(sized)))
    })
    .boxed()
}

/// The type after `new`, where a length belongs to the array being made.
pub fn made<'t>(ty: &Rule<'t, Type>) -> Rule<'t, Type> {
    suffixed(ty, unsized_suffix())
}

enum Suffix {
    Array(Option<Box<Expr>>),
    Nullable,
}

fn unsized_suffix<'t>() -> impl Parses<'t, Suffix> {
    scan(|ahead| match ahead.kinds {
        [Kind::OpenBracket, Kind::CloseBracket, ..] => Some((Suffix::Array(None), 2)),
        [Kind::Pipe, Kind::Null, ..] => Some((Suffix::Nullable, 2)),
        _ => None,
    })
}

fn suffixed<'t>(ty: &Rule<'t, Type>, suffix: impl Parses<'t, Suffix>) -> Rule<'t, Type> {
    let path = type_path(ty, Kind::ColonColon);
    let named = scan(|ahead| match (ahead.word(0), ahead.kind(1)) {
        ("dyn", Kind::Name) => Some((TypeKind::Dyn as fn(Path) -> TypeKind, 1)),
        ("shared" | "own" | "mut", Kind::Name) => Some((TypeKind::Named, 1)),
        _ => Some((TypeKind::Named, 0)),
    });
    let named = named.then(path).map(|(make, path)| make(path));
    let bracketed = parenthesised(labelled(ty.clone()))
        .then(quiet(Kind::FatArrow).ignore_then(ty.clone()).or_not())
        .filter(|(parts, result)| !parts.is_empty() || result.is_some())
        .map(|(mut parts, result)| match (&parts[..], result) {
            (_, Some(result)) => TypeKind::Function {
                params: parts.into_iter().map(|part| part.value).collect(),
                result: Some(Box::new(result)),
                is_send: false,
            },
            ([Labelled { label: None, .. }], None) => parts.remove(0).value.kind,
            (_, None) => TypeKind::Tuple(parts),
        });
    let pointer = refuse(Reason::Unsupported(&"`ptr` is"), |ahead| ahead.word(0) == "ptr");

    type_node(pointer.ignore_then(named.or(bracketed)))
        .foldl_with(suffix.repeated(), |inner, suffix, matched| {
            let span = span(matched);
            link(matched, inner, |inner| {
                let kind = match suffix {
                    Suffix::Array(length) => TypeKind::Array { element: Box::new(inner), length },
                    Suffix::Nullable => TypeKind::Nullable(Box::new(inner)),
                };
                Type { kind, span }
            })
        })
        .boxed()
}
