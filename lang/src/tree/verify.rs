//! Checks the types in a lowered program, which both tiers take on trust.

use super::*;

impl Expr {
    pub fn ty(&self, locals: &PrimaryMap<LocalId, Local>) -> Number {
        match *self {
            Self::Local(local) => locals[local].ty,
            Self::Const(ty, _)
            | Self::Load(ty, _)
            | Self::Settled(ty, ..)
            | Self::Unary(_, ty, _)
            | Self::Binary(_, ty, _)
            | Self::Convert { to: ty, .. }
            | Self::Reinterpret { to: ty, .. } => ty,
            Self::Literal(_) | Self::Statics => REFERENCE,
            Self::ArrayLength(_) | Self::StringLength(_) => Number::I64,
            Self::ClassOf(_) => Number::U32,
            Self::Compare(..)
            | Self::IsAscii(_)
            | Self::IsShared(_)
            | Self::HasOneReference(_)
            | Self::HasRegistered
            | Self::StackIsLow => BOOL,
        }
    }
}

impl Program {
    /// Describes each fault. Any at all is a bug in the checker or in lowering.
    pub fn verify(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for function in self.functions.values() {
            let mut verifier = Verifier { program: self, function, faults: &mut faults };
            for block in function.blocks.values() {
                block.statements.iter().for_each(|statement| verifier.statement(statement));
                verifier.exit(&block.exit);
            }
            function.states.values().for_each(|state| verifier.state(state));
        }
        faults
    }
}

struct Verifier<'a> {
    program: &'a Program,
    function: &'a Function,
    faults: &'a mut Vec<String>,
}

impl Verifier<'_> {
    fn require(&mut self, holds: bool, what: &dyn std::fmt::Debug) {
        if !holds {
            self.faults.push(format!("{}: {what:?}", self.function.name));
        }
    }

    fn expect(&mut self, expr: &Expr, ty: Number) {
        self.require(expr.ty(&self.function.locals) == ty, &(expr, "is not a", ty));
    }

    fn expect_all(&mut self, exprs: &[Expr], types: impl ExactSizeIterator<Item = Number>) {
        self.require(exprs.len() == types.len(), &("wrong count", exprs));
        exprs.iter().zip(types).for_each(|(expr, ty)| self.expect(expr, ty));
    }

    fn operand(&mut self, operand: &Expr) {
        operand.walk(&mut |expr| match expr {
            Expr::Const(ty, word) => self.require(ty.wrap(*word) == *word, expr),
            Expr::Load(_, address) => self.address(address),
            Expr::Unary(_, ty, value)
            | Expr::Convert { from: ty, value, .. }
            | Expr::Reinterpret { from: ty, value, .. } => self.expect(value, *ty),
            Expr::Binary(_, ty, pair) | Expr::Compare(_, ty, pair) => {
                pair.iter().for_each(|operand| self.expect(operand, *ty));
            }
            _ => {}
        });
    }

    fn address(&mut self, address: &Address) {
        self.expect(&address.object, REFERENCE);
        address.index.iter().for_each(|(index, _)| self.expect(index, Number::I64));
    }

    fn statement(&mut self, statement: &Statement) {
        statement.for_each_operand(|operand| self.operand(operand));
        match statement {
            Statement::Set(local, value) => self.expect(value, self.function.locals[*local].ty),
            Statement::Store(ty, address, value) => {
                self.address(address);
                self.expect(value, *ty);
            }
            Statement::Retain { object, .. } | Statement::Release { object, .. } => {
                self.expect(object, REFERENCE);
            }
            Statement::Check(holds, _) => self.expect(holds, BOOL),
            Statement::NewArray(_, _, length) => self.expect(length, Number::I64),
            Statement::Start(_, Callee::Function(callee), args) => self.arguments(*callee, args),
            Statement::New(..)
            | Statement::Start(..)
            | Statement::Native(..)
            | Statement::Mark(_) => {}
        }
    }

    fn arguments(&mut self, callee: FunctionId, args: &[Expr]) {
        let callee = &self.program.functions[callee];
        self.expect_all(args, callee.locals.values().take(callee.params).map(|local| local.ty));
    }

    fn exit(&mut self, exit: &Exit) {
        exit.for_each_operand(|operand| self.operand(operand));
        match exit {
            Exit::Branch(test, ..) => self.expect(test, BOOL),
            Exit::Return { results, .. } => {
                self.expect_all(results, self.function.results.iter().copied());
            }
            Exit::Call(call) => {
                let Callee::Function(id) = call.callee else { return };
                let callee = &self.program.functions[id];
                let results: Vec<_> = call.then.results.iter().copied().map(Expr::Local).collect();
                let suspends =
                    callee.states.values().any(|state| state.kind != StateKind::Unstarted);
                self.arguments(id, &call.args);
                self.expect_all(&results, callee.results.iter().copied());
                self.require(call.state.is_some() || !suspends, &("no state for", call));
            }
            _ => {}
        }
    }

    fn state(&mut self, state: &State) {
        let mut slots: Vec<u32> = state.saved.iter().map(|(_, slot)| *slot).collect();
        slots.sort_unstable();
        slots.push(self.function.frame_slots);
        self.require(slots.is_sorted_by(|low, high| low < high), &("slots clash", &state.saved));
        self.require(state.then.raised.is_some(), &("cannot be cancelled", &state.then));
    }
}
