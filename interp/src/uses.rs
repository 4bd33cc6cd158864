//! What becomes of an expression's word. Its root and its use make one closure.

use std::sync::atomic::{Ordering, compiler_fence};

use hotframe_lang::tree::LocalId;

use crate::activation::Scope;
use crate::node::{Node, Step};

pub trait Use: Copy {
    type Made;

    fn of(self, word: impl Fn(Scope) -> u64 + Sync + 'static) -> Self::Made;
}

/// To the parent expression.
#[derive(Clone, Copy)]
pub struct Give;

impl Use for Give {
    type Made = Node;

    fn of(self, word: impl Fn(Scope) -> u64 + Sync + 'static) -> Node {
        Node::new(word)
    }
}

#[derive(Clone, Copy)]
pub struct Assign(pub LocalId, pub Step);

impl Use for Assign {
    type Made = Step;

    fn of(self, word: impl Fn(Scope) -> u64 + Sync + 'static) -> Step {
        let Self(local, next) = self;
        Step::then(next, move |scope| scope.set(local, word(scope)))
    }
}

/// To the first step unless it is zero.
#[derive(Clone, Copy)]
pub struct Branch(pub Step, pub Step);

impl Branch {
    pub fn negated(self) -> Self {
        Self(self.1, self.0)
    }
}

impl Use for Branch {
    type Made = Step;

    fn of(self, word: impl Fn(Scope) -> u64 + Sync + 'static) -> Step {
        Step::new(move |scope| {
            if word(scope) != 0 {
                // Keeps this a branch and not a select, so that the processor runs ahead.
                compiler_fence(Ordering::SeqCst);
                return self.0.run(scope);
            }
            self.1.run(scope)
        })
    }
}
