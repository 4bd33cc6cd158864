//! Values as text, inside a string.

use super::Typer;
use crate::check::codes;
use crate::check::typed::{Expr, Op, Structural};
use crate::check::types::Ty;
use crate::number::Number;
use crate::source::Span;
use crate::syntax::ast::{Format, Piece};

pub fn as_text(value: Expr) -> Expr {
    if value.ty == Ty::STR { value } else { value.then(Op::Structural(Structural::Text), Ty::STR) }
}

impl<'a> Typer<'_, 'a> {
    pub(super) fn interpolation(&mut self, pieces: &'a [Piece], at: Span) -> Expr {
        self.frame.interpolations += 1;
        let pieces = pieces.iter().map(|piece| match piece {
            Piece::Text(text) => Expr::text(text, at),
            Piece::Value(value, format) => {
                let value = self.expr(value, Ty::UNKNOWN);
                if !self.rules.prints_anything {
                    self.cx.require_printable(value.ty, value.span);
                }
                match format {
                    Some(format) => self.formatted(value, *format),
                    None => as_text(value),
                }
            }
        });
        let pieces: Vec<_> = pieces.collect();
        self.frame.interpolations -= 1;
        Expr::new(Op::Concat, pieces, Ty::STR, at)
    }

    fn formatted(&mut self, value: Expr, format: Format) -> Expr {
        let at = value.at;
        let count = |count: u32| Expr::word(count.into(), Ty::I64, at);
        let text = match format.places {
            None => as_text(value),
            Some(places) if value.ty.number().is_some_and(Number::is_float) => {
                let operands = [value.convert(Ty::F64), count(places)];
                self.cx.call_library(("format", "fixed"), &[], operands, at)
            }
            Some(_) => self.reject(codes::BAD_OPERAND, &value, |ty| {
                format!("only a float has decimal places, and this is `{ty}`")
            }),
        };
        if format.width == 0 {
            return text;
        }
        let pad = if format.left_aligned { "pad_right" } else { "pad_left" };
        self.cx.call_library(("format", pad), &[], [text, count(format.width)], at)
    }
}
