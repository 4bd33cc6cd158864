//! Types an expression: literals here, and the rest by handing them on.

use super::Typer;
use super::calls::Call;
use crate::check::codes;
use crate::check::typed::{Expr, Op};
use crate::check::types::{Head, Ty, range_of};
use crate::mono::Backing;
use crate::number::Number;
use crate::source::Span;
use crate::syntax::ast::{self, Cast, ExprKind, Infix, Labelled, Prefix};

impl<'a> Typer<'_, 'a> {
    pub(super) fn expr(&mut self, expr: &'a ast::Expr, hint: Ty) -> Expr {
        let mut value = self.expr_by_kind(expr, hint);
        value.span = expr.span;
        self.note_read(expr, &value);
        self.flow.is_reachable &= value.ty != Ty::NEVER;
        if self.cx.check_type_size(value.ty, expr.span) { value } else { Expr::error(expr.span) }
    }

    /// Types an expression whose value is not wanted.
    pub(super) fn effect(&mut self, expr: &'a ast::Expr) -> Expr {
        match &expr.kind {
            ExprKind::Match(subject, arms) => self.matching(subject, arms, None, expr),
            ExprKind::Block(block, last) => self.block_then(block, |this| match last {
                Some(last) => this.effect(last).discarded(),
                None => Expr::void(expr.at),
            }),
            _ => self.expr(expr, Ty::UNKNOWN),
        }
    }

    /// Looks for errors in expressions that an error has left without a place.
    pub(super) fn abandon(
        &mut self,
        exprs: impl IntoIterator<Item = &'a ast::Expr>,
        at: Span,
    ) -> Expr {
        exprs.into_iter().for_each(|expr| drop(self.expr(expr, Ty::ERROR)));
        Expr::error(at)
    }

    fn expr_by_kind(&mut self, expr: &'a ast::Expr, hint: Ty) -> Expr {
        let at = expr.at;
        if let Some(meaning) = self.meaning_of(expr) {
            return self.value_of(meaning, hint, expr.span);
        }
        match &expr.kind {
            ExprKind::Int(value) => {
                let literal = self.integer(*value, self.number_hint(hint), at);
                self.as_bits(literal, self.cx.types.without_null(hint))
            }
            ExprKind::Float(value) => {
                let float = self.number_hint(hint).number().filter(|number| number.is_float());
                Expr::new(Op::Float(*value), [], Ty::of(float.unwrap_or(Number::F64)), at)
            }
            ExprKind::Bool(value) => Expr::bool(*value, at),
            ExprKind::Str(text) => Expr::text(text, at),
            ExprKind::Null => Expr::new(Op::Null, [], Ty::NULL, at),
            ExprKind::Interpolation(pieces) => self.interpolation(pieces, at),
            ExprKind::Field(object, name) => {
                let object = self.expr(object, Ty::UNKNOWN);
                self.field(object, name)
            }
            ExprKind::Index(array, index) => self.element(array, index, at),
            ExprKind::Call { callee, type_args, args } => {
                let name = name_span(callee);
                let site = if self.rules.blames_bracket { at } else { name };
                self.call(callee, &Call { type_args, args, hint, at: name, site })
            }
            ExprKind::New { ty, args } => {
                self.new_instance(ty.as_deref(), &Call::plain(args, hint, at))
            }
            ExprKind::NewArray { element, length } => self.sized_array(element, length, hint, at),
            ExprKind::Struct { path, fields } => self.struct_literal(path, fields, hint),
            ExprKind::Array(elements) if self.rules.has_collections => {
                self.list_literal(elements, hint, at)
            }
            ExprKind::Map(entries) => self.map_literal(entries, hint, at),
            ExprKind::Array(elements) => self.array_literal(elements, hint, at),
            ExprKind::Tuple(parts) => self.tuple(parts, hint, at),
            ExprKind::Prefix(Prefix::Not, _)
            | ExprKind::Infix(Infix::And | Infix::Or | Infix::Compare(_), ..)
            | ExprKind::Cast(Cast::Is, ..) => {
                let (value, otherwise) = self.condition(expr);
                self.flow.join(otherwise);
                value
            }
            ExprKind::Prefix(op @ (Prefix::Negate | Prefix::Complement), operand) => {
                self.unary(*op, operand, hint, at)
            }
            ExprKind::Prefix(Prefix::Move, operand) => self.move_out(operand, hint, at),
            ExprKind::Prefix(Prefix::InOut, operand) => self.in_out(operand, hint, expr.span),
            ExprKind::Prefix(Prefix::Await, operand) if self.rules.async_is_effect => {
                self.await_effect(operand, hint, at)
            }
            ExprKind::Prefix(Prefix::Await, operand) => self.await_one(operand, hint, at),
            ExprKind::Prefix(Prefix::AwaitAll, operand) => self.await_all(operand, at),
            ExprKind::Prefix(Prefix::Spawn, operand) => self.spawn(operand, Backing::Task, at),
            ExprKind::Infix(Infix::Binary(op), left, right) => {
                let left = self.expr(left, self.number_hint(hint));
                let right = self.right_operand(right, left.ty);
                let (left, right) = self.with_bits(left, right, hint);
                self.binary(*op, left, right, at)
            }
            ExprKind::Infix(Infix::Coalesce, left, right) => self.coalesce(left, right, hint),
            ExprKind::Cast(Cast::As, value, ty) => self.cast(value, ty, at),
            ExprKind::Cast(Cast::TryAs, value, ty) => self.try_cast(value, ty, at),
            ExprKind::Question(operand) if self.rules.has_outcomes => {
                self.propagate(operand, hint, at)
            }
            ExprKind::Question(operand) => self.expr(operand, hint),
            ExprKind::Conditional(test, then, otherwise) => {
                self.conditional(test, then, otherwise, hint)
            }
            ExprKind::Match(subject, arms) => self.matching(subject, arms, Some(hint), expr),
            ExprKind::Lambda(lambda) => self.lambda(lambda, hint, expr.span),
            ExprKind::Block(block, last) => self.block_value(block, last.as_deref(), hint),
            ExprKind::Range { .. } => {
                self.fail(codes::BAD_OPERAND, expr.span, "a range belongs in a `for` or a pattern")
            }
            ExprKind::Name(_) | ExprKind::Path(_) => unreachable!("these have a meaning"),
        }
    }

    fn block_value(
        &mut self,
        block: &'a ast::Block,
        last: Option<&'a ast::Expr>,
        hint: Ty,
    ) -> Expr {
        let value = self.block_then(block, |this| {
            let Some(last) = last else { return Expr::void(block.span) };
            let value = this.expr(last, hint);
            let takes_hint = this.cx.types.is_known(hint) && this.fits(&value, hint);
            if takes_hint { this.convert(value, hint) } else { value }
        });
        if last.is_none() && !self.flow.is_reachable {
            value.diverging_as(Ty::NEVER)
        } else {
            value
        }
    }

    fn integer(&mut self, value: i128, hint: Ty, at: Span) -> Expr {
        if hint.number().is_some() {
            // As a literal of no type yet, it is told against the hint.
            return self.coerce(Expr::new(Op::Int(value), [], Ty::ANY_INT, at), hint);
        }
        let holds = |&&number: &&_| (range_of(number).0..=range_of(number).1).contains(&value);
        match self.rules.integer_fallbacks.iter().find(holds) {
            Some(&number) => Expr::new(Op::Int(value), [], Ty::of(number), at),
            None if let &[only] = self.rules.integer_fallbacks => {
                self.integer(value, Ty::of(only), at)
            }
            None => self.fail(codes::OUT_OF_RANGE, at, format!("{value} fits no integer type")),
        }
    }

    fn tuple(&mut self, parts: &'a [Labelled<ast::Expr>], hint: Ty, at: Span) -> Expr {
        let hint = self.cx.types.without_null(hint);
        let is_tuple = matches!(self.cx.types.head(hint), Head::Tuple(_));
        let hints = self.cx.types.args(hint);
        let hint_for =
            |index| hints.get(index).copied().filter(|_| is_tuple).unwrap_or(Ty::UNKNOWN);
        let values =
            parts.iter().enumerate().map(|(index, it)| self.expr(&it.value, hint_for(index)));
        let values: Vec<_> = values.collect();
        let ty = self.tuple_type(parts, &values.iter().map(|value| value.ty).collect::<Vec<_>>());
        Expr::new(Op::Record, values, ty, at)
    }

    fn array_literal(&mut self, elements: &'a [ast::Expr], hint: Ty, at: Span) -> Expr {
        let hint = self.cx.types.without_null(hint);
        let fallback = if hint == Ty::ERROR { hint } else { Ty::UNKNOWN };
        let wanted = self.cx.types.element(hint).unwrap_or(fallback);
        let values: Vec<_> = elements.iter().map(|element| self.expr(element, wanted)).collect();
        let wanted = match self.cx.types.is_known(wanted) {
            true => wanted,
            false if values.is_empty() => {
                return self.fail(
                    codes::CANNOT_INFER,
                    at,
                    "an empty array needs its type written out",
                );
            }
            false => self
                .meeting_type(&values, wanted)
                .map_or(wanted, |it| self.cx.types.without_length(it)),
        };
        let (values, element) = if self.cx.types.is_known(wanted) {
            (values.into_iter().map(|value| self.coerce(value, wanted)).collect(), wanted)
        } else {
            self.meet(values, wanted)
        };
        let head = match self.cx.types.head(hint) {
            Head::FixedArray(_) => Head::FixedArray(values.len() as u32),
            _ => Head::Array,
        };
        Expr::new(Op::Array, values, self.cx.types.make(head, &[element]), at)
    }

    fn sized_array(
        &mut self,
        element: &'a ast::Type,
        length: &'a ast::Expr,
        hint: Ty,
        at: Span,
    ) -> Expr {
        let (element, length) = (self.resolve_type(element), self.expect(length, Ty::ANY_INT));
        let head = match self.cx.types.head(self.cx.types.without_null(hint)) {
            head @ Head::FixedArray(wanted)
                if crate::check::constants::fold(&length) == Some(wanted.into()) =>
            {
                head
            }
            _ => Head::Array,
        };
        let ty = self.cx.types.make(head, &[element]);
        self.cx.new_array(&mut self.builder, ty, Expr { at, ..length })
    }
}

/// The part of a callee that names the function.
fn name_span(callee: &ast::Expr) -> Span {
    if let ExprKind::Field(_, name) = &callee.kind { name.span } else { callee.span }
}
