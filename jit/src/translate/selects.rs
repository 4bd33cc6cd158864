//! Turns a branch that only chooses an integer into a conditional move. Such choices, a minimum
//! for one, often follow the data, and no processor predicts that.

use cranelift_codegen::ir::InstBuilder;
use hotframe_lang::number::BinaryOp;
use hotframe_lang::tree::{BlockId, Exit, Expr, LocalId, Statement};

use super::Translator;
use super::locals::Home;
use crate::limits::MAX_SPECULATED_NODES;

/// A block that only assigns one local.
#[derive(Clone, Copy)]
struct Arm<'a> {
    block: BlockId,
    local: LocalId,
    value: &'a Expr,
    next: BlockId,
}

impl<'a> Translator<'a> {
    /// Ends the block, and does the work of its arms, if the branch is such a choice.
    pub(super) fn try_select(&mut self, condition: &Expr, sides: [BlockId; 2]) -> bool {
        let arms = sides.map(|side| self.arm(side));
        let Some(Arm { local, next, .. }) = arms[0].or(arms[1]) else { return false };
        let fits = |side: usize| {
            sides[side] == next
                || arms[side].is_some_and(|arm| (arm.local, arm.next) == (local, next))
        };
        if !fits(0) || !fits(1) {
            return false;
        }
        let (test, ty) = (self.test(condition, true), self.type_of(local));
        let [then, otherwise] = arms.map(|arm| match arm {
            Some(arm) => {
                self.absorbed.insert(arm.block);
                self.operand(arm.value, ty)
            }
            None => self.get(local),
        });
        let chosen = self.builder.ins().select(test, then, otherwise);
        self.set(local, chosen);
        self.jump(self.block(next));
        true
    }

    fn arm(&self, id: BlockId) -> Option<Arm<'a>> {
        let block = &self.function.blocks[id];
        let ([Statement::Set(local, value)], Exit::Jump(next)) =
            (&block.statements[..], &block.exit)
        else {
            return None;
        };
        let in_register = matches!(self.locals.homes[*local], Home::Variable(_));
        let is_private = self.flow.edges_into[id] == 1 && !block.cold;
        (is_private && in_register && !self.type_of(*local).is_float() && is_cheap(value))
            .then_some(Arm { block: id, local: *local, value, next: *next })
    }
}

/// Whether it is safe and quick to work out even if it is not wanted.
fn is_cheap(value: &Expr) -> bool {
    let (mut nodes, mut is_safe) = (0, true);
    value.walk(&mut |node| {
        nodes += 1;
        is_safe &= match node {
            Expr::Const(..) | Expr::Local(_) | Expr::Literal(_) => true,
            Expr::Binary(BinaryOp::Divide | BinaryOp::Remainder, _, operands) => {
                matches!(operands[1], Expr::Const(_, divisor) if divisor.is_power_of_two())
            }
            Expr::Unary(_, ty, _) | Expr::Binary(_, ty, _) | Expr::Compare(_, ty, _) => {
                !ty.is_float()
            }
            Expr::Convert { from, to, .. } => !from.is_float() && !to.is_float(),
            _ => false,
        };
    });
    is_safe && nodes <= MAX_SPECULATED_NODES
}
