//! What a call does to its arguments.

use super::state::State;
use super::{Access, Analysis};
use crate::check::rules::generic_copies::Duplication;
use crate::check::rules::generic_copies::library::{self, Effect};
use crate::check::rules::generic_copies::paths::Path;
use crate::check::typed::{Expr, Op, Target};
use crate::check::types::Ty;
use crate::mono::ParamMode;

impl Analysis<'_, '_> {
    pub(super) fn evaluate_call(&mut self, call: &Expr, target: &Target) -> Path {
        let (args, effect) = (&call.args[..], library::get_effect(self.checker, call));
        let type_args = target.function().map(|(_, args)| args.clone()).unwrap_or_default();
        if library::copies_key(self.checker, call) {
            self.require(type_args[0], Duplication::Copy, call.span);
        }
        let mut modes = Vec::new();
        if let Some((func, _)) = target.function() {
            modes.extend(self.checker.signature(func).all_modes());
            // The receiver of a constructor is not among the arguments.
            modes.drain(..modes.len().saturating_sub(args.len()));
        }
        let first_unused = match effect {
            Some(Effect::Element(selector)) => return self.select_element(args, selector),
            Some(Effect::Overwrite(selector)) => {
                let element = self.select_element(args, selector);
                let value = args.last().filter(|_| modes.last() == Some(&ParamMode::Moved));
                self.overwrite(&element, value);
                args.len()
            }
            Some(Effect::Clear) => {
                let container = self.evaluate(&args[0], false);
                self.clear_elements(&container);
                1
            }
            Some(Effect::Inspect) => {
                self.evaluate(&args[0], false);
                1
            }
            Some(Effect::PassThrough(index)) => {
                let receiver = self.evaluate(&args[0], true);
                self.move_from(receiver, type_args[index], args[0].span);
                1
            }
            Some(Effect::Clone) => {
                self.require(args[0].ty, Duplication::Clone, call.span);
                0
            }
            Some(Effect::Append | Effect::Borrow) | None => 0,
        };
        let mut borrowed = Vec::new();
        for (index, arg) in args.iter().enumerate().skip(first_unused) {
            match modes.get(index) {
                Some(ParamMode::Moved) => self.own_value(arg),
                Some(ParamMode::InOut) => {
                    let path = self.borrow_value(arg);
                    self.invalidate_indices_in(&path);
                    self.scope.state.aliases.retain(|_, alias| !alias.overlaps(&path, &[]));
                    borrowed.push((arg, path));
                }
                _ => borrowed.push((arg, self.borrow_value(arg))),
            }
        }
        // The callee reads a borrowed argument after the later arguments have moved out of it.
        if effect != Some(Effect::Append) {
            borrowed.into_iter().for_each(|(arg, path)| self.record_callee_read(arg, path));
        }
        let has_callback = args.iter().any(|arg| self.checker.types.signature(arg.ty).is_some());
        if effect.is_none() || has_callback {
            self.record_access(Access::Call);
        }
        if call.ty == Ty::NEVER {
            self.scope.state = State::unreachable();
        }
        let returns_receiver = target.function().is_some_and(|it| self.checker.returns_self(it.0));
        if returns_receiver { Path::UNKNOWN } else { self.create_root() }
    }

    /// Records a read of `arg`, which is already evaluated to `path`.
    fn record_callee_read(&mut self, arg: &Expr, path: Path) {
        // An unknown path overlaps no exclusive one, but may be within any local that `arg` uses.
        if path.root.is_none() && self.checker.types.has_generic(arg.ty) {
            arg.walk(&mut |part| {
                if let Op::Local(local) = part.op {
                    self.record_access(Access::Read(self.resolve_local(local), part.ty));
                }
            });
        }
        self.record_access(Access::Read(path, arg.ty));
    }

    /// Unlike an assignment, this leaves the container where it is.
    fn clear_elements(&mut self, container: &Path) {
        let old_elements = self.create_root();
        let State { moves, aliases, .. } = &mut self.scope.state;
        let elements = aliases.values_mut().filter(|it| it.steps.len() > container.steps.len());
        let paths = moves.iter_mut().map(|it| &mut it.path).chain(elements);
        paths.for_each(|path| path.rebase(container, &old_elements));
    }
}
