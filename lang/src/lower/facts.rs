//! What each function may do, inferred over the call graph.

use cranelift_entity::{EntityRef, EntitySet};

use super::classes::Hierarchy;
use super::components::components;
use super::layout::Layouts;
use crate::library::{Library, NativeType};
use crate::mono::{
    self, Backing, Callee, ClassId, Expr, ExprKind, FunctionId, Intrinsic, LocalId, MethodId,
    ParamMode,
};

/// A function is inlined if it has at most this many nodes, counting those inlined into it.
const MAX_INLINED_SIZE: usize = 90;
/// Past this many classes, going through a table is quicker than testing for each.
const MAX_INLINED_CLASSES: usize = 5;
/// A loop counts as this many nodes: its turns dwarf the call that inlining would save.
const LOOP_SIZE: usize = 25;

#[derive(Clone, Copy, Default)]
pub struct Effects {
    pub raises: bool,
    pub suspends: bool,
    /// May leave an unstarted coroutine for its chain's next await.
    pub registers: bool,
    /// May drop a reference that is held in the heap, and so free what its caller has borrowed.
    pub disturbs: bool,
    /// May make an instance or an array.
    pub allocates: bool,
}

impl Effects {
    const WAITS: Self =
        Self { raises: true, suspends: true, registers: false, disturbs: true, allocates: false };

    fn add(&mut self, other: Self) {
        self.raises |= other.raises;
        self.suspends |= other.suspends;
        self.registers |= other.registers;
        self.disturbs |= other.disturbs;
        self.allocates |= other.allocates;
    }
}

#[derive(Clone, Default)]
pub struct Facts {
    pub effects: Effects,
    /// Functions that call each other, and the methods that they do it through, share a number.
    pub recursion: Option<usize>,
    /// The locals of that recursion, all told.
    pub recursion_locals: usize,
    /// It has a last, hidden parameter: how deep its recursion is. All bodies of a method agree.
    pub takes_depth: bool,
    /// It has a hidden parameter after that: whether an `async fn` is on its caller's chain. All
    /// bodies of a method agree.
    pub takes_async_flag: bool,
    /// It is `async` only so that it can be the root of a task, whose waits park.
    pub is_task_root: bool,
    pub uses_call_site: bool,
    /// In nodes, counting what is inlined into it from outside its recursion.
    pub size: usize,
    /// How many of its calls stay inside its recursion.
    pub recursive_calls: usize,
    pub is_inlinable: bool,
    /// It is `main`, or gives a static its first value.
    pub runs_once: bool,
    /// It never returns, or says that it is rarely called.
    pub is_rare: bool,
}

/// What the facts are inferred from.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub program: &'a mono::Program,
    pub library: &'a Library,
    pub layouts: &'a Layouts,
    pub hierarchy: &'a Hierarchy,
    pub observed: bool,
    pub profiled: bool,
}

impl<'a> Subject<'a> {
    pub fn is_async(self, callee: Callee) -> bool {
        match callee {
            Callee::Function(id) => self.program.functions[id].is_async,
            Callee::Method(id) => self.program.methods[id].is_async,
        }
    }

    /// Every class that an instance which belongs to `class` may also belong to.
    pub fn views(self, class: ClassId) -> impl Iterator<Item = ClassId> {
        let members = self.hierarchy.members(class).iter();
        members
            .flat_map(|member| self.program.classes[*member].supertypes.iter().chain([member]))
            .copied()
    }

    pub fn for_each_write(self, expr: &'a Expr, visit: impl FnMut(&'a Expr)) {
        self.program.for_each_write(expr, visit);
    }

    /// The locals that change after they are declared.
    pub fn variables(self, function: FunctionId) -> EntitySet<LocalId> {
        let mut variables = EntitySet::new();
        self.program.functions[function].body.walk(&mut |expr| {
            self.for_each_write(expr, |place| {
                if let ExprKind::Local(local) = place.place_root().kind {
                    variables.insert(local);
                }
            });
        });
        variables
    }

    /// What one node does, leaving aside its operands and its callee.
    pub fn own_effects(self, expr: &'a Expr) -> Effects {
        let mut effects = Effects::default();
        match &expr.kind {
            ExprKind::Throw(_) | ExprKind::Intrinsic(Intrinsic::Outcome, _) => {
                effects.raises = true
            }
            ExprKind::Intrinsic(Intrinsic::Yield | Intrinsic::StartRegistered, _) => {
                return Effects::WAITS;
            }
            ExprKind::New(_) | ExprKind::NewArray(_) | ExprKind::Array(_) => {
                effects.allocates = true
            }
            ExprKind::Start(Backing::Coroutine, ..) => effects.registers = true,
            ExprKind::Native(id, _) if self.library.natives[*id].waits => return Effects::WAITS,
            // Given a handle, a native may run its code.
            ExprKind::Native(id, _) => {
                effects.disturbs = self.library.natives[*id].params.contains(&NativeType::Future);
            }
            _ => self.for_each_write(expr, |place| {
                let is_local = matches!(place.place_root().kind, ExprKind::Local(_));
                effects.disturbs |= !is_local && self.layouts.has_references(place.ty);
            }),
        }
        effects
    }

    /// Functions come first in the graph, then methods.
    fn node(self, callee: Callee) -> usize {
        match self.hierarchy.resolve(callee) {
            Callee::Function(id) => id.index(),
            Callee::Method(id) => self.program.functions.len() + id.index(),
        }
    }

    fn callee(self, node: usize) -> Callee {
        match node.checked_sub(self.program.functions.len()) {
            None => Callee::Function(FunctionId::new(node)),
            Some(index) => Callee::Method(MethodId::new(index)),
        }
    }
}

pub struct CallGraph {
    facts: Vec<Facts>,
    /// Some destructor disturbs, so any release may.
    pub releases_disturb: bool,
}

/// What a function's own body shows.
#[derive(Clone, Default)]
struct Body {
    awaits_call: bool,
    has_loop: bool,
    returns: bool,
    is_marked_rare: bool,
    is_marked_inline: bool,
    reads_async_flag: bool,
    uses_call_site: bool,
}

impl CallGraph {
    pub fn new(subject: Subject) -> Self {
        let program = subject.program;
        let nodes = program.functions.len() + program.methods.len();
        let mut facts = vec![Facts::default(); nodes];
        let mut bodies = vec![Body::default(); nodes];
        let mut edges = vec![Vec::new(); nodes];
        let mut task_roots = vec![program.entry.index()];
        for (id, function) in program.functions.iter() {
            let node = id.index();
            task_roots.extend(function.is_task_body.then_some(node));
            function.body.walk(&mut |expr| {
                facts[node].effects.add(subject.own_effects(expr));
                facts[node].size += 1;
                match expr.kind {
                    ExprKind::Call(callee, _) => {
                        edges[node].push(subject.node(callee));
                        bodies[node].awaits_call |= subject.is_async(callee);
                    }
                    ExprKind::Return(_) => bodies[node].returns = true,
                    ExprKind::Intrinsic(Intrinsic::Rarely, _) => bodies[node].is_marked_rare = true,
                    ExprKind::Intrinsic(Intrinsic::Inline, _) => {
                        bodies[node].is_marked_inline = true
                    }
                    ExprKind::Intrinsic(Intrinsic::IsInAsyncFn, _) => {
                        bodies[node].reads_async_flag = true
                    }
                    ExprKind::Intrinsic(Intrinsic::CallSite, _) => {
                        bodies[node].uses_call_site = true
                    }
                    ExprKind::Start(Backing::Thread, callee, _) => {
                        task_roots.push(subject.node(callee))
                    }
                    ExprKind::Loop(_) => {
                        facts[node].size += LOOP_SIZE;
                        bodies[node].has_loop = true;
                    }
                    _ => {}
                }
            });
        }
        for method in program.methods.keys() {
            let bodies = subject.hierarchy.bodies(method).iter().map(|body| body.index());
            edges[program.functions.len() + method.index()].extend(bodies);
        }

        let mut graph = Self { facts, releases_disturb: false };
        for (number, component) in components(&edges).iter().enumerate() {
            graph.infer(subject, number, component, &edges, &bodies);
        }
        edges[program.entry.index()].iter().for_each(|&node| graph.facts[node].runs_once = true);
        task_roots.into_iter().for_each(|node| graph.facts[node].is_task_root = true);
        graph.agree_on(&edges, program.functions.len(), |facts| &mut facts.takes_depth);
        graph.agree_on(&edges, program.functions.len(), |facts| &mut facts.takes_async_flag);
        graph.releases_disturb = (subject.hierarchy.instantiated.iter())
            .filter_map(|&class| program.classes[class].destructor)
            .any(|destructor| graph.facts[destructor.index()].effects.disturbs);
        graph
    }

    /// Everything that the component calls outside itself has been inferred.
    fn infer(
        &mut self,
        subject: Subject,
        number: usize,
        component: &[usize],
        edges: &[Vec<usize>],
        bodies: &[Body],
    ) {
        let is_recursive = component.len() > 1 || edges[component[0]].contains(&component[0]);
        let functions = || {
            let function =
                |&node| Some((node, subject.program.functions.get(FunctionId::new(node))?));
            component.iter().filter_map(function)
        };

        let mut effects = Effects::default();
        for &node in component.iter().flat_map(|node| edges[*node].iter().chain([node])) {
            effects.add(self.facts[node].effects);
        }
        for (node, function) in functions() {
            // An `async fn` is entered with nothing registered; a plain one cannot know.
            let may_start = bodies[node].awaits_call && (!function.is_async || effects.registers);
            let may_bounce = is_recursive || (subject.observed && !function.hidden);
            if may_start || (function.is_async && may_bounce) {
                effects.add(Effects::WAITS);
            }
        }
        let recursion = is_recursive.then_some(number);
        let recursion_locals = (functions().flat_map(|(_, function)| function.locals.values()))
            .map(|local| subject.layouts.leaves(local.ty).len())
            .sum();
        let needs_async_flag = component.iter().any(|&node| {
            bodies[node].reads_async_flag
                || edges[node].iter().any(|&callee| self.facts[callee].takes_async_flag)
        });
        for &node in component {
            let size = self.facts[node].size;
            self.facts[node] = Facts {
                effects,
                recursion,
                recursion_locals,
                takes_depth: is_recursive,
                takes_async_flag: needs_async_flag && !subject.is_async(subject.callee(node)),
                uses_call_site: bodies[node].uses_call_site,
                size,
                ..Facts::default()
            };
        }

        let first_method = subject.program.functions.len();
        for &node in component.iter().filter(|&&node| node >= first_method) {
            self.weigh_method(subject, MethodId::new(node - first_method), node);
        }
        for (node, function) in functions() {
            for &callee in &edges[node] {
                let Facts { recursion: theirs, is_inlinable, size, .. } = self.facts[callee];
                if is_recursive && theirs == recursion {
                    self.facts[node].recursive_calls += 1;
                } else if is_inlinable && theirs.is_none() {
                    self.facts[node].size += size;
                }
            }
            // A function that loops is compiled and profiled as itself, unless it is the library's
            // and inlining saves a frame. A trace shows each coroutine, and a profile each recursion.
            let is_watched = subject.observed && (function.is_async || is_recursive);
            let stands_alone = match function.hidden {
                true => bodies[node].has_loop && !effects.suspends,
                false => bodies[node].has_loop || is_watched,
            };
            let facts = &mut self.facts[node];
            if bodies[node].is_marked_inline {
                facts.size = 0;
            }
            facts.is_rare = bodies[node].is_marked_rare
                || (function.body.ends_in_failure() && !bodies[node].returns);
            facts.is_inlinable = !stands_alone && !facts.is_rare && facts.size <= MAX_INLINED_SIZE;
        }
    }

    /// A method is inlined, behind a test of the class, if it has few bodies and they are small.
    fn weigh_method(&mut self, subject: Subject, id: MethodId, node: usize) {
        let (method, hierarchy) = (&subject.program.methods[id], subject.hierarchy);
        let size = hierarchy.bodies(id).iter().map(|body| self.facts[body.index()].size).sum();
        let only_borrows =
            !method.is_async && method.params.iter().all(|(_, mode)| *mode == ParamMode::Lent);
        let is_narrow = (1..=MAX_INLINED_CLASSES).contains(&hierarchy.implementers(id).len());
        self.facts[node].size = size;
        self.facts[node].is_inlinable = only_borrows && is_narrow && size <= MAX_INLINED_SIZE;
    }

    /// Gives a hidden parameter to all bodies of a method, if any takes it.
    fn agree_on(
        &mut self,
        edges: &[Vec<usize>],
        first_method: usize,
        takes_parameter: fn(&mut Facts) -> &mut bool,
    ) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for method in (first_method..edges.len()).filter(|&method| edges[method].len() > 1) {
                if edges[method].iter().any(|&body| *takes_parameter(&mut self.facts[body])) {
                    for &node in edges[method].iter().chain([&method]) {
                        changed |= !std::mem::replace(takes_parameter(&mut self.facts[node]), true);
                    }
                }
            }
        }
    }

    pub fn of(&self, subject: Subject, callee: Callee) -> &Facts {
        &self.facts[subject.node(callee)]
    }
}
