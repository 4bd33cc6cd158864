//! Assignment, and the other ways in which a place is written.

use super::Typer;
use super::locals::declared;
use crate::check::codes;
use crate::check::symbols::FuncId;
use crate::check::typed::{Expr, Op, Role};
use crate::check::types::{Head, Ty};
use crate::mono::{LocalId, ParamMode};
use crate::number::BinaryOp;
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind};

impl<'a> Typer<'_, 'a> {
    pub(super) fn assignment(
        &mut self,
        target: &'a ast::Expr,
        op: Option<BinaryOp>,
        value: &'a ast::Expr,
        at: Span,
    ) -> Expr {
        let local =
            self.local_named(target).filter(|&it| self.builder.locals[it].role != Role::Child);
        let mut place = match local {
            Some(local) => self.mention(local, target.span),
            None => self.expr(target, Ty::UNKNOWN),
        };
        match (self.cx.library_callee(&place), &target.kind) {
            (Some("index"), ExprKind::Index(..)) => {
                return self.set_index(place, op.is_some(), value);
            }
            (_, ExprKind::Field(_, name))
                if op.is_none()
                    && let Some([before, after]) = self.first_assignment(&mut place, name) =>
            {
                let value = self.expect_owned(value, place.ty);
                return Expr::block(vec![before, place.assign(value)], after);
            }
            (Some("follow_weak"), _) if op.is_none() => {
                let target = self.expect(value, place.ty);
                return place.args.remove(0).assign(self.cx.aim_weak(target));
            }
            _ => {}
        }
        if self.checks_ownership()
            && matches!(place.op, Op::Part(_))
            && !matches!(place.args[0].op, Op::Local(_))
        {
            let message = "only the direct fields of a `var` local struct can be assigned";
            place = self.fail(codes::NOT_ASSIGNABLE, target.span, message);
            self.cx.help("copy the struct to a `var`, change that, and store it back");
        } else if self.checks_ownership()
            && matches!(place.op, Op::Field(_))
            && self.cx.library_name(place.args[0].ty) == Some("Error")
        {
            place = self.fail(codes::NOT_ASSIGNABLE, target.span, "an `Error` cannot be changed");
            self.cx.help("make another, with `err(message, kind)`");
        } else if !self.write_to(&mut place) && place.ty != Ty::ERROR {
            let message =
                format!("`{}` cannot be assigned", self.cx.loader.sources.text(target.span));
            place = self.fail(codes::NOT_ASSIGNABLE, target.span, message);
        }
        let mut statements = Vec::new();
        let is_in_array = matches!(place.op, Op::Element) && self.is_inside_value(&place);
        if is_in_array {
            self.hoist_operands(&mut place, &mut statements);
        }
        let written = value;
        let value = match op {
            None => self.expr(value, place.ty),
            Some(op) => {
                let current = match local {
                    Some(local) => self.read_local(local, target.span),
                    None if is_in_array => place.clone(),
                    None => Expr::new(Op::Current, [], place.ty, target.span),
                };
                let operand = self.right_operand(value, current.ty);
                let operand = self.as_bits(operand, current.ty);
                Expr { span: value.span, ..self.binary(op, current, operand, at) }
            }
        };
        if let Some(local) = local {
            self.note_assignment(local, &place, value.ty);
        }
        self.require_owned(written, value.ty);
        let mut value = self.coerce(value, place.ty);
        if is_in_array {
            value = self.builder.keep(value, &mut statements);
        }
        Expr::block(statements, Expr::new(Op::Assign, [place, value], Ty::VOID, at))
    }

    fn note_assignment(&mut self, local: LocalId, place: &Expr, assigned: Ty) {
        self.flow.assign(local);
        if assigned != Ty::NULL && !self.cx.types.is_nullable(assigned) {
            self.narrow_to_present(place);
        }
    }

    /// Gets a place ready to be written. Gives false if it is no place, or a global constant.
    pub(super) fn write_to(&mut self, place: &mut Expr) -> bool {
        if self.is_inside_value(place) {
            return self.write_to(&mut place.args[0]);
        }
        let variable = match (&place.op, &declared(place).op) {
            (Op::Field(_) | Op::Element, _) => return true,
            (&Op::Global(global), _) => return !self.cx.globals[global].is_const,
            (_, &Op::Local(local)) => local,
            _ => return false,
        };
        let local = &mut self.builder.locals[variable];
        local.is_reassigned = true;
        if local.is_const {
            let message = format!("`{}` is a constant, so it cannot be changed", local.name);
            self.cx.error(codes::NOT_ASSIGNABLE, place.span, message);
            self.cx.label(local.at, "declared here");
            if self.rules.has_ownership {
                self.cx.help(
                    "only a `var`, an `inout` parameter, or the `self` of an `inout fn` can change",
                );
            }
        }
        if let Op::Unwrap = place.op {
            place.op = Op::Present;
        }
        true
    }

    /// Gets ready the arguments that the callee writes to.
    pub(super) fn lend_places(&mut self, values: &mut [Expr], modes: &[ParamMode]) {
        for (value, &mode) in values.iter_mut().zip(modes) {
            if self.cx.passing(mode, value.ty) == ParamMode::InOut {
                self.lend_place(value);
            }
        }
    }

    /// Gets ready the receiver of `func`, if that may write to it.
    pub(super) fn lend_receiver(&mut self, func: FuncId, receiver: &mut Expr) {
        let is_generic = matches!(self.cx.types.head(receiver.ty), Head::Generic(..));
        // A type parameter may stand for a struct whose own method takes `mut self`.
        if is_generic && !self.rules.has_ownership {
            match self.is_inside_constant(receiver) {
                true => *receiver = receiver.clone().copied(),
                false => _ = self.write_to(receiver),
            }
        } else if self.cx.lends_receiver(func, receiver.ty) {
            self.lend_place(receiver);
        }
    }

    /// What is no place is lent as a copy.
    fn lend_place(&mut self, value: &mut Expr) {
        if self.rules.has_ownership && !matches!(value.op, Op::Local(_)) {
            let describe = |_: &str| "`inout` needs a `var` local, of just the wanted type".into();
            self.reject(codes::BAD_IN_OUT, value, describe);
        } else if !self.write_to(value) {
            *value = std::mem::replace(value, Expr::error(value.at)).copied();
        }
    }

    fn is_inside_constant(&self, place: &Expr) -> bool {
        match declared(place).op {
            Op::Part(_) => self.is_inside_constant(&place.args[0]),
            Op::Local(local) => self.builder.locals[local].is_const,
            Op::Global(global) => self.cx.globals[global].is_const,
            _ => false,
        }
    }
}
