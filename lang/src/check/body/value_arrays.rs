//! Beans' `[T; N]`. Copies of one share their storage until one of them is written to.

use super::Typer;
use crate::check::codes;
use crate::check::typed::{Expr, Op};
use crate::check::types::{Head, Ty};
use crate::limits::MAX_ARRAY_LENGTH;
use crate::syntax::ast::{self, TypeDeclKind};

impl<'a> Typer<'_, 'a> {
    pub(super) fn value_array_type(&mut self, element: Ty, length: &'a ast::Expr) -> Ty {
        let Some(Head::FixedArray(count)) = self.fixed_length(length) else { return Ty::ERROR };
        let is_inline = self.cx.kind_of(element) == Some(TypeDeclKind::Struct)
            || matches!(
                self.cx.types.head(element),
                Head::Number(_)
                    | Head::Bool
                    | Head::ValueArray(_)
                    | Head::Generic(..)
                    | Head::Error
            );
        if !(1..=MAX_ARRAY_LENGTH).contains(&count) {
            let message =
                format!("an array has from 1 to {MAX_ARRAY_LENGTH} elements, not {count}");
            return self.fail(codes::OUT_OF_RANGE, length.span, message).ty;
        } else if !is_inline {
            let element = self.cx.show(element);
            let message =
                format!("an array holds numbers, bools, structs or arrays, not `{element}`");
            self.cx.error(codes::WRONG_KIND, length.span, message);
            self.cx.help(format!("use a `List<{element}>`"));
        }
        self.cx.types.make(Head::ValueArray(count), &[element])
    }

    pub(super) fn is_value_array(&self, ty: Ty) -> bool {
        matches!(self.cx.types.head(ty), Head::ValueArray(_))
    }

    /// Whether writing to `place` changes the value of its first operand.
    pub(super) fn is_inside_value(&self, place: &Expr) -> bool {
        match place.op {
            Op::Element => self.is_value_array(place.args[0].ty),
            _ => matches!(place.op, Op::Part(_)),
        }
    }

    /// Evaluates the operands of `place` in `statements`, so that it can be repeated.
    pub(super) fn hoist_operands(&mut self, place: &mut Expr, statements: &mut Vec<Expr>) {
        let is_inside = self.is_inside_value(place);
        for (position, operand) in place.args.iter_mut().enumerate() {
            if is_inside && position == 0 {
                self.hoist_operands(operand, statements);
            } else {
                *operand = self.builder.keep(operand.clone(), statements);
            }
        }
    }
}
