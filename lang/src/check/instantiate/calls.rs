//! Finds what each call runs, now that the types are known.

use super::expr::Copier;
use super::{Heading, Item, node};
use crate::check::constants::as_leaf;
use crate::check::hierarchy::Method;
use crate::check::symbols::Code;
use crate::check::typed::{self, Target};
use crate::check::types::{Args, Ty};
use crate::mono::{Backing, Callee, Expr, ExprKind, ParamMode, TypeId};

struct Resolved {
    callee: Callee,
    args: Vec<Expr>,
    /// Of the declared function, if there is one.
    modes: Vec<ParamMode>,
}

impl Copier<'_, '_, '_> {
    fn ground_all(&mut self, args: &Args) -> Args {
        if args.is_empty() {
            args.clone()
        } else {
            self.all.cx.types.substitute_all(args, self.args)
        }
    }

    fn resolve(&mut self, target: &Target, call: &typed::Expr) -> Resolved {
        let origin = self.origin(call.at);
        let function = target.function().map(|(func, args)| (func, self.ground_all(args)));
        if let Some((func, args)) = &function {
            self.all.cx.refuse_lent_argument(*func, args, origin);
        }
        let callee = match (target, &function) {
            (Target::Construct(ty, _), constructor) => {
                let item = Item::Construct(self.ground(*ty), constructor.clone());
                Callee::Function(self.all.function(item, origin))
            }
            (_, Some(method))
                if self.all.cx.takes_object(method.0)
                    && let ty = self.ground(call.args[0].ty)
                    && !self.all.cx.is_object(ty) =>
            {
                let method = match target {
                    Target::Dispatch(..) => self.all.implementation(ty, method),
                    _ => method.clone(),
                };
                return self.resolve_on_value(method, ty, call);
            }
            (Target::Direct(code, args), _) => {
                let item = Item::Code(*code, self.ground_all(args));
                Callee::Function(self.all.function(item, origin))
            }
            (_, Some(method)) => Callee::Method(self.all.method(method.clone(), origin)),
            (_, None) => {
                let ty = self.ground(call.args[0].ty);
                Callee::Method(self.all.call_method(ty, origin))
            }
        };
        let modes = function.map(|(func, args)| self.all.cx.modes_of(func, &args));
        // A constructor's `self` is not among the arguments.
        let skipped = usize::from(matches!(target, Target::Construct(..)));
        let modes = modes.map(|mut modes| modes.split_off(skipped)).unwrap_or_default();
        Resolved { callee, args: self.exprs(&call.args), modes }
    }

    /// A call of a trait's method on a struct or enum. A default body gets that in a box, unless it
    /// writes to it.
    fn resolve_on_value(&mut self, method: Method, ty: Ty, call: &typed::Expr) -> Resolved {
        let (func, receiver, origin) = (method.0, &call.args[0], self.origin(call.at));
        let mut modes = self.all.cx.modes_of(func, &method.1);
        let (item, receiver) = if !self.all.cx.takes_object(func) {
            (Item::Code(Code::Function(func), method.1), self.expr(receiver))
        } else if self.all.cx.lends_receiver(func, ty) {
            if self.all.cx.signature(func).is_async {
                self.all.cx.refuse_lending(func, origin);
            }
            modes[0] = ParamMode::InOut;
            (Item::DefaultInPlace(method, ty), self.expr(receiver))
        } else {
            (Item::Code(Code::Function(func), method.1), self.as_object(receiver))
        };
        let callee = Callee::Function(self.all.function(item, origin));
        let args = [receiver].into_iter().chain(self.exprs(&call.args[1..])).collect();
        Resolved { callee, args, modes }
    }

    pub(super) fn call(&mut self, target: &Target, call: &typed::Expr, ty: TypeId) -> Expr {
        if let Target::Direct(code @ Code::Field(..), _) = target
            && let Some(op) = as_leaf(&self.all.cx.body(*code).value)
        {
            return self.expr(&typed::Expr::new(op, [], call.ty, call.at));
        }
        let Resolved { callee, mut args, modes } = self.resolve(target, call);
        self.all.graph.add_call(self.id, callee, call.at);
        // What is written to must be a place. Keeping it means keeping what comes before it too.
        let is_lent = |index: usize| modes.get(index) == Some(&ParamMode::InOut);
        let (last, mut statements) =
            ((0..args.len()).rfind(|&it| is_lent(it) && !args[it].is_place()), Vec::new());
        for (index, arg) in args.iter_mut().enumerate().take(last.map_or(0, |last| last + 1)) {
            if !(is_lent(index) && arg.is_place()) {
                *arg = self.keep(arg.clone(), &mut statements);
            }
        }
        self.block(statements, node(ExprKind::Call(callee, args), ty, call.at))
    }

    pub(super) fn start(
        &mut self,
        backing: Backing,
        target: &Target,
        start: &typed::Expr,
    ) -> ExprKind {
        let Resolved { callee, args, modes } = self.resolve(target, start);
        self.all.graph.add_need(self.id, callee);
        let function = target.function().map(|(func, args)| (func, self.ground_all(args)));
        if function.as_ref().is_some_and(|(func, _)| self.all.cx.signature(*func).is_async) {
            return ExprKind::Start(backing, callee, args);
        }
        // A receiver that is a type parameter may have turned out to be a struct.
        if modes.contains(&ParamMode::InOut) {
            let origin = self.origin(start.at);
            self.all.cx.refuse_lending_to_task("`spawn`", origin);
        }
        // Only an async function can be started, so a plain one gets one that calls it.
        let key =
            (callee, start.args.iter().map(|arg| self.type_id(arg.ty, arg.at)).collect::<Vec<_>>());
        let body = self.all.task_bodies.get(&key).copied().unwrap_or_else(|| {
            let heading = match function {
                Some((func, args)) => self.all.heading(Code::Function(func), &args),
                None => Heading { name: "closure".into(), span: start.at, ..self.heading.clone() },
            };
            let mut params: Vec<_> = key.1.iter().map(|&ty| (ty, ParamMode::Lent)).collect();
            // The receiver may have been put in a box.
            if let (Some(param), Some(arg)) = (params.first_mut(), args.first())
                && let Callee::Function(_) = callee
            {
                param.0 = arg.ty;
            }
            let result = self.type_id(self.all.cx.types.args(start.ty)[0], start.at);
            self.all.forwarder(
                Heading { is_async: true, is_constructor: false, is_task_body: true, ..heading },
                callee,
                &params,
                None,
                result,
            )
        });
        self.all.task_bodies.insert(key, body);
        ExprKind::Start(backing, Callee::Function(body), args)
    }
}
