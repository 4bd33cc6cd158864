//! The simplest statements, any two of which can share a step.

use hotframe_lang::tree::LocalId;

use crate::activation::Scope;
use crate::exits::Refusal;
use crate::memory::{Element, Field, Place, Release, Retain};
use crate::node::Step;
use crate::operands::{Int, Length, Read, Sum};

pub trait Effect: Copy + Sync + 'static {
    fn run(self, scope: Scope);

    fn then(self, next: Step) -> Step {
        Step::then(next, move |scope| self.run(scope))
    }
}

#[derive(Clone, Copy)]
pub struct Set<Value>(pub LocalId, pub Value);

impl<Value: Read> Effect for Set<Value> {
    #[inline(always)]
    fn run(self, scope: Scope) {
        scope.set(self.0, self.1.read(scope));
    }
}

/// Of a whole word.
#[derive(Clone, Copy)]
pub struct Store<To, Value>(pub To, pub Value);

impl<To: Place, Value: Read> Effect for Store<To, Value> {
    #[inline(always)]
    fn run(self, scope: Scope) {
        self.0.store(scope, || self.1.read(scope));
    }
}

/// Loads a field into a local, and panics if it is null.
#[derive(Clone, Copy)]
pub struct Fetch(pub Set<Field>, pub Refusal);

impl Fetch {
    pub fn local(self) -> LocalId {
        self.0.0
    }
}

impl Read for Fetch {
    #[inline(always)]
    fn read(self, scope: Scope) -> u64 {
        let Self(Set(local, field), refusal) = self;
        let word = field.read(scope);
        scope.set(local, word);
        refusal.unless(word != 0, scope);
        word
    }
}

impl Effect for Fetch {
    #[inline(always)]
    fn run(self, scope: Scope) {
        self.read(scope);
    }
}

#[derive(Clone, Copy)]
pub struct Bounds {
    pub array: LocalId,
    pub index: LocalId,
    pub refusal: Refusal,
}

impl Effect for Bounds {
    #[inline(always)]
    fn run(self, scope: Scope) {
        self.refusal.unless(scope.get(self.index) < Length(self.array).read(scope), scope);
    }
}

impl<First: Effect, Second: Effect> Effect for (First, Second) {
    #[inline(always)]
    fn run(self, scope: Scope) {
        self.0.run(scope);
        self.1.run(scope);
    }
}

macro_rules! any_effect {
    ($($kind:ident($effect:ty),)*) => {
        #[derive(Clone, Copy)]
        pub enum AnyEffect {
            $($kind($effect),)*
        }

        impl AnyEffect {
            pub fn alone(self, next: Step) -> Step {
                match self {
                    $(Self::$kind(only) => only.then(next),)*
                }
            }

            pub fn before(self, second: Self, next: Step) -> Step {
                match self {
                    $(Self::$kind(first) => second.after(first, next),)*
                }
            }

            fn after(self, first: impl Effect, next: Step) -> Step {
                match self {
                    $(Self::$kind(second) => (first, second).then(next),)*
                }
            }
        }
    };
}

any_effect! {
    Local(Set<LocalId>),
    Const(Set<u64>),
    Sum(Set<Sum>),
    Field(Set<Field>),
    Int(Set<Int>),
    Element(Set<Element>),
    StoreField(Store<Field, LocalId>),
    StoreElement(Store<Element, LocalId>),
    FillElement(Store<Element, u64>),
    Fetch(Fetch),
    Bounds(Bounds),
    Retain(Retain<LocalId>),
    Release(Release<LocalId>),
}
