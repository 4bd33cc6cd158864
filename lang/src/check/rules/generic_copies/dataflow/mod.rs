//! Finds the values that one generic body duplicates.
//!
//! Reading a place into an owning position is a *provisional move*. It stays a move if the place is
//! overwritten, or dies with its owner, before anything can read it again. Otherwise it is a copy.

mod calls;
mod state;

use rustc_hash::FxHashMap;

use state::{ProvisionalMove, State};

use super::library::Selector;
use super::paths::{Path, Projection};
use super::{Duplication, Requirement, erases_non_send, find_deciding_generics};
use crate::check::symbols::{Code, TypeDef};
use crate::check::typed::{Body, Expr, Local, Op, Role, Structural};
use crate::check::types::{Head, Ty};
use crate::check::{Checker, codes};
use crate::mono::{Label, LocalId};
use crate::source::Span;

#[derive(Clone)]
enum Access {
    Read(Path, Ty),
    /// Other code runs, and may read any place that is not exclusive.
    Call,
}

/// What is known within one function, closure or `defer`.
#[derive(Default)]
struct Scope {
    state: State,
    /// Roots below this number belong to an enclosing scope.
    first_root: usize,
    /// Each open label, the joined states of its breaks, and whether its value is owned.
    labels: Vec<(Label, State, bool)>,
    /// For each open loop, the counters that it advances.
    cursors: Vec<Vec<Path>>,
    /// The accesses within the open loops.
    accesses: Vec<Access>,
}

struct Analysis<'c, 'a> {
    checker: &'c mut Checker<'a>,
    body: &'c Body,
    variables: FxHashMap<LocalId, Path>,
    receiver_root: Option<usize>,
    root_count: usize,
    scope: Scope,
    requirements: Vec<Requirement>,
}

pub(super) fn analyse(checker: &mut Checker, code: Code, body: &Body) -> Vec<Requirement> {
    let has_receiver = matches!(code, Code::Function(func) if checker.funcs[func].has_receiver);
    let mut analysis = Analysis {
        checker,
        body,
        variables: FxHashMap::default(),
        receiver_root: has_receiver.then_some(0),
        root_count: 0,
        scope: Scope::default(),
        requirements: Vec::new(),
    };
    body.locals.keys().take(body.params.len()).for_each(|param| analysis.declare(param));
    analysis.return_value(&body.value);
    analysis.requirements
}

impl Analysis<'_, '_> {
    fn create_root(&mut self) -> Path {
        self.root_count += 1;
        Path { root: Some(self.root_count - 1), is_root_owned: true, steps: Vec::new() }
    }

    fn declare(&mut self, local: LocalId) {
        let Local { role, ty, .. } = self.body.locals[local];
        let is_root_owned = role != Role::InOut && (role != Role::Borrowed || ty.is_primitive());
        let path = Path { is_root_owned, ..self.create_root() };
        self.variables.insert(local, path);
    }

    fn require(&mut self, ty: Ty, duplication: Duplication, at: Span) {
        self.requirements.push(Requirement { ty, duplication, at });
    }

    fn conflicts(&self, moved: &ProvisionalMove, access: &Access, cursors: &[Path]) -> bool {
        match access {
            Access::Call => !moved.path.is_exclusive(),
            Access::Read(path, ty) => {
                moved.path.overlaps(path, cursors)
                    || (self.checker.types.has_generic(*ty) && moved.path.may_alias(path, cursors))
            }
        }
    }

    /// Turns each provisional move that `is_copy` into a requirement.
    fn confirm_copies(&mut self, is_copy: impl Fn(&Self, &ProvisionalMove) -> bool) {
        for moved in std::mem::take(&mut self.scope.state.moves) {
            if is_copy(self, &moved) {
                self.require(moved.ty, Duplication::Copy, moved.at);
            } else {
                self.scope.state.moves.push(moved);
            }
        }
    }

    fn record_access(&mut self, access: Access) {
        self.confirm_copies(|this, moved| this.conflicts(moved, &access, &[]));
        if let Access::Call = access {
            self.scope.state.invalidate_indices(|index| !index.is_exclusive());
        }
        if !self.scope.cursors.is_empty() {
            self.scope.accesses.push(access);
        }
    }

    fn borrow_value(&mut self, expr: &Expr) -> Path {
        let path = self.evaluate(expr, false);
        self.record_access(Access::Read(path.clone(), expr.ty));
        path
    }

    fn own_value(&mut self, expr: &Expr) {
        let path = self.evaluate(expr, true);
        self.move_from(path, expr.ty, expr.span);
    }

    fn move_from(&mut self, path: Path, ty: Ty, at: Span) {
        self.record_access(Access::Read(path.clone(), ty));
        let generics = find_deciding_generics(self.checker, ty, Duplication::Copy);
        if generics.is_some_and(|generics| !generics.is_empty()) {
            self.scope.state.moves.push(ProvisionalMove { path, ty, at });
        }
    }

    /// Stores `value`, if any, in `target`. Whatever refers to the old value now owns it.
    fn overwrite(&mut self, target: &Path, value: Option<&Expr>) {
        let mut source = value.map(|value| self.evaluate(value, true));
        let old_value = self.create_root();
        let paths = self.scope.state.iter_paths().chain(&mut source);
        paths.for_each(|path| path.rebase(target, &old_value));
        self.confirm_copies(|_, moved| {
            moved.path.steps.len() < target.steps.len() && moved.path.overlaps(target, &[])
        });
        if let (Some(source), Some(value)) = (source, value) {
            self.move_from(source, value.ty, value.span);
        }
        self.invalidate_indices_in(target);
    }

    fn invalidate_indices_in(&mut self, changed: &Path) {
        let get_last_projection = |path: &Path| path.steps.last().map(|it| it.projection.clone());
        self.scope.state.invalidate_indices(|index| {
            index.overlaps(changed, &[])
                || (get_last_projection(index) == get_last_projection(changed)
                    && index.may_alias(changed, &[]))
        });
    }

    fn return_value(&mut self, value: &Expr) {
        self.own_value(value);
        let state = std::mem::replace(&mut self.scope.state, State::unreachable());
        for ProvisionalMove { path, ty, at } in state.moves {
            let is_in_receiver = self.scope.first_root == 0
                && path.root.is_some_and(|root| self.receiver_root == Some(root))
                && !path.has_aliased_step();
            if is_in_receiver {
                self.require(ty, Duplication::CopyFromReceiver, at);
            } else if !path.is_exclusive() {
                self.require(ty, Duplication::Copy, at);
            }
        }
        self.record_access(Access::Call);
    }

    /// Returns the place that holds the value of `expr`, without accessing that place.
    /// `is_owned` says whether `expr` is in an owning position.
    fn evaluate(&mut self, expr: &Expr, is_owned: bool) -> Path {
        match (&expr.op, &expr.args[..]) {
            (&Op::Local(local), _) => return self.resolve_local(local),
            (Op::Global(_), _) => return Path::UNKNOWN,
            // `get` wraps an element in an `Option`, so that must not count as a step.
            (Op::Payload { .. }, [whole]) if self.checker.held_by("Option", whole.ty).is_some() => {
                return self.evaluate(whole, false);
            }
            (&(Op::Field(index) | Op::Part(index) | Op::Payload { index, .. }), [whole]) => {
                let path = self.evaluate(whole, false);
                let is_aliased = self.is_aliased(whole.ty) || self.may_have_destructor(whole.ty);
                return path.project(Projection::Field(index), is_aliased);
            }
            (Op::Element, operands) => return self.select_element(operands, Selector::Argument),
            (Op::Upcast | Op::Downcast, [value]) => {
                self.check_conversion(expr, is_owned);
                return self.evaluate(value, is_owned);
            }
            (Op::Block, [statements @ .., value]) => {
                statements.iter().for_each(|statement| _ = self.borrow_value(statement));
                let path = self.evaluate(value, is_owned);
                for statement in statements {
                    if let Op::Let(local) = statement.op {
                        self.scope.state.aliases.remove(&local);
                    }
                }
                return path;
            }
            (Op::If | Op::Switch(_), [test, arms @ ..]) => {
                self.borrow_value(test);
                return self.evaluate_arms(arms, is_owned);
            }
            (&Op::Labelled(label), [body]) => {
                self.scope.labels.push((label, State::unreachable(), is_owned));
                self.evaluate_arm(body, is_owned);
                let (_, breaks, _) = self.scope.labels.pop().expect("it was pushed above");
                self.scope.state.join(breaks);
                return if is_owned { self.create_root() } else { Path::UNKNOWN };
            }
            (&Op::Break(label), [value]) => self.evaluate_break(label, value),
            (Op::Loop, [body]) => self.evaluate_loop(body),
            (Op::Return, [value]) => self.return_value(value),
            (&Op::Let(local), [value]) => self.bind_local(local, value),
            (Op::Assign, [target, value]) => self.evaluate_assignment(target, value),
            (Op::Move, [variable]) => {
                let path = self.borrow_value(variable);
                self.scope.state.aliases.retain(|_, alias| !alias.overlaps(&path, &[]));
            }
            (Op::Closure(closure), [body]) => self.evaluate_deferred(&closure.params, body),
            (Op::Defer | Op::DeferFirst, [body]) => self.evaluate_deferred(&[], body),
            (Op::Record | Op::Case(_) | Op::Array, parts) => {
                parts.iter().for_each(|part| self.own_value(part));
            }
            (Op::Structural(Structural::Clone), [value]) => {
                self.borrow_value(value);
                self.require(value.ty, Duplication::Clone, expr.span);
            }
            (Op::Call(target) | Op::Start(_, target), _) => {
                return self.evaluate_call(expr, target);
            }
            (_, operands) => operands.iter().for_each(|operand| _ = self.borrow_value(operand)),
        }
        if expr.ty == Ty::NEVER || matches!(expr.op, Op::Panic) {
            self.scope.state = State::unreachable();
        }
        self.create_root()
    }

    fn resolve_local(&self, local: LocalId) -> Path {
        let known = self.scope.state.aliases.get(&local).or(self.variables.get(&local));
        let mut path = known.cloned().unwrap_or(Path::UNKNOWN);
        path.is_root_owned &=
            !self.body.locals[local].is_captured && path.root >= Some(self.scope.first_root);
        path
    }

    /// Whether a value of type `ty` is a reference that may have copies.
    fn is_aliased(&mut self, ty: Ty) -> bool {
        self.checker.is_object(ty) && !self.checker.is_move_only(ty)
    }

    /// Whether dropping a value of type `ty` may run a user's `deinit`, which can read its fields.
    fn may_have_destructor(&mut self, ty: Ty) -> bool {
        let checker = &mut *self.checker;
        let Some(class) = checker.types.definition(ty) else { return false };
        checker.type_defs.keys().any(|other| {
            let TypeDef { ty: other_ty, destructor, .. } = checker.type_defs[other];
            destructor.is_some_and(|func| !checker.is_library(Code::Function(func)))
                && (checker.ancestor(ty, other).is_some()
                    || checker.ancestor(other_ty, class).is_some())
        })
    }

    /// `operands` are a container and, if `selector` asks for one, an index.
    fn select_element(&mut self, operands: &[Expr], selector: Selector) -> Path {
        let container = self.evaluate(&operands[0], false);
        let projection = match selector {
            Selector::First => Projection::ConstantIndex(0),
            Selector::Unknown => Projection::UnknownIndex,
            Selector::Argument => self.evaluate_index(&operands[1]),
        };
        container.project(projection, self.is_aliased(operands[0].ty))
    }

    fn evaluate_index(&mut self, index: &Expr) -> Projection {
        match (&index.op, &index.args[..]) {
            (&Op::Int(value), _) => Projection::ConstantIndex(value),
            (&Op::Binary(op), [left, right]) if index.ty.integer().is_some() => {
                let operands = [left, right].map(|operand| self.evaluate_index(operand));
                if operands.contains(&Projection::UnknownIndex) {
                    Projection::UnknownIndex
                } else {
                    Projection::ComputedIndex(op, Box::new(operands))
                }
            }
            _ => match self.borrow_value(index) {
                path if path.is_known() => Projection::VariableIndex(path),
                _ => Projection::UnknownIndex,
            },
        }
    }

    fn check_conversion(&mut self, conversion: &Expr, is_owned: bool) {
        let (from, to, at) = (conversion.args[0].ty, conversion.ty, conversion.span);
        if matches!(self.checker.types.head(from), Head::Generic(..)) && self.is_aliased(to) {
            self.require(from, Duplication::Copy, at);
        } else if is_owned && erases_non_send(self.checker, conversion) {
            let (from, to) = (self.checker.show(from), self.checker.show(to));
            let message = format!("{from} is not Send, so it cannot become a {to}, which is");
            self.checker.error(codes::NOT_SENDABLE, at, message);
            self.checker.help("a generic `unique class` is Send only if its type arguments are");
        }
    }

    /// Returns whether the value of `arm` needs no place to describe it.
    fn evaluate_arm(&mut self, arm: &Expr, is_owned: bool) -> bool {
        if is_owned {
            self.own_value(arm);
            return true;
        }
        let first_root = self.root_count;
        let path = self.borrow_value(arm);
        self.scope.state.is_unreachable || (path.is_exclusive() && path.root >= Some(first_root))
    }

    fn evaluate_arms(&mut self, arms: &[Expr], is_owned: bool) -> Path {
        let (entry, mut exit) = (self.scope.state.clone(), State::unreachable());
        let mut is_temporary = true;
        for arm in arms {
            self.scope.state = entry.clone();
            is_temporary &= self.evaluate_arm(arm, is_owned);
            exit.join(std::mem::take(&mut self.scope.state));
        }
        self.scope.state = exit;
        if is_temporary { self.create_root() } else { Path::UNKNOWN }
    }

    fn evaluate_break(&mut self, label: Label, value: &Expr) {
        // A jump to no open label has been reported.
        let Some(index) = self.scope.labels.iter().rposition(|it| it.0 == label) else { return };
        self.evaluate_arm(value, self.scope.labels[index].2);
        let state = std::mem::replace(&mut self.scope.state, State::unreachable());
        self.scope.labels[index].1.join(state);
    }

    /// Makes one pass, and checks the moves that reach the next iteration against its accesses.
    fn evaluate_loop(&mut self, body: &Expr) {
        let (first_root, first_access) = (self.root_count, self.scope.accesses.len());
        let outer_aliases: Vec<_> = self.scope.state.aliases.keys().copied().collect();
        self.scope.cursors.push(Vec::new());
        self.borrow_value(body);
        let mut cursors = self.scope.cursors.pop().expect("it was pushed above");
        cursors.retain(|cursor| cursor.root < Some(first_root));

        let State { moves, aliases, .. } = &mut self.scope.state;
        let outlives_iteration = |path: &Path| {
            let mut outer_paths = outer_aliases.iter().filter_map(|local| aliases.get(local));
            path.root < Some(first_root) || outer_paths.any(|alias| alias.root == path.root)
        };
        moves.retain(|moved| !moved.path.is_exclusive() || outlives_iteration(&moved.path));
        self.confirm_copies(|this, moved| {
            let mut accesses = this.scope.accesses[first_access..].iter();
            accesses.any(|access| this.conflicts(moved, access, &cursors))
        });

        let carried = std::mem::replace(&mut self.scope.state, State::unreachable()).moves;
        for (_, breaks, _) in self.scope.labels.iter_mut().filter(|it| !it.1.is_unreachable) {
            breaks.add_moves(&carried);
            breaks.invalidate_indices(|index| cursors.contains(index));
        }
    }

    fn bind_local(&mut self, id: LocalId, value: &Expr) {
        let local = &self.body.locals[id];
        let is_variable =
            !local.name.is_empty() && (local.role != Role::Borrowed || !local.is_const);
        if is_variable || local.ty.is_primitive() {
            self.own_value(value);
            self.declare(id);
        } else {
            // The checker's own temporaries are not accesses: only their uses are.
            let is_named = !local.name.is_empty();
            let path =
                if is_named { self.borrow_value(value) } else { self.evaluate(value, false) };
            self.scope.state.aliases.insert(id, path);
        }
    }

    fn evaluate_assignment(&mut self, target: &Expr, value: &Expr) {
        let path = self.evaluate(target, false);
        // Only a `for` assigns an integer that the program does not, and never the same one twice.
        if let Op::Local(local) = target.op
            && !self.body.locals[local].is_reassigned
            && target.ty.integer().is_some()
            && let Some(cursors) = self.scope.cursors.last_mut()
        {
            cursors.push(path);
            self.borrow_value(value);
        } else {
            self.overwrite(&path, Some(value));
        }
    }

    /// A closure or `defer` runs later, when it owns nothing that is declared outside it.
    fn evaluate_deferred(&mut self, params: &[LocalId], body: &Expr) {
        let inner = Scope { first_root: self.root_count, ..Scope::default() };
        let outer = std::mem::replace(&mut self.scope, inner);
        params.iter().for_each(|&param| self.declare(param));
        self.return_value(body);
        self.scope = outer;
    }
}
