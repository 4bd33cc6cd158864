//! The expressions that both dialects write alike.

use chumsky::prelude::*;

use super::depth::{first_attempt, link, nested};
use super::*;
use crate::source::Dialect;
use crate::syntax::ast::*;
use crate::syntax::literal;

/// A whole expression: what a dialect's recursion goes through.
pub fn whole<'t>(rule: Rule<'t, Expr>) -> Rule<'t, Expr> {
    first_attempt().ignore_then(nested(rule)).labelled(Kind::Expression).boxed()
}

/// Gives a node its span. Its first token stands for it.
pub fn node<'t>(rule: impl Parses<'t, ExprKind>) -> Rule<'t, Expr> {
    rule.map_with(|kind, matched| {
        let first = matched.span().start;
        Expr { kind, span: span(matched), at: matched.state().tokens.span(first) }
    })
    .boxed()
}

pub fn variable(name: Name) -> Expr {
    Expr { span: name.span, at: name.span, kind: ExprKind::Name(name) }
}

pub fn block_expression(block: Block, value: Option<Box<Expr>>) -> Expr {
    Expr { span: block.span, at: block.span, kind: ExprKind::Block(block, value) }
}

/// `(a)`, which keeps the brackets in its span.
pub fn grouped<'t>(expression: &Rule<'t, Expr>) -> Rule<'t, Expr> {
    within(Place::Ordinary, expression.clone())
        .delimited_by(just(Kind::OpenParen), just(Kind::CloseParen))
        .map_with(|inner, matched| Expr { span: span(matched), ..inner })
        .boxed()
}

pub fn array<'t>(expression: &Rule<'t, Expr>) -> Rule<'t, Expr> {
    node(list(Kind::OpenBracket, expression.clone(), Kind::CloseBracket).map(ExprKind::Array))
}

pub fn bracketed<'t>(expression: &Rule<'t, Expr>) -> impl Parses<'t, Expr> + use<'t> {
    within(Place::Ordinary, expression.clone())
        .delimited_by(just(Kind::OpenBracket), just(Kind::CloseBracket))
}

pub fn literal<'t>(expression: &Rule<'t, Expr>) -> Rule<'t, Expr> {
    let number = just(Kind::Number).map_with(|_, matched: &mut Matched| {
        let at = matched.span().start;
        matched.state().decode(at, literal::number).unwrap_or(ExprKind::Int(0))
    });
    let constant = select! {
        Kind::True => ExprKind::Bool(true),
        Kind::False => ExprKind::Bool(false),
        Kind::Null => ExprKind::Null,
    };
    node(choice((number, string(expression), constant)))
}

fn string<'t>(expression: &Rule<'t, Expr>) -> Rule<'t, ExprKind> {
    let text = one_of([Kind::Text, Kind::Escape]).repeated().at_least(1).map_with(
        |(), matched: &mut Matched| {
            let (indices, state) = (matched.span().into_range(), matched.state());
            let (tokens, mut text) = (state.tokens, String::new());
            for at in indices {
                match tokens.kind(at) {
                    Kind::Text => text.push_str(tokens.text(at)),
                    _ => {
                        text.extend(state.decode(at, |s| literal::escape(s, tokens.source.dialect)))
                    }
                }
            }
            Piece::Text(text)
        },
    );
    let format = quiet(Kind::Format).map_with(|_, matched| {
        let at = matched.span().start;
        matched.state().decode(at, literal::format)
    });
    let value = within(Place::Ordinary, expression.clone())
        .then(format.or_not())
        .delimited_by(just(Kind::OpenHole), just(Kind::CloseBrace))
        .map(|(value, format)| Piece::Value(value, format.flatten()));
    text.or(value)
        .repeated()
        .collect::<Vec<_>>()
        .delimited_by(just(Kind::Quote), just(Kind::Quote))
        .map(|mut pieces| match &mut pieces[..] {
            [] => ExprKind::Str(String::new()),
            [Piece::Text(text)] => ExprKind::Str(std::mem::take(text)),
            _ => ExprKind::Interpolation(trimmed(pieces)),
        })
        .boxed()
}

/// What can follow an operand and take it in.
pub enum Suffix {
    Field(Name),
    Index(Expr),
    Call(Vec<Type>, Vec<Expr>),
    Question,
    Cast(Cast, Type),
    /// `is null`.
    IsNull(Span),
}

/// A call, field or index.
pub fn access<'t>(expression: &Rule<'t, Expr>) -> Rule<'t, Suffix> {
    let starts =
        |ahead: Ahead| matches!(ahead.kind(0), Kind::OpenParen | Kind::Dot | Kind::OpenBracket);
    let position = name_if(|ahead| ahead.kind(0) == Kind::Number);
    ahead(starts)
        .ignore_then(choice((
            just(Kind::Dot).ignore_then(any_name().or(position)).map(Suffix::Field),
            parenthesised(expression.clone()).map(|args| Suffix::Call(Vec::new(), args)),
            bracketed(expression).map(Suffix::Index),
        )))
        .boxed()
}

pub fn suffixed<'t>(operand: Rule<'t, Expr>, suffix: impl Parses<'t, Suffix>) -> Rule<'t, Expr> {
    let located = suffix.map_with(|suffix, matched| {
        let first = matched.span().start;
        (suffix, matched.state().tokens.span(first), span(matched))
    });
    operand
        .foldl_with(located.repeated(), |operand, (suffix, first, whole), matched| {
            link(matched, operand, |operand| suffix.apply(operand, first, whole))
        })
        .boxed()
}

impl Suffix {
    fn apply(self, operand: Expr, first: Span, whole: Span) -> Expr {
        let span = operand.span.to(whole);
        let at = if let Self::Field(name) = &self { name.span } else { first };
        let operand = Box::new(operand);
        let kind = match self {
            Self::Field(name) => ExprKind::Field(operand, name),
            Self::Index(index) => ExprKind::Index(operand, Box::new(index)),
            Self::Call(type_args, args) => ExprKind::Call { callee: operand, type_args, args },
            Self::Question => ExprKind::Question(operand),
            Self::Cast(cast, ty) => ExprKind::Cast(cast, operand, Box::new(ty)),
            Self::IsNull(at) => {
                let null = Box::new(Expr { kind: ExprKind::Null, span: at, at });
                ExprKind::Infix(Infix::Compare(crate::number::Comparison::Equal), operand, null)
            }
        };
        Expr { kind, span, at }
    }
}

/// An operand after its prefix operators. `own` reads those that are particular to the dialect.
pub fn prefixed<'t>(
    operand: Rule<'t, Expr>,
    own: fn(Ahead) -> Option<(Prefix, usize)>,
) -> Rule<'t, Expr> {
    let prefix = scan(move |ahead| {
        let (prefix, length) = match ahead.kind(0) {
            Kind::Minus => (Prefix::Negate, 1),
            Kind::Bang => (Prefix::Not, 1),
            Kind::Tilde => (Prefix::Complement, 1),
            _ => own(ahead)?,
        };
        Some(((prefix, ahead.tokens.span_of(ahead.at..ahead.at + length)), length))
    });
    prefix
        .repeated()
        .foldr_with(operand.labelled(Kind::Expression), |(prefix, at), operand, matched| {
            let dialect = matched.state().tokens.source.dialect;
            link(matched, operand, |operand| apply_prefix(prefix, at, operand, dialect))
        })
        .boxed()
}

pub fn apply_prefix(prefix: Prefix, at: Span, operand: Expr, dialect: Dialect) -> Expr {
    let span = at.to(operand.span);
    let is_bare_number = operand.span == operand.at;
    let is_unbracketed = operand.span.end == operand.at.end;
    let (kind, at) = match (prefix, operand.kind) {
        (Prefix::Negate, ExprKind::Int(value)) if is_bare_number => (ExprKind::Int(-value), at),
        (Prefix::Negate, ExprKind::Float(value)) if is_bare_number => (ExprKind::Float(-value), at),
        (Prefix::Await, ExprKind::Question(inner))
            if dialect == Dialect::Beans && is_unbracketed =>
        {
            (ExprKind::Question(Box::new(apply_prefix(prefix, at, *inner, dialect))), operand.at)
        }
        (_, kind) => (ExprKind::Prefix(prefix, Box::new(Expr { kind, ..operand })), at),
    };
    Expr { kind, span, at }
}

/// `match subject { arms }`. Each arm takes in its own separator.
pub fn matching<'t>(expression: &Rule<'t, Expr>, arm: Rule<'t, Arm>) -> Rule<'t, Expr> {
    let arms = within(Place::Ordinary, arm)
        .repeated()
        .collect()
        .delimited_by(just(Kind::OpenBrace), just(Kind::CloseBrace));
    node(
        just(Kind::Match)
            .ignore_then(within(Place::Head, expression.clone()))
            .then(arms)
            .map(|(subject, arms)| ExprKind::Match(Box::new(subject), arms)),
    )
}

/// A statement as the body of an arm.
pub fn arm_body(statement: Stmt) -> Expr {
    match statement.kind {
        StmtKind::Expr(value) => *value,
        _ => block_expression(statement::into_block(statement), None),
    }
}

/// A type's name with its arguments, the names parted by `separator`.
pub fn type_path<'t>(ty: &Rule<'t, Type>, separator: Kind) -> Rule<'t, Path> {
    let opens = |ahead: Ahead| {
        ahead.kind(0) == Kind::Less
            && (ahead.place != Place::Cast
                || lookahead::after_type_arguments(ahead.kinds).is_some())
    };
    joined(name(), separator)
        .then(ahead(opens).ignore_then(angled(ty.clone())).or_not())
        .map_with(|(names, args), matched| Path {
            names,
            args: args.unwrap_or_default(),
            span: span(matched),
        })
        .boxed()
}

pub fn type_node<'t>(rule: impl Parses<'t, TypeKind>) -> Rule<'t, Type> {
    rule.map_with(|kind, matched| Type { kind, span: span(matched) }).labelled(Kind::Type).boxed()
}
