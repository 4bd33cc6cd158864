//! Makes a trait's default body work on a struct in place, since a box would hold only a copy.

use cranelift_entity::EntityRef;

use crate::check::Checker;
use crate::check::symbols::{Code, FuncId};
use crate::check::typed::{Body, Expr, Op, Target};
use crate::check::types::Ty;
use crate::mono::{LocalId, ParamMode};

impl Checker<'_> {
    /// The body of `func`, with a `mut self` of the struct `ty`.
    pub(super) fn default_in_place(&mut self, func: FuncId, ty: Ty) -> Body {
        let mut body = Body::clone(&self.body(Code::Function(func)));
        (body.params[0], body.locals[LocalId::new(0)].ty) = (ParamMode::InOut, ty);
        self.retype_self(&mut body.value, ty);
        body
    }

    /// Methods are called on the struct itself. Any other use of `self` gets it as the trait.
    fn retype_self(&mut self, expr: &mut Expr, ty: Ty) {
        if is_self(expr) {
            *expr = Expr { ty, ..expr.clone() }.then(Op::Upcast, expr.ty);
            return;
        }
        let mut is_on_self = false;
        if let Op::Call(target) | Op::Start(_, target) = &expr.op {
            is_on_self = self.is_method(target) && is_self(&expr.args[0]);
            self.refuse_lending_a_box(target, &expr.args, ty);
        }
        if is_on_self {
            expr.args[0].ty = ty;
        }
        for operand in &mut expr.args[usize::from(is_on_self)..] {
            self.retype_self(operand, ty);
        }
    }

    /// A `mut T` would write through to a struct, but `self` is passed as the trait.
    fn refuse_lending_a_box(&mut self, target: &Target, args: &[Expr], ty: Ty) {
        let Some((func, _)) = target.function() else { return };
        let signature = self.signature(func);
        for (arg, &mode) in args.iter().rev().zip(signature.modes.iter().rev()) {
            if is_self(arg) && mode == ParamMode::InOut {
                let message =
                    format!("a trait's body cannot lend `{}` to a `mut` parameter", self.show(ty));
                self.refuse_part(arg.at, message);
                self.help("the callee would write to a copy: give the struct this method itself");
            }
        }
    }

    fn is_method(&self, target: &Target) -> bool {
        !matches!(target, Target::Construct(..))
            && target.function().is_some_and(|(func, _)| self.takes_object(func))
    }
}

fn is_self(expr: &Expr) -> bool {
    matches!(expr.op, Op::Local(local) if local.index() == 0)
}
