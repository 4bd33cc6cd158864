//! Where variables live, and how a closure becomes a class.
//!
//! A closure has a field for each variable that it captures. One that is ever reassigned lives in
//! a cell, which the closure and its maker share. An in-out parameter is left for lowering to share.

use super::expr::Copier;
use super::representation::{ClassKey, class_named};
use super::{Heading, node};
use crate::check::typed::{self, Closure};
use crate::check::types::Ty;
use crate::mono::{self, ClassId, Expr, ExprKind, LocalId, ParamMode, Statement, Type, TypeId};
use crate::source::Span;

impl Copier<'_, '_, '_> {
    pub(super) fn new_local(&mut self, name: &str, ty: TypeId, at: Span) -> (LocalId, Expr) {
        let local = self.locals.push(mono::Local { name: name.into(), ty });
        (local, node(ExprKind::Local(local), ty, at))
    }

    /// Adds a statement that keeps `value` in a temporary, and gives the temporary.
    pub(super) fn keep(&mut self, value: Expr, statements: &mut Vec<Statement>) -> Expr {
        let (local, read) = self.new_local("", value.ty, value.at);
        statements.push(Statement::Let(local, value));
        read
    }

    /// A new instance with these fields, which are evaluated first.
    pub(super) fn object(&mut self, class: ClassId, fields: Vec<Expr>, at: Span) -> Expr {
        let mut statements = Vec::new();
        let fields = fields.into_iter().map(|field| match field.kind {
            ExprKind::Local(_) => field,
            _ => self.keep(field, &mut statements),
        });
        let fields = fields.collect();
        self.fill(class, fields, statements, at)
    }

    /// As `object`, for fields whose evaluation has no effect.
    fn fill(
        &mut self,
        class: ClassId,
        fields: Vec<Expr>,
        mut statements: Vec<Statement>,
        at: Span,
    ) -> Expr {
        let ty = self.all.types.intern(Type::Class(class));
        let object = self.keep(node(ExprKind::New(class), ty, at), &mut statements);
        for (index, value) in fields.into_iter().enumerate() {
            let place = node(ExprKind::Field(object.clone().into(), index), value.ty, at);
            statements.push(Statement::Expr(self.assign(place, value)));
        }
        self.block(statements, object)
    }

    fn assign(&mut self, place: Expr, value: Expr) -> Expr {
        let at = place.at;
        node(
            ExprKind::Assign { place: place.into(), value: value.into() },
            self.type_id(Ty::VOID, at),
            at,
        )
    }

    fn is_in_cell(&self, variable: LocalId) -> bool {
        let local = &self.body.locals[variable];
        local.is_captured && local.is_reassigned && !self.in_out.contains(&variable)
    }

    pub(super) fn variable(&mut self, variable: LocalId, ty: TypeId, at: Span) -> Expr {
        let slot = Expr { at, ..self.slots[&variable].clone() };
        if self.is_in_cell(variable) { node(ExprKind::Field(slot.into(), 0), ty, at) } else { slot }
    }

    pub(super) fn declare(&mut self, variable: LocalId, mut value: Expr) -> Statement {
        let local = &self.body.locals[variable];
        let mut ty = self.type_id(local.ty, local.at);
        if self.is_in_cell(variable) {
            let (key, origin) = (ClassKey::Cell(self.ground(local.ty)), self.origin(local.at));
            let cell = self.all.class(key, origin);
            value = self.object(cell, vec![value], local.at);
            ty = value.ty;
        }
        let (id, slot) = self.new_local(&local.name, ty, local.at);
        self.slots.insert(variable, slot);
        Statement::Let(id, value)
    }

    /// Declares variables that are given their values, as parameters are, and copies their scope.
    pub(super) fn given(
        &mut self,
        variables: &[(LocalId, ParamMode)],
        scope: &typed::Expr,
    ) -> (Vec<LocalId>, Expr) {
        let declare = |&(variable, _): &(LocalId, _)| {
            let local = &self.body.locals[variable];
            let ty = self.type_id(local.ty, local.at);
            let (id, slot) = self.new_local(&local.name, ty, local.at);
            self.slots.insert(variable, slot);
            id
        };
        let (ids, mut statements) = (variables.iter().map(declare).collect(), Vec::new());
        for &(variable, mode) in variables {
            if mode == ParamMode::InOut {
                self.in_out.push(variable);
            } else if self.is_in_cell(variable) {
                statements.push(self.declare(variable, self.slots[&variable].clone()));
            }
        }
        let scope = self.expr(scope);
        (ids, self.block(statements, scope))
    }

    pub(super) fn closure(&mut self, closure: &Closure, expr: &typed::Expr) -> Expr {
        let (ty, at, origin) = (self.ground(expr.ty), expr.at, self.origin(expr.at));
        let ty = self.all.cx.types.without_send(ty);
        let captures: Vec<_> =
            closure.captures.iter().map(|it| Expr { at, ..self.slots[it].clone() }).collect();
        let suffix = format!("{}closure", self.all.cx.dialect.path_separator());
        let name = format!("{}{suffix}", self.heading.name.trim_end_matches(&suffix));
        let class = mono::Class {
            fields: captures.iter().map(|capture| capture.ty).collect(),
            supertypes: vec![self.all.class(ClassKey::Object(ty), origin)],
            has_identity: false,
            aliases: (0..captures.len())
                .filter(|&at| self.in_out.contains(&closure.captures[at]))
                .collect(),
            ..class_named(name.clone())
        };
        let (class, id) = (self.all.classes.push(class), self.all.functions.push(None));
        let class_type = self.all.types.intern(Type::Class(class));
        let hidden = self.heading.hidden || !closure.is_written;
        let heading = Heading { hidden, ..Heading::glue(name, at) };
        let mut inner = Copier::new(self.all, self.body, self.args, id, heading, origin);
        inner.in_out.clone_from(&self.in_out);
        let (_, this) = inner.new_local("closure", class_type, at);
        for (index, (&variable, capture)) in closure.captures.iter().zip(&captures).enumerate() {
            inner.slots.insert(
                variable,
                node(ExprKind::Field(this.clone().into(), index), capture.ty, at),
            );
        }
        let params: Vec<_> = closure.params.iter().map(|&param| (param, ParamMode::Lent)).collect();
        let function =
            inner.finish(&params, &expr.args[0], vec![ParamMode::Lent; params.len() + 1]);
        self.all.functions[id] = Some(function);
        let method = self.all.call_method(ty, origin);
        self.all.add_body(class, method, id);
        self.fill(class, captures, Vec::new(), at)
    }
}
