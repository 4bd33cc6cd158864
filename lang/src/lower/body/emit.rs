//! Adds locals, blocks and statements to the function being built.

use super::{Body, Diverged, Flow};
use crate::number::Number;
use crate::source::Span;
use crate::tree::{Block, BlockId, Exit, Expr, Local, LocalId, Panic, Site, SiteId, Statement};

impl<'a> Body<'a, '_> {
    pub(super) fn new_local(&mut self, ty: Number, name: &str) -> LocalId {
        self.function.locals.push(Local { ty, name: name.into() })
    }

    pub(super) fn new_block(&mut self) -> BlockId {
        let block =
            Block { statements: Vec::new(), exit: Exit::Unreachable, heads: None, cold: self.cold };
        self.function.blocks.push(block)
    }

    pub(super) fn cold_block(&mut self) -> BlockId {
        let block = self.new_block();
        self.function.blocks[block].cold = true;
        block
    }

    pub(super) fn emit(&mut self, statement: Statement) {
        self.function.blocks[self.block].statements.push(statement);
    }

    /// The caller must move on to another block before it emits anything more.
    pub(super) fn end_block(&mut self, exit: Exit) {
        self.function.blocks[self.block].exit = exit;
    }

    pub(super) fn diverge<T>(&mut self, exit: Exit) -> Flow<T> {
        self.end_block(exit);
        Err(Diverged)
    }

    /// Fills another block, and comes back to this one.
    pub(super) fn in_block<T>(&mut self, block: BlockId, fill: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.block, self.cold);
        (self.block, self.cold) = (block, self.function.blocks[block].cold);
        let result = fill(self);
        (self.block, self.cold) = outer;
        result
    }

    /// Emits code that runs only if `test` holds, which it rarely does.
    pub(super) fn rarely(&mut self, test: Expr, then: impl FnOnce(&mut Self) -> Flow<()>) {
        let rare = self.cold_block();
        self.only_if(test, rare, then);
    }

    pub(super) fn when(&mut self, test: Expr, then: impl FnOnce(&mut Self)) {
        let block = self.new_block();
        self.only_if(test, block, |body| {
            then(body);
            Ok(())
        });
    }

    pub(super) fn only_if(
        &mut self,
        test: Expr,
        block: BlockId,
        then: impl FnOnce(&mut Self) -> Flow<()>,
    ) {
        let after = self.new_block();
        self.end_block(Exit::Branch(test, block, after));
        self.in_block(block, |body| {
            if then(body).is_ok() {
                body.end_block(Exit::Jump(after));
            }
        });
        self.block = after;
    }

    /// A new local that holds what `expr` is now.
    pub(super) fn spill(&mut self, expr: Expr) -> Expr {
        let local = self.new_local(expr.ty(&self.function.locals), "");
        self.emit(Statement::Set(local, expr));
        Expr::Local(local)
    }

    /// An expression that will keep the value that `expr` has now.
    pub(super) fn freeze(&mut self, expr: Expr) -> Expr {
        match expr {
            Expr::Local(local) if self.variables.contains(local) => self.spill(expr),
            _ => self.atom(expr),
        }
    }

    /// An expression that is free to repeat.
    pub(super) fn atom(&mut self, expr: Expr) -> Expr {
        match expr {
            Expr::Const(..) | Expr::Local(_) | Expr::Literal(_) | Expr::Statics => expr,
            _ => self.spill(expr),
        }
    }

    pub(super) fn service(&mut self, result: Option<LocalId>, name: &'static str, args: Vec<Expr>) {
        let native = self.tables.service(name);
        self.emit(Statement::Native(result, native, args));
    }

    pub(super) fn service_value(
        &mut self,
        ty: Number,
        name: &'static str,
        args: Vec<Expr>,
    ) -> Expr {
        let result = self.new_local(ty, "");
        self.service(Some(result), name, args);
        Expr::Local(result)
    }

    pub(super) fn site(&mut self, span: Span) -> SiteId {
        let (function, inlined_at) = (self.here().summary.name.clone(), self.here().inlined_at);
        self.tables.sites.push(Site { span, function, inlined_at })
    }

    pub(super) fn check(
        &mut self,
        holds: Expr,
        message: &'static str,
        details: Vec<Expr>,
        at: Span,
    ) {
        if !matches!(holds, Expr::Const(_, 1)) {
            let holds = self.unlock_unless(holds);
            let message = Expr::Literal(self.tables.literal(message.as_bytes()));
            let site = self.site(at);
            self.emit(Statement::Check(holds, Box::new(Panic { message, details, site })));
        }
    }
}
