//! The function that sets the statics and calls `main`.

use cranelift_entity::PrimaryMap;

use super::{Heading, Instantiator, Item, completed, node};
use crate::check::constants::as_leaf;
use crate::check::symbols::{Code, FuncId};
use crate::check::types::{Args, Ty};
use crate::mono::{self, Block, Callee, ExprKind, Statement};

impl Instantiator<'_, '_> {
    pub(super) fn into_program(mut self, main: FuncId) -> Option<mono::Program> {
        let at = self.cx.funcs[main].decl.name.span;
        let call =
            Callee::Function(self.function(Item::Code(Code::Function(main), Args::default()), at));
        // An initialiser may have effects, so it runs whether or not its static is used.
        for code in self.cx.checked_code() {
            if let Code::Global(global) = code
                && as_leaf(&self.cx.body(code).value).is_none()
            {
                self.global(global, at);
            }
        }
        self.drain();
        if !self.cx.is_sound() {
            return None;
        }
        let mut statements = self.initialise_statics(at);
        if self.cx.rules.async_is_effect && self.cx.signature(main).is_async {
            let enter = ExprKind::Native(self.cx.library.native("enter_family")?, Vec::new());
            statements.push(Statement::Expr(node(enter, self.type_id(Ty::VOID, at), at)));
        }
        let [result, status] =
            [self.cx.signature(main).result, Ty::I32].map(|ty| self.type_id(ty, at));
        let mut value = node(ExprKind::Call(call, Vec::new()), result, at);
        if result != status {
            statements.push(Statement::Expr(value));
            value = node(ExprKind::Const(0), status, at);
        }
        let block = Block { statements, value: Some(value.into()) };
        let heading = Heading { is_async: true, ..Heading::glue("entry".into(), at) };
        let entry = heading.of(
            Vec::new(),
            PrimaryMap::new(),
            status,
            node(ExprKind::Block(block), status, at),
        );
        let entry = self.functions.push(Some(entry));
        let Self { types, classes, functions, methods, statics, .. } = self;
        Some(mono::Program {
            types,
            classes,
            functions: completed(functions),
            methods,
            statics,
            entry,
        })
    }
}
