//! String concatenation. `append.rs` has the case that replaces its own first piece.

use super::value::{Meanwhile, Value};
use super::{Body, Flow};
use crate::lower::fold::NULL;
use crate::mono::{self, ExprKind, Type, TypeId};
use crate::number::Number;
use crate::tree::{Expr, REFERENCE};

/// The pieces that one call of `string_append` takes.
const APPENDED_AT_ONCE: usize = 3;

impl<'a> Body<'a, '_> {
    pub(super) fn lower_concat(
        &mut self,
        concat: &'a mono::Expr,
        pieces: &'a [mono::Expr],
    ) -> Flow<Value> {
        if let Some(suffix) = self.find_deferred_suffix(concat) {
            return self.lower_deferred_concat(pieces, suffix);
        }
        let pieces = self.evaluate_pieces(pieces, None)?;
        let text = self.join_pieces(pieces);
        Ok(self.owned(concat.ty, [text]))
    }

    /// Returns strings and integers: an integer is formatted straight into the result.
    pub(super) fn evaluate_pieces(
        &mut self,
        pieces: &'a [mono::Expr],
        meanwhile: Meanwhile,
    ) -> Flow<Vec<Value>> {
        let int_text = self.tables.service("int_text");
        let operands = pieces.iter().map(|piece| match &piece.kind {
            ExprKind::Native(native, args) if *native == int_text => &args[0],
            _ => piece,
        });
        self.operands(operands, meanwhile)
    }

    /// Returns an owned string.
    pub(super) fn join_pieces(&mut self, mut pieces: Vec<Value>) -> Expr {
        let starts_with_string = pieces.first().is_some_and(|piece| self.is_string(piece.ty));
        let head = if starts_with_string { self.take(pieces.remove(0)).remove(0) } else { NULL };
        self.append_pieces(head, &pieces)
    }

    /// Consumes the owned string `head`, and returns an owned string.
    pub(super) fn append_pieces(&mut self, head: Expr, tails: &[Value]) -> Expr {
        tails.chunks(APPENDED_AT_ONCE).fold(head, |text, tails| {
            let numbers =
                (0..).zip(tails).map(|(at, tail)| u64::from(!self.is_string(tail.ty)) << at);
            let mut args = vec![text, Expr::Const(Number::U64, numbers.sum())];
            args.extend(tails.iter().map(|tail| tail.parts[0].clone()));
            args.resize(2 + APPENDED_AT_ONCE, NULL);
            self.service_value(REFERENCE, "string_append", args)
        })
    }

    pub(super) fn is_string(&self, ty: TypeId) -> bool {
        self.program().types[ty] == Type::Str
    }
}
