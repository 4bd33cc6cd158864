//! Finds the inherited methods that would copy a `unique` receiver.
//!
//! A method of an interface or of a copyable base class is typed with a copyable `self`.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;

use super::{Duplication, Requirement};
use crate::check::symbols::{Code, FuncId};
use crate::check::typed::{Expr, Op, Target};
use crate::check::types::{Head, Ty};
use crate::check::{Checker, codes};
use crate::mono::LocalId;
use crate::source::Span;

/// Reports `call` if it copies a `unique` receiver. A generic receiver gives a requirement instead.
pub(super) fn check_call(checker: &mut Checker, call: &Expr) -> Option<Requirement> {
    let (Op::Call(target) | Op::Start(_, target)) = &call.op else { return None };
    let func = target.function().filter(|it| checker.takes_object(it.0))?.0;
    let class = match target {
        Target::Construct(class, _) => *class,
        _ => strip_upcasts(call.args.first()?).ty,
    };
    let is_generic = matches!(checker.types.head(class), Head::Generic(..));
    if !is_generic && !checker.is_move_only(class) {
        return None;
    }
    let at = Search { checker, class, visited: FxHashSet::default() }.find_in_callee(target)?;
    if is_generic {
        return Some(Requirement { ty: class, duplication: Duplication::Copy, at });
    }
    let (name, class) = (&checker.funcs[func].decl.name.text, checker.show(class));
    let message = format!("`{name}` may copy its `self`, and {class} is move-only");
    checker.error(codes::BAD_MOVE, call.span, message);
    checker.label(at, "copied here");
    checker.help("a method that returns `self` can declare its result as `Self`");
    None
}

fn strip_upcasts(expr: &Expr) -> &Expr {
    if matches!(expr.op, Op::Upcast) { strip_upcasts(&expr.args[0]) } else { expr }
}

/// A search for a copy of `self`, where `self` is an instance of `class`.
struct Search<'c, 'a> {
    checker: &'c mut Checker<'a>,
    class: Ty,
    visited: FxHashSet<FuncId>,
}

impl Search<'_, '_> {
    fn find_in_callee(&mut self, target: &Target) -> Option<Span> {
        let mut func = target.function()?.0;
        if let Target::Dispatch(..) = target {
            func = self.checker.overrider(self.class, func).map_or(func, |method| method.0);
        }
        let (code, this) = (Code::Function(func), self.checker.funcs[func].site.this?);
        // Typing has already refused each copy of a move-only `self`.
        if self.checker.is_library(code)
            || self.checker.funcs[func].decl.body.is_none()
            || self.checker.is_move_only(this)
            || !self.visited.insert(func)
        {
            return None;
        }
        let body = self.checker.body(code);
        self.find_in_expr(&body.value, true, self.checker.returns_self(func))
    }

    /// `is_borrowed` says whether `expr` is only borrowed, and `returns_self` whether results are.
    fn find_in_expr(&mut self, expr: &Expr, is_borrowed: bool, returns_self: bool) -> Option<Span> {
        if !is_borrowed && self.is_self(expr) {
            return Some(expr.span);
        }
        let borrowed_count = match &expr.op {
            Op::Call(target) | Op::Start(_, target) if self.is_call_on_self(expr, target) => {
                if let Some(at) = self.find_in_callee(target) {
                    return Some(at);
                }
                1
            }
            Op::Field(_) | Op::Is(_) | Op::Compare(_) | Op::Structural(_) => expr.args.len(),
            Op::Upcast | Op::Downcast | Op::If | Op::Switch(_) if is_borrowed => expr.args.len(),
            Op::Block => expr.args.len().saturating_sub(usize::from(!is_borrowed)),
            Op::Return => usize::from(returns_self),
            _ => 0,
        };
        let returns_self = returns_self && !matches!(expr.op, Op::Closure(_));
        let mut operands = expr.args.iter().enumerate();
        operands
            .find_map(|(index, arg)| self.find_in_expr(arg, index < borrowed_count, returns_self))
    }

    fn is_call_on_self(&self, call: &Expr, target: &Target) -> bool {
        !matches!(target, Target::Construct(..))
            && target.function().is_some_and(|it| self.checker.takes_object(it.0))
            && call.args.first().is_some_and(|receiver| self.is_self(receiver))
    }

    /// Whether `expr` is `self`, or a chain of calls on it that return `Self`.
    fn is_self(&self, expr: &Expr) -> bool {
        match &expr.op {
            Op::Local(local) => *local == LocalId::new(0),
            Op::Upcast | Op::Downcast => self.is_self(&expr.args[0]),
            Op::Call(target) => {
                target.function().is_some_and(|it| self.checker.returns_self(it.0))
                    && self.is_call_on_self(expr, target)
            }
            _ => false,
        }
    }
}
