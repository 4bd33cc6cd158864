//! Visits the parts of an expression.

use super::{Catch, Expr, ExprKind, Statement};

/// Calls `$visit` with each expression directly inside `$kind`, by a shared or `mut` reference.
macro_rules! for_each_child {
    ($kind:expr, $visit:ident $(, $mutable:tt)?) => {{
        use ExprKind::*;
        match & $($mutable)? $kind {
            Const(_) | Str(_) | Zero | Local(_) | Statics | Current | New(_) => {}
            Field(only, _)
            | Part(only, _)
            | Present(only)
            | Move(only)
            | CopyOnWrite(only)
            | Unary(_, only)
            | Not(only)
            | Convert(only)
            | CaseOf(only)
            | Payload { union: only, .. }
            | NewArray(only)
            | Length(only)
            | Is(only, _)
            | Downcast(only)
            | Loop(only)
            | Labelled(_, only)
            | Break(_, only)
            | Return(only)
            | Throw(only)
            | Panic(only) => $visit(only),
            Element(left, right)
            | Assign { place: left, value: right }
            | Binary(_, left, right)
            | Compare(_, left, right) => [left, right].into_iter().for_each(|child| $visit(child)),
            Concat(all)
            | Record(all)
            | Case(_, all)
            | Array(all)
            | Call(_, all)
            | Start(_, _, all)
            | Native(_, all)
            | Intrinsic(_, all) => all.into_iter().for_each($visit),
            Block(super::Block { statements, value }) => {
                use Statement::*;
                for Let(_, child) | Expr(child) | Defer(child) | DeferFirst(child) in statements {
                    $visit(child);
                }
                value.into_iter().for_each(|child| $visit(child));
            }
            If(test, then, otherwise) => {
                [test, then, otherwise].into_iter().for_each(|child| $visit(child));
            }
            Switch { value, arms, default } => {
                [value, default].into_iter().for_each(|child| $visit(child));
                arms.into_iter().for_each(|(_, arm)| $visit(arm));
            }
            Try(body, catches) => {
                $visit(body);
                catches.into_iter().for_each(|Catch { body, .. }| $visit(body));
            }
        }
    }};
}

impl Expr {
    /// Calls `visit` with this expression and all inside it, outermost first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        let mut walk = |child: &'a Expr| child.walk(visit);
        for_each_child!(self.kind, walk);
    }

    /// As `walk`, but innermost first, so that what `visit` puts in is not visited.
    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        let mut walk = |child: &mut Expr| child.walk_mut(visit);
        for_each_child!(self.kind, walk, mut);
        visit(self);
    }

    /// The direct operands, in order of evaluation. The arms of a choice follow its condition.
    pub fn collect_children_mut<'a>(&'a mut self) -> Vec<&'a mut Expr> {
        let mut children = Vec::new();
        let mut push = |child: &'a mut Expr| children.push(child);
        for_each_child!(self.kind, push, mut);
        children
    }

    /// The last thing that it does, inside any blocks.
    pub fn ending(&self) -> &Expr {
        let ExprKind::Block(block) = &self.kind else { return self };
        block
            .value
            .as_deref()
            .or(block.statements.last().map(Statement::expr))
            .map_or(self, Self::ending)
    }

    pub fn ends_in_failure(&self) -> bool {
        matches!(self.ending().kind, ExprKind::Throw(_) | ExprKind::Panic(_))
    }

    /// The local, field or element that a place is part of.
    pub fn place_root(&self) -> &Expr {
        match &self.kind {
            ExprKind::Part(whole, _) | ExprKind::Present(whole) => whole.place_root(),
            _ => self,
        }
    }

    pub fn is_place(&self) -> bool {
        matches!(
            self.place_root().kind,
            ExprKind::Local(_) | ExprKind::Field(..) | ExprKind::Element(..)
        )
    }
}

impl Statement {
    pub fn expr(&self) -> &Expr {
        let (Self::Let(_, expr) | Self::Expr(expr) | Self::Defer(expr) | Self::DeferFirst(expr)) =
            self;
        expr
    }
}
