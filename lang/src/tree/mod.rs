//! The lowered program: the one tree that both tiers execute, deciding nothing.
//!
//! Every value is a scalar here: structs, tuples and unions have been taken apart. A bool is a
//! `U8` that is 0 or 1, and a reference is a `U64`. Order of evaluation, reference counts,
//! clean-ups, exception edges and suspension points are all written out.

mod code;
mod text;
mod verify;
mod walk;

use cranelift_entity::{PrimaryMap, entity_impl};

pub use code::*;
pub use text::Listing;

use crate::number::Number;
use crate::source::Span;

pub const BOOL: Number = Number::U8;
pub const REFERENCE: Number = Number::U64;

pub struct Program {
    pub functions: PrimaryMap<FunctionId, Function>,
    pub shapes: PrimaryMap<ShapeId, Shape>,
    pub literals: PrimaryMap<LiteralId, Literal>,
    pub sites: PrimaryMap<SiteId, Site>,
    /// An `async` function without parameters, which gives the exit status.
    pub entry: FunctionId,
    pub statics: ShapeId,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(u32);
entity_impl!(FunctionId, "fn");

pub struct Function {
    pub name: String,
    pub site: SiteId,
    /// It may be started as a handle, so its first state is [`StateKind::Unstarted`].
    pub is_async: bool,
    /// Library code or glue, which users are not shown.
    pub hidden: bool,
    /// How many of the first locals are parameters.
    pub params: usize,
    /// Any other local is zero until it is assigned.
    pub locals: PrimaryMap<LocalId, Local>,
    pub results: Vec<Number>,
    /// Which results are references.
    pub result_references: Vec<usize>,
    pub blocks: PrimaryMap<BlockId, Block>,
    /// Where a call begins. Nothing jumps to it.
    pub entry: BlockId,
    /// Empty if the function never has a frame.
    pub states: PrimaryMap<StateId, State>,
    /// The words in its frame after the header.
    pub frame_slots: u32,
    pub loops: PrimaryMap<LoopId, Loop>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalId(u32);
entity_impl!(LocalId, "v");

pub struct Local {
    pub ty: Number,
    /// For dumps only; empty for a temporary.
    pub name: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId(u32);
entity_impl!(StateId, "state");

/// A place where the function can be suspended.
///
/// To suspend, a tier makes the frame if this activation has none yet, stores `saved` and the
/// state's number in it, and returns it as suspended. To resume, it loads `saved` and follows
/// `then`.
pub struct State {
    pub kind: StateKind,
    pub site: SiteId,
    /// It is inside a `defer` or `finally`, which a cancellation lets finish.
    pub in_clean_up: bool,
    /// The locals that are live here, each with the slot that holds its [word](crate::number). A
    /// local has the same slot in every state. An unstarted frame has its parameters in its first
    /// slots.
    pub saved: Vec<(LocalId, u32)>,
    pub then: Continuation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateKind {
    Unstarted,
    /// The callee has suspended.
    Call,
    Yield,
    /// Hands back to the loop only to be resumed next, on an empty native stack.
    Bounce,
    /// Lets registered coroutines take their first step.
    Starting,
    /// In a waiting native of the library.
    Wait,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LoopId(u32);
entity_impl!(LoopId, "loop");

/// A place where compiled code can take over from the interpreter.
pub struct Loop {
    pub head: BlockId,
    pub live: Vec<LocalId>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShapeId(u32);
entity_impl!(ShapeId, "shape");

/// The layout of an instance, or of an array's elements. An instance's class is its shape's id.
pub struct Shape {
    pub name: String,
    pub is_array: bool,
    /// The size of the fields, or of one element.
    pub bytes: u32,
    /// The offsets of the references among them, in order of declaration.
    pub references: Vec<u32>,
    /// By slot.
    pub methods: Vec<Option<FunctionId>>,
    pub destructor: Option<FunctionId>,
    /// The destructor is all the library's, so even the cycle collector runs it.
    pub always_finalised: bool,
    /// The offset of a word for the cell that weak references go through.
    pub weak_cell: Option<u32>,
    /// It can be part of a cycle.
    pub is_cyclic: bool,
    /// A store into it can close a cycle. The last word of an instance is then the collector's.
    pub is_watched: bool,
    /// The escape analysis found that two tasks may reach it.
    pub may_be_shared: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LiteralId(u32);
entity_impl!(LiteralId, "literal");

/// An object that is made before the program starts, and never counted or freed.
pub enum Literal {
    Text(Box<[u8]>),
    /// The one instance of a class without fields.
    Instance(ShapeId),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SiteId(u32);
entity_impl!(SiteId, "site");

/// A position that a panic or a trace may have to name.
pub struct Site {
    pub span: Span,
    /// The function that it was written in; `None` if that is hidden.
    pub function: Option<std::sync::Arc<str>>,
    /// The call at which that function was inlined.
    pub inlined_at: Option<SiteId>,
}

impl Program {
    /// A site, then each call at which its code was inlined.
    pub fn inlining(&self, site: SiteId) -> impl Iterator<Item = &Site> {
        std::iter::successors(Some(&self.sites[site]), |site| Some(&self.sites[site.inlined_at?]))
    }
}
