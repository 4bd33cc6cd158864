//! Checked exceptions (E0005), those that handles raise included.
//!
//! What a handle may raise follows it through a function in no particular order: each local that
//! can hold one has a set, which every assignment feeds. So does the body of each function that
//! returns a handle, for what its call can throw. The sets grow until they are stable, and only
//! then is anything reported.

use rustc_hash::FxHashMap;

use super::crossing::starts_thread;
use crate::check::symbols::{Code, FuncId, Member};
use crate::check::typed::{Body, Expr, Op, Target};
use crate::check::types::{Head, Ty};
use crate::check::{Checker, codes};
use crate::mono::LocalId;
use crate::source::Span;

/// A set of exceptions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Set {
    Just(Ty),
    /// What the handles in a local may raise.
    Local(Code, LocalId),
    /// What a call of a function that returns a handle may throw.
    Body(FuncId),
    /// What the thread that is started here may raise.
    Thread(Span),
}

/// Exceptions in `from` are in `to` as well, unless they are `caught` on the way.
struct Edge {
    to: Set,
    caught: Vec<Ty>,
}

/// Each exception in `set` must be `allowed`.
struct Duty {
    set: Set,
    allowed: Vec<Ty>,
    code: Code,
    at: Span,
    /// It is a handle leaving the function, which no `try` covers.
    is_escape: bool,
}

#[derive(Default)]
struct Constraints {
    edges: FxHashMap<Set, Vec<Edge>>,
    duties: Vec<Duty>,
}

pub(super) fn check(checker: &mut Checker, code: &[Code]) {
    let mut constraints = Constraints::default();
    for &code in code {
        let body = checker.body(code);
        let mut walk = Walk {
            checker,
            constraints: &mut constraints,
            code,
            body: &body,
            declared: Vec::new(),
            caught: Vec::new(),
            sink: None,
            breaks: Vec::new(),
        };
        walk.function();
    }
    let sets = solve(checker, &constraints.edges);
    for duty in &constraints.duties {
        let raised = match &duty.set {
            Set::Just(ty) => std::slice::from_ref(ty),
            set => sets.get(set).map_or(&[][..], Vec::as_slice),
        };
        for &ty in raised {
            if ty != Ty::ERROR && !covers(checker, &duty.allowed, ty) {
                report(checker, duty, ty);
            }
        }
    }
}

fn covers(checker: &mut Checker, handlers: &[Ty], ty: Ty) -> bool {
    handlers.iter().any(|&handler| checker.is_subtype(ty, handler))
}

fn solve(checker: &mut Checker, edges: &FxHashMap<Set, Vec<Edge>>) -> FxHashMap<Set, Vec<Ty>> {
    let mut sets: FxHashMap<Set, Vec<Ty>> = FxHashMap::default();
    let seed = |&set: &Set| if let Set::Just(ty) = set { Some((set, ty)) } else { None };
    let mut pending: Vec<_> = edges.keys().filter_map(seed).collect();
    while let Some((from, ty)) = pending.pop() {
        for edge in edges.get(&from).into_iter().flatten() {
            let set = sets.entry(edge.to).or_default();
            if !set.contains(&ty) && !covers(checker, &edge.caught, ty) {
                set.push(ty);
                pending.push((edge.to, ty));
            }
        }
    }
    sets
}

fn report(checker: &mut Checker, duty: &Duty, ty: Ty) {
    let ty = checker.show(ty);
    let message = if duty.is_escape {
        format!("this handle may raise `{ty}`, and leaves a function that does not declare it")
    } else {
        format!("`{ty}` is neither caught nor declared")
    };
    checker.error(codes::UNHANDLED, duty.at, message);
    if let Code::Function(func) = duty.code {
        let declare = format!("add `! {ty}` to `{}`", checker.funcs[func].decl.name.text);
        checker.help(if duty.is_escape { declare } else { format!("catch it, or {declare}") });
    }
}

struct Walk<'w, 'a> {
    checker: &'w mut Checker<'a>,
    constraints: &'w mut Constraints,
    code: Code,
    body: &'w Body,
    declared: Vec<Ty>,
    /// By the `try`s around the node.
    caught: Vec<Ty>,
    /// The set that collects what is thrown and not caught.
    sink: Option<Set>,
    /// What the handles given to the `Break`s in the nearest labelled node may raise.
    breaks: Vec<Set>,
}

impl Walk<'_, '_> {
    fn function(&mut self) {
        if let Code::Function(func) = self.code {
            // The library's way to raise an exception that its callers need not declare.
            let name = &self.checker.funcs[func].decl.name;
            if **name == *"throwUndeclared" && self.checker.is_library(self.code) {
                return;
            }
            let signature = self.checker.signature(func);
            self.declared = signature.raises.clone();
            if !signature.is_async && self.is_handle(signature.result) {
                self.sink = Some(Set::Body(func));
                self.feed_overridden(func);
            }
        }
        self.escape(&self.body.value);
    }

    /// A call of the method that `func` overrides may run its body.
    fn feed_overridden(&mut self, func: FuncId) {
        let (decl, this) = (self.checker.funcs[func].decl, self.checker.funcs[func].site.this);
        for (member, _) in
            this.map(|it| self.checker.members_named(it, &decl.name)).unwrap_or_default()
        {
            if let Member::Function(overridden) = member {
                self.feed(Set::Body(func), Set::Body(overridden), Vec::new());
            }
        }
    }

    fn is_handle(&self, ty: Ty) -> bool {
        let types = &self.checker.types;
        types.head(ty) == Head::Future
            || self.checker.is_library_type(types.definition(ty), "Thread")
    }

    fn feed(&mut self, from: Set, to: Set, caught: Vec<Ty>) {
        self.constraints.edges.entry(from).or_default().push(Edge { to, caught });
    }

    fn require(&mut self, set: Set, at: Span, is_escape: bool) {
        let caught = if is_escape { &[][..] } else { &self.caught };
        let allowed = [&self.declared, caught].concat();
        self.constraints.duties.push(Duty { set, allowed, code: self.code, at, is_escape });
    }

    fn raise(&mut self, sets: impl IntoIterator<Item = Set>, at: Span) {
        for set in sets {
            if let Some(sink) = self.sink {
                self.feed(set, sink, self.caught.clone());
            }
            if !matches!(self.sink, Some(Set::Thread(_))) {
                self.require(set, at, false);
            }
        }
    }

    /// Visits a value that goes out of the function's sight.
    fn escape(&mut self, value: &Expr) {
        for set in self.visit(value) {
            self.require(set, value.span, true);
        }
    }

    fn store(&mut self, local: LocalId, value: &Expr) {
        let target = Set::Local(self.code, local);
        for set in self.visit(value) {
            self.feed(set, target, Vec::new());
            // Two locals may be one array.
            if matches!(set, Set::Local(..)) && self.checker.types.element(value.ty).is_some() {
                self.feed(target, set, Vec::new());
            }
        }
    }

    /// Whether a value of `ty` can be a handle that is followed, or a plain container of one.
    fn carries_handles(&self, ty: Ty) -> bool {
        let is_container = matches!(
            self.checker.types.head(ty),
            Head::Array | Head::FixedArray(_) | Head::Nullable | Head::Tuple(_)
        );
        self.is_handle(ty)
            || (is_container
                && self.checker.types.args(ty).iter().any(|&it| self.carries_handles(it)))
    }

    /// Checks `expr`, and gives what the handles in its value may raise.
    fn visit(&mut self, expr: &Expr) -> Vec<Set> {
        let mut sets = Vec::new();
        match &expr.op {
            Op::Local(local) => sets.push(Set::Local(self.code, *local)),
            Op::Let(local) => self.store(*local, &expr.args[0]),
            Op::Assign => self.assign(&expr.args[0], &expr.args[1]),
            Op::Call(target) | Op::Start(_, target) => sets = self.call(expr, target),
            Op::Throw => {
                self.visit(&expr.args[0]);
                self.raise([Set::Just(expr.args[0].ty)], expr.span);
            }
            Op::Try(catches) => {
                let outer = self.caught.len();
                self.caught.extend(catches.iter().map(|&(class, _)| class));
                self.visit(&expr.args[0]);
                self.caught.truncate(outer);
                expr.args[1..].iter().for_each(|handler| drop(self.visit(handler)));
            }
            Op::Block => expr.args.iter().for_each(|arg| sets = self.visit(arg)),
            Op::Labelled(_) => {
                let outer = std::mem::take(&mut self.breaks);
                sets = self.visit(&expr.args[0]);
                sets.extend(std::mem::replace(&mut self.breaks, outer));
            }
            Op::Break(_) => {
                let value = self.visit(&expr.args[0]);
                self.breaks.extend(value);
            }
            Op::Record if self.checker.types.definition(expr.ty).is_none() => {
                expr.args.iter().for_each(|arg| sets.extend(self.visit(arg)));
            }
            // What a closure throws is checked where it is written.
            Op::Return | Op::Record | Op::Case(_) | Op::Closure(_) => {
                expr.args.iter().for_each(|arg| self.escape(arg));
            }
            _ => expr.args.iter().for_each(|arg| sets.extend(self.visit(arg))),
        }
        if !sets.is_empty() && !self.carries_handles(expr.ty) {
            sets.clear();
        }
        sets
    }

    fn assign(&mut self, place: &Expr, value: &Expr) {
        self.visit(place);
        let (mut root, mut is_element) = (place, false);
        while let Op::Element | Op::Part(_) | Op::Unwrap | Op::Present = root.op {
            is_element |= matches!(root.op, Op::Element);
            root = &root.args[0];
        }
        let is_param = |local: LocalId| (local.as_u32() as usize) < self.body.params.len();
        match root.op {
            Op::Local(local)
                if self.carries_handles(root.ty) && !(is_element && is_param(local)) =>
            {
                self.store(local, value);
            }
            _ => self.escape(value),
        }
    }

    fn call(&mut self, expr: &Expr, target: &Target) -> Vec<Set> {
        if starts_thread(self.checker, target) {
            return self.thread(expr);
        }
        let Some((func, args)) = target.function() else {
            expr.args.iter().for_each(|arg| self.escape(arg));
            return Vec::new();
        };
        let signature = self.checker.signature(func);
        let raises = signature.raises.iter().map(|&ty| self.checker.types.substitute(ty, args));
        let mut raises: Vec<_> = raises.map(Set::Just).collect();
        match self.handle_verb(func) {
            Some(name) => {
                let given: Vec<_> = expr.args.iter().flat_map(|arg| self.visit(arg)).collect();
                if matches!(name, "join" | "joinAll" | "timeout" | "all" | "any") {
                    raises.extend(given);
                }
            }
            None => expr.args.iter().for_each(|arg| self.escape(arg)),
        }
        if matches!(expr.op, Op::Start(..)) {
            return raises;
        }
        if !signature.is_async && self.is_handle(signature.result) {
            if !raises.is_empty() && !self.checker.is_library(Code::Function(func)) {
                self.raise([Set::Body(func)], expr.span);
            }
            return raises;
        }
        self.raise(raises.iter().copied(), expr.span);
        if self.carries_handles(signature.result) { raises } else { Vec::new() }
    }

    /// The name of `func`, if it is one of the library's operations on handles.
    fn handle_verb(&self, func: FuncId) -> Option<&'static str> {
        let found = &self.checker.funcs[func];
        let verbs = ["join", "joinAll", "timeout", "all", "any", "cancel", "isDone", "free"];
        let is_on_handles = found.site.this.is_none_or(|this| self.is_handle(this))
            || self.checker.is_library_type(found.owner, "Async");
        let is_verb = is_on_handles && self.checker.is_library(Code::Function(func));
        verbs.into_iter().find(|&verb| is_verb && *found.decl.name == *verb)
    }

    /// What the closure of a thread throws is raised by its `join`.
    fn thread(&mut self, start: &Expr) -> Vec<Set> {
        let set = Set::Thread(start.at);
        let outer = (self.sink.replace(set), std::mem::take(&mut self.caught));
        start.args.iter().for_each(|arg| drop(self.visit(arg)));
        (self.sink, self.caught) = outer;
        vec![set]
    }
}
