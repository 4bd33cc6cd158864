//! Which function may run which.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::mono::{Callee, FunctionId, MethodId};
use crate::source::Span;

#[derive(Default)]
pub struct CallGraph {
    calls: SecondaryMap<FunctionId, Vec<(Callee, Span)>>,
    /// What each one starts, and what gives the first values of the statics that it uses.
    needs: SecondaryMap<FunctionId, Vec<Callee>>,
    /// The destructors of the objects that each one makes.
    drops: SecondaryMap<FunctionId, Vec<FunctionId>>,
    bodies: SecondaryMap<MethodId, Vec<FunctionId>>,
    waits: SecondaryMap<FunctionId, bool>,
}

impl CallGraph {
    pub fn add_call(&mut self, caller: FunctionId, callee: Callee, at: Span) {
        self.calls[caller].push((callee, at));
    }

    pub fn add_need(&mut self, user: FunctionId, needed: Callee) {
        self.needs[user].push(needed);
    }

    pub fn add_drop(&mut self, maker: FunctionId, destructor: FunctionId) {
        self.drops[maker].push(destructor);
    }

    pub fn add_body(&mut self, method: MethodId, body: FunctionId) {
        self.bodies[method].push(body);
    }

    pub fn add_wait(&mut self, function: FunctionId) {
        self.waits[function] = true;
    }

    /// Whether the function itself holds something that waits.
    pub fn waits(&self, function: FunctionId) -> bool {
        self.waits[function]
    }

    fn bodies_of<'g>(&'g self, callee: &'g Callee) -> &'g [FunctionId] {
        match callee {
            Callee::Function(function) => std::slice::from_ref(function),
            Callee::Method(method) => &self.bodies[*method],
        }
    }

    pub fn calls(&self, caller: FunctionId) -> impl Iterator<Item = (FunctionId, Span)> {
        self.calls[caller]
            .iter()
            .flat_map(|(callee, at)| self.bodies_of(callee).iter().map(|&body| (body, *at)))
    }

    /// What a function calls or starts, and the initialisers of the statics that it uses.
    fn needed_by(&self, user: FunctionId) -> impl Iterator<Item = FunctionId> {
        let needs = self.needs[user].iter().flat_map(|it| self.bodies_of(it)).copied();
        self.calls(user).map(|(callee, _)| callee).chain(needs)
    }

    /// `roots` and all that they call or read, each after what it needs unless that needs it too.
    pub fn needs_first(&self, roots: &[FunctionId]) -> Vec<FunctionId> {
        post_order(roots, |user| self.needed_by(user))
    }

    /// `root` and all that it calls, however indirectly.
    pub fn called_from(&self, root: FunctionId) -> Vec<FunctionId> {
        post_order(&[root], |caller| self.calls(caller).map(|(callee, _)| callee))
    }

    /// Those of `roots` that one before them, or they themselves, may need, if only in a destructor.
    pub fn needed_early(&self, roots: &[FunctionId]) -> Vec<FunctionId> {
        let mut needed = EntitySet::new();
        let is_early = |root: &FunctionId| {
            let mut stack = vec![*root];
            while let Some(user) = stack.pop() {
                let reached = self.needed_by(user).chain(self.drops[user].iter().copied());
                stack.extend(reached.filter(|&it| needed.insert(it)));
            }
            needed.contains(*root)
        };
        roots.iter().copied().filter(is_early).collect()
    }
}

fn post_order<I: Iterator<Item = FunctionId>>(
    roots: &[FunctionId],
    edges: impl Fn(FunctionId) -> I,
) -> Vec<FunctionId> {
    let (mut order, mut seen) = (Vec::new(), EntitySet::new());
    let mut stack: Vec<_> = roots.iter().rev().map(|&root| (root, false)).collect();
    while let Some((function, is_done)) = stack.pop() {
        if is_done {
            order.push(function);
        } else if seen.insert(function) {
            stack.push((function, true));
            stack.extend(edges(function).map(|it| (it, false)));
        }
    }
    order
}
