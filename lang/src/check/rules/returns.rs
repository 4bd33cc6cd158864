//! Beans decides by the shape of a body whether it returns, and whether it returns `self`.

use crate::check::Checker;
use crate::check::symbols::FuncId;
use crate::check::types::Ty;
use crate::syntax::ast::{Block, Expr, ExprKind, Stmt, StmtKind, TypeKind};

/// The blocks of which a statement runs at most one, and whether it must run one.
fn branches(statement: &Stmt) -> (Vec<&Block>, bool) {
    match &statement.kind {
        StmtKind::Block(block) => (vec![block], true),
        StmtKind::If { then, otherwise, .. } => {
            ([then].into_iter().chain(otherwise).collect(), otherwise.is_some())
        }
        StmtKind::Expr(value) => arms(value),
        _ => (Vec::new(), false),
    }
}

fn arms(value: &Expr) -> (Vec<&Block>, bool) {
    match &value.kind {
        ExprKind::Block(block, _) => (vec![block], true),
        ExprKind::Match(_, all) => {
            let (blocks, musts): (Vec<_>, Vec<_>) = all.iter().map(|arm| arms(&arm.body)).unzip();
            (blocks.concat(), !musts.contains(&false))
        }
        _ => (Vec::new(), false),
    }
}

pub fn always_returns(block: &Block) -> bool {
    block.statements.iter().any(|statement| match (&statement.kind, branches(statement)) {
        (StmtKind::Return(_), _) => true,
        (StmtKind::While { condition: None, body }, _) => !breaks(body),
        (_, (blocks, runs_one)) => runs_one && blocks.into_iter().all(always_returns),
    })
}

fn breaks(block: &Block) -> bool {
    block.statements.iter().any(|statement| {
        matches!(statement.kind, StmtKind::Break) || branches(statement).0.into_iter().any(breaks)
    })
}

impl Checker<'_> {
    /// Whether this is a method whose result is written `Self`, and stands for its receiver.
    pub(in crate::check) fn returns_self(&self, func: FuncId) -> bool {
        let result = self.funcs[func].decl.result.as_ref().map(|ty| &ty.kind);
        matches!(result, Some(TypeKind::Named(path)) if *path.names[0] == *"Self")
            && self.rules.returns_by_shape
            && self.takes_object(func)
    }

    /// Whether `value` is `self`, or a chain of calls on it that return `Self`.
    pub(in crate::check) fn is_self(&mut self, value: &Expr, this: Ty) -> bool {
        match &value.kind {
            ExprKind::Name(name) => matches!(&**name, "self" | "super"),
            ExprKind::Call { callee, .. } if let ExprKind::Field(object, name) = &callee.kind => {
                self.find_method(this, name).is_some_and(|(func, _)| self.returns_self(func))
                    && self.is_self(object, this)
            }
            _ => false,
        }
    }
}
