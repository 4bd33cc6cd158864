//! The binary operators, and how tightly each binds in each dialect.

use chumsky::prelude::*;

use super::depth::link;
use super::{Ahead, Matched, Parses, Rule, scan};
use crate::number::{BinaryOp, Comparison};
use crate::source::{Dialect, Span};
use crate::syntax::ast::{Expr, ExprKind, Infix};
use crate::syntax::token::Kind::{self, *};

#[derive(Clone, Copy)]
enum Operator {
    Infix(Infix),
    Range { inclusive: bool },
}

/// The operator that `kinds` starts with, and how many tokens spell it.
fn spelt(kinds: &[Kind]) -> Option<(Operator, usize)> {
    let binary = |op| Operator::Infix(Infix::Binary(op));
    let compare = |op| Operator::Infix(Infix::Compare(op));
    let single = match kinds {
        [JoinedGreater, Equals, ..] => return Some((compare(Comparison::GreaterOrEqual), 2)),
        [JoinedGreater, Greater, ..] => return Some((binary(BinaryOp::ShiftRight), 2)),
        [JoinedGreater, JoinedGreater, Greater, ..] => {
            return Some((binary(BinaryOp::ShiftRightLogical), 3));
        }
        [Plus, ..] => binary(BinaryOp::Add),
        [Minus, ..] => binary(BinaryOp::Subtract),
        [Star, ..] => binary(BinaryOp::Multiply),
        [Slash, ..] => binary(BinaryOp::Divide),
        [Percent, ..] => binary(BinaryOp::Remainder),
        [Amp, ..] => binary(BinaryOp::And),
        [Pipe, ..] => binary(BinaryOp::Or),
        [Caret, ..] => binary(BinaryOp::Xor),
        [LessLess, ..] => binary(BinaryOp::ShiftLeft),
        [EqualsEquals, ..] => compare(Comparison::Equal),
        [BangEquals, ..] => compare(Comparison::NotEqual),
        [Less, ..] => compare(Comparison::Less),
        [LessEquals, ..] => compare(Comparison::LessOrEqual),
        [Greater, ..] => compare(Comparison::Greater),
        [AmpAmp, ..] => Operator::Infix(Infix::And),
        [PipePipe, ..] => Operator::Infix(Infix::Or),
        [QuestionQuestion, ..] => Operator::Infix(Infix::Coalesce),
        [DotDot, ..] => Operator::Range { inclusive: false },
        [DotDotEquals, ..] => Operator::Range { inclusive: true },
        _ => return None,
    };
    Some((single, 1))
}

/// Higher binds tighter. `None` if the dialect lacks the operator.
fn precedence(operator: Operator, dialect: Dialect) -> Option<u8> {
    use BinaryOp::*;
    let (axle, beans) = match operator {
        Operator::Range { .. } => (10, Some(2)),
        Operator::Infix(infix) => match infix {
            Infix::Coalesce => (1, None),
            Infix::Or => (2, Some(2)),
            Infix::And => (3, Some(3)),
            Infix::Binary(Or) => (4, Some(6)),
            Infix::Binary(Xor) => (5, Some(7)),
            Infix::Binary(And) => (6, Some(8)),
            Infix::Compare(Comparison::Equal | Comparison::NotEqual) => (7, Some(4)),
            Infix::Compare(_) => (8, Some(5)),
            Infix::Binary(ShiftLeft | ShiftRight) => (9, Some(9)),
            Infix::Binary(ShiftRightLogical) => (9, None),
            Infix::Binary(Add | Subtract) => (11, Some(11)),
            Infix::Binary(Multiply | Divide | Remainder) => (12, Some(12)),
        },
    };
    if dialect == Dialect::Axle { Some(axle) } else { beans }
}

#[derive(Clone, Copy)]
struct Written {
    operator: Operator,
    precedence: u8,
    at: Span,
}

impl Written {
    /// Whether an operand between this operator and `next` belongs to this one.
    fn binds_before(self, next: Written) -> bool {
        let groups_right = matches!(self.operator, Operator::Infix(Infix::Coalesce));
        self.precedence > next.precedence || self.precedence == next.precedence && !groups_right
    }

    fn apply(self, left: Expr, right: Expr, matched: &mut Matched) -> Expr {
        link(matched, left, |left| {
            let span = left.span.to(right.span);
            let (left, right) = (Box::new(left), Box::new(right));
            let kind = match self.operator {
                Operator::Infix(infix) => ExprKind::Infix(infix, left, right),
                Operator::Range { inclusive } => {
                    ExprKind::Range { start: left, end: right, inclusive }
                }
            };
            Expr { kind, span, at: self.at }
        })
    }
}

/// Operands with binary operators between them. They are read as a flat list and grouped after, so
/// an operand costs one look at the table however many levels there are.
pub fn binary<'t>(operand: Rule<'t, Expr>) -> Rule<'t, Expr> {
    let operator = scan(|Ahead { kinds, tokens, at, .. }| {
        let (operator, length) = spelt(kinds)?;
        let precedence = precedence(operator, tokens.source.dialect)?;
        Some((Written { operator, precedence, at: tokens.span_of(at..at + length) }, length))
    });
    let rest = operator.then(operand.clone()).repeated().collect();
    operand.then(rest).map_with(|(first, rest), matched| group(first, rest, matched)).boxed()
}

fn group(first: Expr, rest: Vec<(Written, Expr)>, matched: &mut Matched) -> Expr {
    let mut waiting = smallvec::SmallVec::<(Expr, Written), 4>::new();
    let mut right = first;
    for (next, operand) in rest {
        while waiting.last().is_some_and(|(_, operator)| operator.binds_before(next))
            && let Some((left, operator)) = waiting.pop()
        {
            right = operator.apply(left, right, matched);
        }
        waiting.push((right, next));
        right = operand;
    }
    waiting.into_iter().rfold(right, |right, (left, operator)| operator.apply(left, right, matched))
}

/// `=` or a compound form, and where it is.
pub fn assignment<'t>() -> impl Parses<'t, (Option<BinaryOp>, Span)> {
    scan(|Ahead { kinds, tokens, at, .. }| {
        let (op, length) = match (kinds, tokens.source.dialect) {
            ([Equals, ..], _) => return Some(((None, tokens.span(at)), 1)),
            ([PlusEquals, ..], _) => (BinaryOp::Add, 1),
            ([MinusEquals, ..], _) => (BinaryOp::Subtract, 1),
            ([StarEquals, ..], _) => (BinaryOp::Multiply, 1),
            ([SlashEquals, ..], _) => (BinaryOp::Divide, 1),
            ([PercentEquals, ..], _) => (BinaryOp::Remainder, 1),
            (_, Dialect::Beans) => return None,
            ([AmpEquals, ..], _) => (BinaryOp::And, 1),
            ([PipeEquals, ..], _) => (BinaryOp::Or, 1),
            ([CaretEquals, ..], _) => (BinaryOp::Xor, 1),
            ([LessLessEquals, ..], _) => (BinaryOp::ShiftLeft, 1),
            ([JoinedGreater, JoinedGreater, Equals, ..], _) => (BinaryOp::ShiftRight, 3),
            ([JoinedGreater, JoinedGreater, JoinedGreater, Equals, ..], _) => {
                (BinaryOp::ShiftRightLogical, 4)
            }
            _ => return None,
        };
        Some(((Some(op), tokens.span_of(at..at + length)), length))
    })
}
