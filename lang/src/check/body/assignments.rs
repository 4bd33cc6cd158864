//! Where each name is assigned in a body. Narrowing has to know that ahead of the typing, since
//! a loop or a closure can run an assignment before code that is written above it.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use crate::source::Span;
use crate::syntax::ast::*;

/// Most bodies never ask, so the scan waits for the first question.
#[derive(Default)]
pub struct Assignments<'a> {
    block: Option<&'a Block>,
    value: Option<&'a Expr>,
    found: OnceCell<FxHashMap<&'a str, Sites>>,
}

#[derive(Default)]
struct Sites {
    /// The last byte of each assignment, in order.
    ends: Vec<u32>,
    /// Where the last closure that assigns to an outer variable of this name starts.
    last_closure: u32,
    /// The last place where a `defer` that assigns to it runs.
    last_deferred: u32,
}

impl<'a> Assignments<'a> {
    pub fn in_block(block: &'a Block) -> Self {
        Self { block: Some(block), ..Self::default() }
    }

    pub fn in_value(value: &'a Expr) -> Self {
        Self { value: Some(value), ..Self::default() }
    }

    fn sites(&self, name: &str) -> Option<&Sites> {
        let found = self.found.get_or_init(|| {
            let mut scan = Scan::default();
            self.block.into_iter().for_each(|block| scan.block(block));
            scan.exprs(self.value);
            scan.found
        });
        found.get(name)
    }

    pub fn within(&self, name: &str, span: Span) -> bool {
        self.sites(name).is_some_and(|Sites { ends, .. }| {
            ends.get(ends.partition_point(|&end| end < span.start))
                .is_some_and(|&end| end < span.end)
        })
    }

    pub fn after(&self, name: &str, position: u32) -> bool {
        self.sites(name).is_some_and(|sites| sites.ends.last() >= Some(&position))
    }

    /// Whether a `defer` has yet to assign to it, at `position`.
    pub fn is_deferred(&self, name: &str, position: u32) -> bool {
        self.sites(name).is_some_and(|sites| sites.last_deferred > position)
    }

    /// Whether a closure assigns to the variable that is declared at `declared`.
    pub fn by_closure(&self, name: &str, declared: Span) -> bool {
        self.sites(name).is_some_and(|sites| sites.last_closure > declared.start)
    }
}

#[derive(Default)]
struct Scan<'a> {
    found: FxHashMap<&'a str, Sites>,
    /// The start of the innermost closure, and the variables that it has declared.
    closure: Option<(u32, Vec<&'a str>)>,
    /// Where the outermost `defer` around the node runs, or else zero.
    deferred_to: u32,
}

impl<'a> Scan<'a> {
    fn block(&mut self, block: &'a Block) {
        let outer = self.closure.as_ref().map_or(0, |(_, own)| own.len());
        let deferred_to = self.deferred_to;
        for statement in &block.statements {
            if let StmtKind::Defer(_) = statement.kind {
                self.deferred_to = deferred_to.max(block.span.end);
            }
            self.statement(statement);
            self.deferred_to = deferred_to;
        }
        if let Some((_, own)) = &mut self.closure {
            own.truncate(outer);
        }
    }

    fn statement(&mut self, statement: &'a Stmt) {
        match &statement.kind {
            StmtKind::Let { pattern, value, .. } => {
                self.exprs(value.as_deref());
                if let (PatternKind::Binding(name, _), Some((_, own))) =
                    (&pattern.kind, &mut self.closure)
                {
                    own.push(name);
                }
            }
            StmtKind::Assign { target, value, at, .. } => {
                self.exprs([&**target, value]);
                if let ExprKind::Name(name) = &target.kind {
                    self.note(name, value.span.end.max(at.end));
                }
            }
            StmtKind::Expr(value) | StmtKind::Throw(value) => self.expr(value),
            StmtKind::Return(value) => self.exprs(value.as_deref()),
            StmtKind::Block(block) | StmtKind::Defer(block) => self.block(block),
            StmtKind::If { condition, then, otherwise } => {
                self.expr(condition);
                [then].into_iter().chain(otherwise).for_each(|block| self.block(block));
            }
            StmtKind::While { condition, body } => {
                self.exprs(condition.as_deref());
                self.block(body);
            }
            StmtKind::DoWhile { body, condition } => {
                self.block(body);
                self.expr(condition);
            }
            StmtKind::For { source: head, body, .. }
            | StmtKind::Synchronized { object: head, body } => {
                self.expr(head);
                self.block(body);
            }
            StmtKind::Try { body, catches, finally } => {
                let handlers = catches.iter().map(|catch| &catch.body);
                [body]
                    .into_iter()
                    .chain(handlers)
                    .chain(finally)
                    .for_each(|block| self.block(block));
            }
            StmtKind::Break | StmtKind::Continue => {}
        }
    }

    fn note(&mut self, name: &'a str, end: u32) {
        let sites = self.found.entry(name).or_default();
        sites.ends.push(end - 1);
        sites.last_deferred = sites.last_deferred.max(self.deferred_to);
        if let Some((start, own)) = &self.closure
            && !own.contains(&name)
        {
            sites.last_closure = sites.last_closure.max(*start);
        }
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &'a Expr) {
        use ExprKind::*;
        match &expr.kind {
            Int(_) | Float(_) | Bool(_) | Str(_) | Null | Name(_) | Path(_) => {}
            Prefix(self::Prefix::InOut | self::Prefix::Move, a) if let Name(name) = &a.kind => {
                self.note(name, a.span.end)
            }
            Field(a, _)
            | Prefix(_, a)
            | Cast(_, a, _)
            | Question(a)
            | NewArray { length: a, .. } => {
                self.expr(a);
            }
            Index(a, b) | Infix(_, a, b) | Range { start: a, end: b, .. } => self.exprs([&**a, b]),
            Conditional(a, b, c) => self.exprs([&**a, b, c]),
            New { args: all, .. } | Array(all) => self.exprs(all),
            Call { callee, args, .. } => self.exprs([&**callee].into_iter().chain(args)),
            Struct { fields, .. } => self.exprs(fields.iter().map(|(_, value)| value)),
            Map(entries) => self.exprs(entries.iter().flat_map(|(key, value)| [key, value])),
            Tuple(parts) => self.exprs(parts.iter().map(|part| &part.value)),
            Interpolation(pieces) => self.exprs(pieces.iter().filter_map(|piece| match piece {
                Piece::Value(value, _) => Some(value),
                Piece::Text(_) => None,
            })),
            Match(subject, arms) => {
                self.expr(subject);
                self.exprs(arms.iter().flat_map(|arm| arm.guard.iter().chain([&arm.body])));
            }
            Block(block, value) => {
                self.block(block);
                self.exprs(value.as_deref());
            }
            Lambda(lambda) => {
                let params = lambda.params.iter().map(|param| &*param.name).collect();
                let outer = self.closure.replace((expr.span.start, params));
                self.expr(&lambda.body);
                self.closure = outer;
            }
        }
    }
}
