//! Conditions, and what each of their outcomes shows about locals.

use super::Typer;
use super::flow::Flow;
use crate::check::typed::{Expr, Op};
use crate::check::types::Ty;
use crate::number::Comparison;
use crate::source::Span;
use crate::syntax::ast::{self, Cast, ExprKind, Infix, Prefix};

impl<'a> Typer<'_, 'a> {
    /// Types a condition. Goes on as if it held, and gives the flow for when it does not.
    pub(super) fn condition(&mut self, expr: &'a ast::Expr) -> (Expr, Flow) {
        match &expr.kind {
            ExprKind::Bool(true) if !self.rules.returns_by_shape => {
                (Expr::bool(true, expr.at), self.flow.never_taken())
            }
            ExprKind::Prefix(Prefix::Not, operand) => {
                let (value, otherwise) = self.condition(operand);
                (value.negated(), self.switch_flow(otherwise))
            }
            ExprKind::Infix(Infix::And, left, right) => {
                let (left, mut otherwise) = self.condition(left);
                let (right, right_fails) = self.condition(right);
                otherwise.join(right_fails);
                (left.and(right), otherwise)
            }
            ExprKind::Infix(Infix::Or, left, right) => {
                let (left, left_fails) = self.condition(left);
                let left_holds = self.switch_flow(left_fails);
                let (right, otherwise) = self.condition(right);
                self.flow.join(left_holds);
                (left.or(right), otherwise)
            }
            ExprKind::Infix(Infix::Compare(comparison), left, right) => {
                self.comparison(*comparison, left, right, expr.at)
            }
            ExprKind::Cast(Cast::Is, value, ty) => {
                let (value, ty) = (self.expr(value, Ty::UNKNOWN), self.resolve_type(ty));
                let (otherwise, local) = (self.flow.clone(), self.narrowable(&value));
                if let Some(local) = local.filter(|_| self.narrows(value.ty, ty)) {
                    self.narrow_to_present(&value);
                    self.flow.narrow(local, ty);
                }
                let mut statements = Vec::new();
                let value = self.hold(value, expr.span, &mut statements);
                (Expr::block(statements, self.type_test(value, ty)), otherwise)
            }
            _ => (self.expect(expr, Ty::BOOL), self.flow.clone()),
        }
    }

    /// Whether knowing that a `from` is a `to` loses nothing, and gains something.
    fn narrows(&mut self, from: Ty, to: Ty) -> bool {
        let inner = self.cx.types.without_null(from);
        from != to && (inner == to || (self.cx.is_object(to) && self.cx.is_subtype(to, inner)))
    }

    fn comparison(
        &mut self,
        comparison: Comparison,
        left: &'a ast::Expr,
        right: &'a ast::Expr,
        at: Span,
    ) -> (Expr, Flow) {
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let tested = match (&left.kind, &right.kind) {
            (_, ExprKind::Null) if is_equality => left,
            (ExprKind::Null, _) if is_equality => right,
            _ => {
                let left = self.expr(left, Ty::UNKNOWN);
                let right = self.right_operand(right, left.ty);
                return (self.compare(comparison, left, right, at), self.flow.clone());
            }
        };
        let value = self.expr(tested, Ty::UNKNOWN);
        let when_null = self.flow.clone();
        self.narrow_to_present(&value);
        let is_null = self.as_nullable(value).then(Op::IsNull, Ty::BOOL);
        match comparison {
            Comparison::Equal => (is_null, self.switch_flow(when_null)),
            _ => (is_null.negated(), when_null),
        }
    }

    /// Notes that `value` is not null, if it is a local.
    pub(super) fn narrow_to_present(&mut self, value: &Expr) {
        if self.cx.types.is_nullable(value.ty)
            && let Some(local) = self.narrowable(value)
        {
            self.flow.narrow(local, self.cx.types.without_null(value.ty));
        }
    }

    /// Types the two branches of a condition, each in the flow that leads to it.
    pub(super) fn branches(
        &mut self,
        condition: &'a ast::Expr,
        then: impl FnOnce(&mut Self) -> Expr,
        otherwise: impl FnOnce(&mut Self) -> Expr,
    ) -> (Expr, Expr, Expr) {
        let (condition, fails) = self.condition(condition);
        let then = then(self);
        let after_then = self.switch_flow(fails);
        let otherwise = otherwise(self);
        self.flow.join(after_then);
        (condition, then, otherwise)
    }

    pub(super) fn conditional(
        &mut self,
        condition: &'a ast::Expr,
        then: &'a ast::Expr,
        otherwise: &'a ast::Expr,
        hint: Ty,
    ) -> Expr {
        let (condition, then, otherwise) = self.branches(
            condition,
            |this| this.expr(then, hint),
            |this| this.expr(otherwise, hint),
        );
        let (at, (mut operands, ty)) = (condition.at, self.meet(vec![then, otherwise], hint));
        operands.insert(0, condition);
        Expr::new(Op::If, operands, ty, at)
    }
}
