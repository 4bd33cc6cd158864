//! Keeps generic Beans code from aliasing a move-only type argument.
//!
//! A generic body is typed as if its type parameters were copyable. [`dataflow`] finds the values
//! that it really duplicates, and each becomes a [`Requirement`] on a type parameter. Requirements
//! propagate from callees to generic callers, and are checked at the call that supplies the type.

mod dataflow;
mod library;
mod paths;
mod receivers;

use rustc_hash::{FxHashMap, FxHashSet};

pub(in crate::check) use library::get_passed_payload;

use super::bounds::Property;
use crate::check::symbols::{Code, FuncId};
use crate::check::typed::{Expr, Op, Target};
use crate::check::types::{Args, Head, Ty};
use crate::check::{Checker, codes};
use crate::mono::ParamMode;
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Duplication {
    Copy,
    /// A copy out of `self`, which is a move if the receiver is a temporary.
    CopyFromReceiver,
    /// `clone()`, which is deep for lists and maps, and otherwise a copy.
    Clone,
}

/// A body duplicates a value of type `ty`, at `at`.
#[derive(Clone, Copy)]
struct Requirement {
    ty: Ty,
    duplication: Duplication,
    at: Span,
}

/// A use of generic code with type arguments.
struct Call {
    caller: Code,
    type_args: Args,
    has_temporary_receiver: bool,
    at: Span,
}

#[derive(Default)]
struct CallGraph {
    calls_by_callee: FxHashMap<Code, Vec<Call>>,
    /// The type arguments with which each method is called through a class or interface.
    dispatches: FxHashMap<FuncId, FxHashSet<Args>>,
    /// The caller, class and position of each `new` of a class.
    constructions: Vec<(Code, Ty, Span)>,
}

pub(super) fn check(checker: &mut Checker, code: &[Code]) {
    let (mut graph, mut pending) = (CallGraph::default(), Vec::new());
    for &code in code {
        let (body, mut needs_dataflow) = (checker.body(code), false);
        body.value.walk(&mut |expr| {
            graph.add_call(checker, code, expr);
            pending.extend(receivers::check_call(checker, expr).map(|it| (code, it)));
            needs_dataflow |= erases_non_send(checker, expr);
        });
        if needs_dataflow || !checker.site_of(code).generics.is_empty() {
            pending
                .extend(dataflow::analyse(checker, code, &body).into_iter().map(|it| (code, it)));
        }
    }
    if !pending.is_empty() {
        graph.add_implicit_calls(checker);
        propagate(checker, &graph, pending);
    }
}

/// Whether `expr` converts an instance that is not `Send` to a base class that is.
fn erases_non_send(checker: &mut Checker, expr: &Expr) -> bool {
    matches!(expr.op, Op::Upcast)
        && checker.is_class(expr.ty)
        && checker.has(expr.ty, Property::Send)
        && !checker.has(expr.args[0].ty, Property::Send)
}

impl CallGraph {
    fn add_call(&mut self, checker: &mut Checker, caller: Code, expr: &Expr) {
        let (Op::Call(target) | Op::Start(_, target)) = &expr.op else { return };
        match target {
            Target::Construct(class, _) => self.constructions.push((caller, *class, expr.span)),
            Target::Dispatch(func, args) => {
                self.dispatches.entry(*func).or_default().insert(args.clone());
            }
            Target::Direct(..) | Target::Value => {}
        }
        let (callee, type_args) = match (target, target.function()) {
            (_, Some((func, args))) => (Code::Function(func), args.clone()),
            (Target::Direct(code, args), _) => (*code, args.clone()),
            _ => return,
        };
        if !type_args.is_empty() && !checker.is_library(callee) {
            let has_temporary_receiver = !matches!(target, Target::Construct(..))
                && expr.args.first().is_some_and(|receiver| is_temporary(checker, receiver));
            let call = Call { caller, type_args, has_temporary_receiver, at: expr.span };
            self.calls_by_callee.entry(callee).or_default().push(call);
        }
    }

    /// Counts a `new` as a call of what the instance may run without its class being named.
    fn add_implicit_calls(&mut self, checker: &mut Checker) {
        let mut callees_by_class = FxHashMap::default();
        for (caller, class, at) in std::mem::take(&mut self.constructions) {
            let callees = callees_by_class
                .entry(class)
                .or_insert_with(|| self.find_implicit_callees(checker, class));
            for (callee, type_args) in callees.iter().cloned() {
                let call = Call { caller, type_args, has_temporary_receiver: false, at };
                self.calls_by_callee.entry(callee).or_default().push(call);
            }
        }
    }

    /// The field defaults and destructors of `class`, and its overrides of methods that are called.
    fn find_implicit_callees(&self, checker: &mut Checker, class: Ty) -> Vec<(Code, Args)> {
        let mut callees = Vec::new();
        for &ancestor in checker.ancestors(class).iter() {
            let Some(id) = checker.types.definition(ancestor) else { continue };
            let (def, args) = (&checker.type_defs[id], checker.types.args(ancestor));
            let defaults = (0..def.fields.len()).map(|index| Code::Field(id, index));
            let own = defaults.chain(def.destructor.map(Code::Function));
            callees.extend(own.map(|code| (code, args.clone())));
            for method in def.methods.clone() {
                let types = &checker.types;
                let may_match = |(&ours, &theirs): (&Ty, &Ty)| {
                    ours == theirs || types.has_generic(ours) || types.has_generic(theirs)
                };
                let mut dispatches = self.dispatches.get(&method).into_iter().flatten();
                if dispatches.any(|called| args.iter().zip(called.iter()).all(may_match))
                    && let Some((overrider, args)) = checker.overrider(class, method)
                    && overrider != method
                {
                    callees.push((Code::Function(overrider), args));
                }
            }
        }
        callees
    }
}

/// Whether nothing but the expression's own result holds its value.
fn is_temporary(checker: &mut Checker, expr: &Expr) -> bool {
    match &expr.op {
        Op::Block => expr.args.last().is_some_and(|value| is_temporary(checker, value)),
        Op::Move | Op::Case(_) | Op::Record | Op::Call(Target::Construct(..)) => true,
        Op::Call(target) if target.function().is_some_and(|it| checker.returns_self(it.0)) => {
            expr.args.first().is_some_and(|receiver| is_temporary(checker, receiver))
        }
        Op::Call(_) => !library::returns_element(checker, expr),
        _ => false,
    }
}

fn propagate(checker: &mut Checker, graph: &CallGraph, mut pending: Vec<(Code, Requirement)>) {
    let mut seen = FxHashSet::default();
    let mut reported: FxHashSet<_> = checker.loader.diagnostics.iter().map(|it| it.span).collect();
    // The first copy in the source is the one that an error points to.
    pending.reverse();
    while let Some((callee, Requirement { ty, duplication, at })) = pending.pop() {
        for generic in find_deciding_generics(checker, ty, duplication).unwrap_or_default() {
            if !seen.insert((callee, generic, duplication)) {
                continue;
            }
            for call in graph.calls_by_callee.get(&callee).into_iter().flatten() {
                let duplication = match duplication {
                    Duplication::CopyFromReceiver if call.has_temporary_receiver => continue,
                    Duplication::CopyFromReceiver => Duplication::Copy,
                    other => other,
                };
                let ty = checker.types.substitute(generic, &call.type_args);
                if find_deciding_generics(checker, ty, duplication).is_some() {
                    pending.push((call.caller, Requirement { ty, duplication, at }));
                } else if reported.insert(Some(call.at)) {
                    report_copy(checker, callee, generic, ty, call.at);
                    checker.label(at, "copied here");
                }
            }
        }
    }
}

/// The type parameters on which it depends whether `ty` can be duplicated. `None` if it never can.
fn find_deciding_generics(
    checker: &mut Checker,
    mut ty: Ty,
    duplication: Duplication,
) -> Option<Vec<Ty>> {
    while duplication == Duplication::Clone
        && let Some("List" | "Map" | "OrderedMap") = checker.library_name(ty)
    {
        ty = *checker.types.args(ty).last()?;
    }
    if checker.is_move_only(ty) {
        return None;
    } else if !checker.types.has_generic(ty) {
        return Some(Vec::new());
    }
    let mut generics = Vec::new();
    checker.visit_dependencies(ty, Property::Copy, |checker, part| {
        if let Head::Generic(..) = checker.types.head(part) {
            generics.push(part);
        }
    });
    Some(generics)
}

fn report_copy(checker: &mut Checker, callee: Code, generic: Ty, arg: Ty, at: Span) {
    let (name, arg) = (&checker.name_of(callee).text, checker.show(arg));
    let generic = checker.show(generic);
    let message = format!("`{name}` may copy its `{generic}`, and {arg} is move-only");
    checker.error(codes::BAD_MOVE, at, message);
    checker.help(format!("it must take each `{generic}` by a `move` parameter, and only move it"));
}

/// Checks the signature of `func` against its own type parameters, whatever its body does: a
/// move-only argument must reach it, and leave it, only by being moved.
pub(super) fn check_signature(checker: &mut Checker, func: FuncId, args: &[Ty], call: &Expr) {
    let (decl, generics) = (checker.funcs[func].decl, checker.funcs[func].site.generics.clone());
    let signature = checker.signature(func);
    for (&generic, &arg) in generics.iter().zip(args).skip(args.len() - decl.generics.len()) {
        let mentions = |ty: Ty| checker.types.mentions(ty, generic);
        let params = signature.params.iter().zip(&signature.modes);
        let modes: Vec<_> = params.filter(|(ty, _)| mentions(**ty)).map(|it| *it.1).collect();
        let is_moved_through = modes.iter().all(|&mode| mode == ParamMode::Moved)
            && !(modes.is_empty() && mentions(signature.result));
        if !is_moved_through && checker.is_move_only(arg) {
            report_copy(checker, Code::Function(func), generic, arg, call.span);
        }
    }
}
