//! The body of a lowered function: blocks of statements, whose operands are expression trees.

use cranelift_entity::entity_impl;

use super::{FunctionId, LiteralId, LocalId, LoopId, ShapeId, SiteId, StateId};
use crate::library::NativeId;
use crate::number::{BinaryOp, Comparison, Number, UnaryOp};

/// Has no effect, and cannot fail.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// A [word](crate::number).
    Const(Number, u64),
    Local(LocalId),
    Literal(LiteralId),
    /// The object that holds the statics.
    Statics,
    Load(Number, Box<Address>),
    /// The length of an array, as an `I64`.
    ArrayLength(Box<Expr>),
    /// The length of a string, as an `I64`. Null is the empty string.
    StringLength(Box<Expr>),
    /// Whether a string is all ASCII.
    IsAscii(Box<Expr>),
    /// The class of an instance, as a `U32`.
    ClassOf(Box<Expr>),
    /// One word of the result of a settled handle.
    Settled(Number, Box<Expr>, u32),
    Unary(UnaryOp, Number, Box<Expr>),
    /// An integer divisor is known not to be zero, but may be -1. No float has a `Remainder`.
    Binary(BinaryOp, Number, Box<[Expr; 2]>),
    /// Gives a bool.
    Compare(Comparison, Number, Box<[Expr; 2]>),
    /// As Rust's `as`.
    Convert {
        from: Number,
        to: Number,
        value: Box<Expr>,
    },
    /// Takes the word of a `from` as the word of a `to`. One of them is an `I64`, and the value fits.
    Reinterpret {
        from: Number,
        to: Number,
        value: Box<Expr>,
    },
    /// Whether an object is marked shared.
    IsShared(Box<Expr>),
    /// Whether an object's count is one, shared or not.
    HasOneReference(Box<Expr>),
    /// Whether the running chain has made coroutines that have not started.
    HasRegistered,
    /// Whether the native stack is nearly used up.
    StackIsLow,
}

/// `offset + index * stride` bytes into the payload of an object. It is in bounds and aligned,
/// and holds a number at its own width.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    pub object: Expr,
    pub offset: u32,
    /// An `I64`, and the stride.
    pub index: Option<(Expr, u32)>,
    /// Another task may write here, so each iteration of a loop must repeat the access.
    pub is_contended: bool,
}

/// Operands evaluate before anything is assigned.
#[derive(Clone, Debug)]
pub enum Statement {
    Set(LocalId, Expr),
    Store(Number, Address, Expr),
    Retain {
        object: Expr,
        nullable: bool,
    },
    /// May run destructors.
    Release {
        object: Expr,
        nullable: bool,
    },
    /// Panics unless a bool holds.
    Check(Expr, Box<Panic>),
    /// An instance with zeroed fields.
    New(LocalId, ShapeId),
    /// An array of an `I64` count of zeroed elements, or null if there cannot be one.
    NewArray(LocalId, ShapeId, Expr),
    /// Makes and registers a handle, with the arguments in its first slots.
    Start(LocalId, Callee, Vec<Expr>),
    /// Arguments and the result travel as [words](crate::number).
    Native(Option<LocalId>, NativeId, Vec<Expr>),
    /// Tells the profiler that the thread is now in the function that this site is in.
    Mark(SiteId),
}

/// How a block ends.
#[derive(Clone, Debug)]
pub enum Exit {
    Jump(BlockId),
    /// On a bool.
    Branch(Expr, BlockId, BlockId),
    /// On an integer's word. The cases are sorted.
    Switch {
        value: Expr,
        cases: Vec<(u64, BlockId)>,
        default: BlockId,
    },
    Call(Box<Call>),
    /// Suspends in a state, at the back of the ready queue.
    Yield(StateId),
    /// Suspends in a state, and then calls a native with the frame and these arguments.
    Wait(StateId, NativeId, Vec<Expr>),
    /// Gives all the function's results, even with an exception.
    Return {
        results: Vec<Expr>,
        exception: Option<Expr>,
    },
    Panic(Box<Panic>),
    /// Control never gets here.
    Unreachable,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub callee: Callee,
    pub args: Vec<Expr>,
    pub site: SiteId,
    pub then: Continuation,
    /// If the callee may suspend: the state in which the caller then waits for its frame.
    pub state: Option<StateId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    Function(FunctionId),
    /// A slot in the methods of the first argument's shape.
    Method(u32),
}

/// Where to go when a call or a wait ends.
#[derive(Clone, Debug)]
pub struct Continuation {
    /// Assigned on both paths.
    pub results: Vec<LocalId>,
    pub returned: BlockId,
    /// The local that gets an exception, and the block that deals with it. `None` if there cannot
    /// be one; every state has one, since any wait can be cancelled.
    pub raised: Option<(LocalId, BlockId)>,
}

#[derive(Clone, Debug)]
pub struct Panic {
    /// A string.
    pub message: Expr,
    /// At most two `I64`s, for the `{}` in the message.
    pub details: Vec<Expr>,
    pub site: SiteId,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(u32);
entity_impl!(BlockId, "block");

#[derive(Clone, Debug)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub exit: Exit,
    /// The loop that starts each turn here.
    pub heads: Option<LoopId>,
    /// It runs rarely: it unwinds, or is the slow side of a test.
    pub cold: bool,
}
