//! The expressions of a checked program. Operands evaluate left to right.

use cranelift_entity::entity_impl;

use super::{ClassId, FunctionId, LocalId, MethodId, TypeId};
use crate::library::NativeId;
use crate::number::{BinaryOp, Comparison, UnaryOp};
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// An expression that never ends normally, such as a `Return`, may claim any type. An
    /// instance may stand wherever one of its supertypes is wanted.
    pub ty: TypeId,
    /// A panic here is reported at the start of this span.
    pub at: Span,
}

/// A *place* is a `Local`, a `Field`, an `Element`, or a `Part` or `Present` of a place.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A number or bool, as its [word](crate::number).
    Const(u64),
    Str(Box<[u8]>),
    /// Zero, empty or unassigned, for a local that is assigned before it is read.
    Zero,
    Local(LocalId),
    /// The object that holds the statics.
    Statics,
    /// A field of an instance. Reading a reference that was never assigned panics.
    Field(Box<Expr>, usize),
    /// `array[index]`, with an `i64` index. Panics as `Field` does, and when out of range.
    Element(Box<Expr>, Box<Expr>),
    /// A field of a record.
    Part(Box<Expr>, usize),
    /// What a `T | null` holds. Panics if that is null.
    Present(Box<Expr>),
    /// Evaluates the place's operands, then the value, stores it, and drops the old one.
    Assign {
        place: Box<Expr>,
        value: Box<Expr>,
    },
    /// What the place of the nearest enclosing `Assign` holds: `a += b` is `a = Current + b`.
    Current,
    /// Takes the value out of a place, leaving it unassigned.
    Move(Box<Expr>),
    /// The array in a place, which is first replaced with a copy unless the place has the only
    /// reference. It occurs only as the array of an `Element` in the place of an `Assign`, whose
    /// indices and value have no effects.
    CopyOnWrite(Box<Expr>),

    Unary(UnaryOp, Box<Expr>),
    /// Integer division by zero panics. Bools have `And`, `Or` and `Xor`.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// Two numbers or bools of one type, two strings by their bytes, or two references by identity.
    Compare(Comparison, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    /// From any number or bool to any number. Float to integer saturates, and NaN gives 0.
    Convert(Box<Expr>),
    /// Joins one or more strings.
    Concat(Vec<Expr>),

    Record(Vec<Expr>),
    /// A case of a union, with its payloads.
    Case(usize, Vec<Expr>),
    /// Which case a union holds, as an `i32`.
    CaseOf(Box<Expr>),
    /// A payload of a union that is known to hold `case`.
    Payload {
        union: Box<Expr>,
        case: usize,
        index: usize,
    },
    Array(Vec<Expr>),
    /// An array of an `i64` count of zero, empty or unassigned elements. A bad count panics.
    NewArray(Box<Expr>),
    /// The length of an array, or of a string in bytes, as an `i32`.
    Length(Box<Expr>),
    /// An instance whose fields are all zero, empty or unassigned.
    New(ClassId),
    /// Whether an instance belongs to a class.
    Is(Box<Expr>, ClassId),
    /// The same instance, as a class that it is known to belong to.
    Downcast(Box<Expr>),

    /// A call of an `async fn` is a direct await: `await f(x)`.
    Call(Callee, Vec<Expr>),
    /// Makes a `Future` of an `async fn`, which takes over the arguments.
    Start(Backing, Callee, Vec<Expr>),
    Native(NativeId, Vec<Expr>),
    Intrinsic(Intrinsic, Vec<Expr>),

    Block(Block),
    /// `&&` and `||` too.
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// Picks the arm that lists an integer's word.
    Switch {
        value: Box<Expr>,
        arms: Vec<(Vec<u64>, Expr)>,
        default: Box<Expr>,
    },
    /// Repeats until something leaves it.
    Loop(Box<Expr>),
    /// Has the value of its body, or of a `Break` to its label. `continue` breaks a label that is
    /// around the loop's body.
    Labelled(Label, Box<Expr>),
    Break(Label, Box<Expr>),
    Return(Box<Expr>),
    Throw(Box<Expr>),
    /// The first catch that fits runs. `finally` is a `Defer` in a block around the `Try`.
    Try(Box<Expr>, Vec<Catch>),
    /// Ends the program with a string as its message.
    Panic(Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Function(FunctionId),
    /// Chosen by the class of the first argument.
    Method(MethodId),
}

/// What drives a `Future`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backing {
    /// The caller's own loop, from the caller's next await.
    Coroutine,
    /// The caller's loop, in the order of a tree: `native::adopt_child` must follow at once.
    Child,
    /// A task on the carrier pool: `spawn`.
    Task,
    /// A task with a thread of its own: `native::thread(f(x))` in library source.
    Thread,
}

/// What library source can do as `native::name(..)` that no Rust function can, because it is
/// generic or belongs inline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    /// `start_registered(handle?)`: gives a first step to the coroutines that this chain has made,
    /// before it waits for `handle`.
    StartRegistered,
    /// `yield_now()`: suspends, and goes to the back of the ready queue.
    Yield,
    /// `outcome(Future<T>) : T`: takes the value of a settled handle, or raises its exception.
    Outcome,
    /// `byte_at(string, i64) : u8`: panics when out of range.
    ByteAt,
    /// `is_ascii(string) : bool`: whether each of its code points is one byte, in constant time.
    IsAscii,
    /// `pack(T) : i64`: a value on its way to another task, as one word that owns it.
    Pack,
    /// `unpack<T>(i64) : T`: consumes a word from `pack`.
    Unpack,
    /// `packs_boxed<T>() : bool`: whether such a word is a reference, which must be released if it
    /// is never unpacked. Its argument is a `NewArray` of `T`, and is not evaluated.
    PacksBoxed,
    /// `address(instance) : i64`, for identity hashes.
    Address,
    /// `downgrade(instance) : Resource`: a weak reference.
    Downgrade,
    /// `upgrade(Resource)`: a union of nothing and the instance, if that has not started to die.
    Upgrade,
    /// `float_bits(f64) : i64`.
    FloatBits,
    /// `is_shared(instance) : bool`: whether another task may reach it.
    IsShared,
    /// Calls the named service with an instance, if that is shared.
    CallIfShared(&'static str),
    /// `rarely()`: does nothing, but keeps calls of its function out of their callers' way.
    Rarely,
    /// `is_in_async_fn() : bool`: whether an `async fn` is on the running chain.
    IsInAsyncFn,
    /// `call_site() : i64`: the site of the call to its function, which is always inlined.
    CallSite,
    /// `inline()`: does nothing, but its function is inlined whatever its size, and adds nothing to
    /// that of its callers. It is for one that mostly folds away.
    Inline,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub statements: Vec<Statement>,
    /// Evaluated before the block's clean-up. `None` for `void`.
    pub value: Option<Box<Expr>>,
}

#[derive(Clone, Debug)]
pub enum Statement {
    /// Declares a local, which lives to the end of the block. Each local is declared once.
    Let(LocalId, Expr),
    /// The value is dropped at once.
    Expr(Expr),
    /// Runs when the block is left by any path, cancellation included. It may raise, but no
    /// `Break` or `Return` leaves it.
    Defer(Expr),
    /// As `Defer`, but ahead of every drop and `Defer` of all the blocks that are being left.
    DeferFirst(Expr),
}

#[derive(Clone, Debug)]
pub struct Catch {
    pub class: ClassId,
    pub binding: LocalId,
    pub body: Expr,
}

/// Unique within its function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Label(u32);
entity_impl!(Label, "label");
