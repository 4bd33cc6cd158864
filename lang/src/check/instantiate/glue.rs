//! The bodies that make and destroy an instance.

use crate::check::Checker;
use crate::check::hierarchy::Method;
use crate::check::symbols::Code;
use crate::check::typed::{Body, Builder, Expr, Op, Target};
use crate::check::types::{Head, Ty};
use crate::mono::ParamMode;
use crate::source::Span;
use crate::syntax::ast::Modifier;

impl Checker<'_> {
    /// Gives the fields their defaults, base class first, and then runs the constructor.
    pub(super) fn construction(&mut self, ty: Ty, constructor: Option<Method>, at: Span) -> Body {
        let (mut builder, mut statements) = (Builder::default(), Vec::new());
        let (mut args, mut modes) = (Vec::new(), Vec::new());
        if let Some((func, type_args)) = &constructor {
            let signature = self.signature(*func);
            let params = self.types.substitute_all(&signature.params, type_args);
            args.extend(params.iter().zip(&signature.modes).map(|(&param, &mode)| {
                let arg = builder.parameter(param, at);
                if mode == ParamMode::Moved { arg.then(Op::Move, param) } else { arg }
            }));
            modes.clone_from(&signature.modes);
        }
        let object = builder.keep(Expr::new(Op::New, [], ty, at), &mut statements);
        for (def, class) in self.class_chain(ty).into_iter().rev() {
            let first = self.first_slot(class);
            for (index, &field) in self.fields_of(class).iter().enumerate() {
                let is_made =
                    matches!(self.types.head(field), Head::FixedArray(_)) || self.is_record(field);
                let value = self.field_default(class, index, at);
                let value =
                    value.or_else(|| self.blank(&mut builder, is_made.then_some(field)?, at));
                let is_weak = self.type_defs[def].fields[index].modifiers.has(Modifier::Weak);
                let value = value.map(|it| if is_weak { self.aim_weak(it) } else { it });
                statements.extend(
                    value.map(|it| object.clone().then(Op::Field(first + index), it.ty).assign(it)),
                );
            }
        }
        if let Some((func, type_args)) = constructor {
            args.insert(0, object.clone());
            statements.push(Expr::new(
                Op::Call(Target::Direct(Code::Function(func), type_args)),
                args,
                Ty::VOID,
                at,
            ));
        }
        for (flag, _) in self.destructors(&object) {
            statements.push(flag.assign(Expr::bool(true, at)));
        }
        builder.finish(modes, Expr::block(statements, object))
    }

    /// Runs each destructor, own class first, unless the constructor did not finish.
    pub(super) fn destruction(&mut self, ty: Ty, at: Span) -> Body {
        let mut builder = Builder::default();
        let object = builder.parameter(ty, at);
        let calls = self
            .destructors(&object)
            .into_iter()
            .map(|(flag, call)| flag.choose(call, Expr::void(at)));
        let calls = Expr::block(calls.collect(), Expr::void(at));
        // A closure or handle can still raise in a `drop`, where there is no caller to catch it.
        let root = self.root_exception();
        if root == Ty::ERROR {
            return builder.finish(vec![ParamMode::Lent], calls);
        }
        let caught = builder.temporary(root, at);
        let message = builder.read(caught, at).then(Op::Field(0), Ty::STR);
        let message =
            Expr::text("an exception left a drop: ", at).with(Op::Concat, message, Ty::STR);
        let guarded =
            calls.with(Op::Try(vec![(root, caught)]), message.then(Op::Panic, Ty::VOID), Ty::VOID);
        builder.finish(vec![ParamMode::Lent], guarded)
    }

    /// For each destructor of `object`: the flag that arms it, and its call.
    fn destructors(&mut self, object: &Expr) -> Vec<(Expr, Expr)> {
        let chain = self.class_chain(object.ty).into_iter();
        let armed = chain.filter_map(|(def, class)| {
            let target = Target::Direct(
                Code::Function(self.type_defs[def].destructor?),
                self.types.args(class),
            );
            let flag = self.first_slot(class) + self.slot_count(def) - 1;
            Some((
                object.clone().then(Op::Field(flag), Ty::BOOL),
                object.clone().then(Op::Call(target), Ty::VOID),
            ))
        });
        armed.collect()
    }
}
