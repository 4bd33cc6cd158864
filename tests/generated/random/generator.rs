//! What is known while a program is made up, and how its choices are drawn.

use fastrand::Rng;

use super::functions::Function;
use super::syntax::{Dialect, Form, Node};
use super::types::{Ty, Type};

/// How many blocks may be open where a compound statement starts.
pub const MAX_NESTING: u32 = 3;

pub struct Generator {
    pub rng: Rng,
    pub dialect: Dialect,
    pub types: Vec<Type>,
    pub statics: Vec<Ty>,
    /// Only finished ones, so that a call always leads to an earlier function.
    pub functions: Vec<Function>,
    pub traits: Traits,
    pub names: usize,
    pub scope: Scope,
    /// The handles that may be consumed here. Each is consumed once at most.
    pub handles: Vec<Handle>,
    /// The function being made, if it may call itself, and how many more times it may.
    pub recursion: Option<(Function, u32)>,
    /// An estimate of the steps that the body takes so far.
    pub cost: u32,
}

/// What only some programs do, since it weakens the checks or changes how all the rest is lowered.
#[derive(Clone, Copy)]
pub struct Traits {
    /// An index or divisor may go unguarded.
    pub may_panic: bool,
    /// Destructors change statics.
    pub meddles: bool,
    /// Objects may link to each other in a ring, and then never run their destructors.
    pub has_cycles: bool,
    pub has_weak_links: bool,
    /// It uses `ArrayList`, whose module takes as long to check as the rest.
    pub has_lists: bool,
    /// Objects may be marked as shared between tasks.
    pub shares: bool,
}

/// What may be used at one point in a body.
#[derive(Clone, Default)]
pub struct Scope {
    pub variables: Vec<Variable>,
    /// The places that the last read went through, which are the most telling ones to overwrite.
    pub last_read: Vec<(Ty, Node)>,
    /// The result, and whether the function raises. `None` where `return` is refused.
    pub returns: Option<(Option<Ty>, bool)>,
    pub may_raise: bool,
    pub may_await: bool,
    pub in_loop: bool,
    /// How many blocks are open.
    pub nesting: u32,
    /// How often this point is reached in one run of the body, at most.
    pub repeats: u32,
    /// The cost past which the body makes no more calls.
    pub budget: u32,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Ty,
    pub is_assignable: bool,
    pub is_capturable: bool,
}

/// Something to await, or else a local to move.
pub struct Handle {
    pub name: String,
    pub ty: Ty,
    pub is_future: bool,
    pub raises: bool,
    pub nesting: u32,
}

/// A weight, and a way to make something that may turn out not to apply.
pub type Choice<'a, T = Node> = (u32, &'a dyn Fn(&mut Generator) -> Option<T>);

impl Generator {
    pub fn new(seed: u64, dialect: Dialect) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (kind, is_axle) = (rng.u32(..8), dialect == Dialect::Axle);
        let traits = Traits {
            may_panic: rng.u32(..8) == 0,
            has_lists: is_axle && rng.u32(..5) == 0,
            meddles: kind < 2,
            has_cycles: kind == 2,
            has_weak_links: kind == 3 && !is_axle,
            // A cycle of shared objects is never freed.
            shares: is_axle && rng.u32(..4) == 0 && kind != 2,
        };
        Self {
            traits,
            rng,
            dialect,
            types: Vec::new(),
            statics: Vec::new(),
            functions: Vec::new(),
            names: 0,
            scope: Scope::default(),
            handles: Vec::new(),
            recursion: None,
            cost: 0,
        }
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    pub fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        self.rng.choice(items.into_iter().collect::<Vec<_>>())
    }

    pub fn among<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    /// Tries the choices in a random order, until one applies.
    pub fn choose<T>(&mut self, choices: &[Choice<T>]) -> Option<T> {
        let mut weights: Vec<u32> = choices.iter().map(|(weight, _)| *weight).collect();
        while let total @ 1.. = weights.iter().sum() {
            let mut left = self.rng.u32(..total);
            let index = weights
                .iter()
                .position(|&weight| left.checked_sub(weight).map(|rest| left = rest).is_none())?;
            weights[index] = 0;
            if let Some(made) = choices[index].1(self) {
                return Some(made);
            }
        }
        None
    }

    pub fn is_axle(&self) -> bool {
        self.dialect == Dialect::Axle
    }

    pub fn needs(&self, form: Form) -> Option<()> {
        self.dialect.has(form).then_some(())
    }

    pub fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// A closure that captured a closure could come to hold, and call, itself.
    pub fn declare(&mut self, name: &str, ty: Ty, is_assignable: bool) {
        let is_capturable = !matches!(self.types[ty], Type::Closure(_));
        self.scope.variables.push(Variable { name: name.into(), ty, is_assignable, is_capturable });
    }

    /// Opens a block. What `make` declares or changes in the scope ends with it.
    pub fn nested<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        self.scope.nesting += 1;
        let made = make(self);
        self.handles.retain(|handle| handle.nesting <= outer.nesting);
        self.scope = outer;
        made
    }

    /// Opens a block that may run many times, or late, and so can neither consume a handle from
    /// outside nor recurse.
    pub fn apart<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::take(&mut self.handles), self.recursion.take());
        let made = self.nested(make);
        (self.handles, self.recursion) = outer;
        made
    }
}
