//! The typed tree: a checked body that may still be generic.
//!
//! Loops, patterns and most other sugar are gone already. What is left for instantiation is what
//! depends on type arguments. Every node is an [`Op`] with operands, so a rule that walks the
//! tree names only the nodes that it cares about.

use cranelift_entity::{EntityRef, PrimaryMap};
use smol_str::SmolStr;

use super::symbols::{Code, FuncId, GlobalId};
use super::types::{Args, Ty};
use crate::library::NativeId;
use crate::mono::{Backing, Intrinsic, Label, LocalId, ParamMode};
use crate::number::{BinaryOp, Comparison, UnaryOp};
use crate::source::Span;

#[derive(Clone)]
pub struct Body {
    /// The parameters come first. Those of its closures are here too.
    pub locals: PrimaryMap<LocalId, Local>,
    pub params: Vec<ParamMode>,
    /// Has the type of the result.
    pub value: Expr,
}

#[derive(Clone)]
pub struct Local {
    pub name: SmolStr,
    pub ty: Ty,
    pub at: Span,
    pub role: Role,
    pub is_const: bool,
    /// What gives a constant's value, if that is known.
    pub known: Option<Op>,
    /// How many closures are around its declaration.
    pub depth: usize,
    pub is_captured: bool,
    pub is_reassigned: bool,
}

/// What may be done with a local, where the rules have ownership.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Owned,
    Borrowed,
    InOut,
    /// The binding of an `async let`.
    Child,
}

#[derive(Clone)]
pub struct Expr {
    pub op: Op,
    pub args: Vec<Expr>,
    pub ty: Ty,
    /// Where a panic is reported.
    pub at: Span,
    /// What a compile error underlines.
    pub span: Span,
}

/// An operator without a comment means what its namesake in [`crate::mono::ExprKind`] does, and
/// has its operands in that order.
#[derive(Clone)]
pub enum Op {
    /// A literal that can still take another number type, as can `Float`.
    Int(i128),
    Float(f64),
    Const(u64),
    Str(Box<[u8]>),
    Zero,
    Local(LocalId),
    Global(GlobalId),
    Field(usize),
    Element,
    Part(usize),
    Assign,
    Current,
    Move,

    Unary(UnaryOp),
    Binary(BinaryOp),
    Compare(Comparison),
    Not,
    Convert,
    Concat,
    Structural(Structural),

    Record,
    Case(usize),
    CaseOf,
    Payload {
        case: usize,
        index: usize,
    },
    Null,
    IsNull,
    /// From `T` to `T | null`. Does nothing if `T` turns out to hold `null` already.
    Wrap,
    /// The reverse of `Wrap`, for a value that is known not to be null.
    Unwrap,
    /// As `Unwrap`, for a place that is written to.
    Present,
    Array,
    NewArray,
    Length,
    New,
    Is(Ty),
    Downcast,
    /// The same value as a wider type. A struct or enum is boxed on its way to a trait.
    Upcast,
    /// Its operand is its body.
    Closure(Box<Closure>),

    Call(Target),
    Start(Backing, Target),
    Native(NativeId),
    Intrinsic(Intrinsic),

    /// Statements, then the value.
    Block,
    /// Only as a statement, as are `Defer` and `DeferFirst`.
    Let(LocalId),
    Defer,
    DeferFirst,
    If,
    /// The words of each arm. Its operands are the value, the arms, then the default.
    Switch(Vec<Vec<u64>>),
    Loop,
    Labelled(Label),
    Break(Label),
    Return,
    Throw,
    /// The class and binding of each catch. Its operands are the body, then the handlers.
    Try(Vec<(Ty, LocalId)>),
    Panic,
}

/// What is derived from the shape of a type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Structural {
    Equal,
    Less,
    Hash,
    Text,
    /// Its text if it has one, or else the name of its type.
    Describe,
    Clone,
}

#[derive(Clone)]
pub struct Closure {
    pub params: Vec<LocalId>,
    pub captures: Vec<LocalId>,
    /// False if it only passes a call on, and so has no place in a report.
    pub is_written: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Target {
    Direct(Code, Args),
    /// A method of a class or trait, whose body the first argument picks.
    Dispatch(FuncId, Args),
    /// Makes an instance of a class, with the constructor that it has or inherits, if any.
    Construct(Ty, Option<(FuncId, Args)>),
    /// The first argument is a closure.
    Value,
}

impl Target {
    /// The declared function, with its type arguments.
    pub fn function(&self) -> Option<(FuncId, &Args)> {
        match self {
            Self::Direct(Code::Function(func), args)
            | Self::Dispatch(func, args)
            | Self::Construct(_, Some((func, args))) => Some((*func, args)),
            _ => None,
        }
    }
}

impl Expr {
    pub fn new(op: Op, args: impl Into<Vec<Expr>>, ty: Ty, at: Span) -> Self {
        Self { op, args: args.into(), ty, at, span: at }
    }

    pub fn error(at: Span) -> Self {
        Self::new(Op::Zero, [], Ty::ERROR, at)
    }

    pub fn void(at: Span) -> Self {
        Self::new(Op::Record, [], Ty::VOID, at)
    }

    pub fn word(word: u64, ty: Ty, at: Span) -> Self {
        Self::new(Op::Const(word), [], ty, at)
    }

    pub fn bool(value: bool, at: Span) -> Self {
        Self::word(value.into(), Ty::BOOL, at)
    }

    pub fn text(text: &str, at: Span) -> Self {
        Self::new(Op::Str(text.as_bytes().into()), [], Ty::STR, at)
    }

    pub fn panic(message: &str, ty: Ty, at: Span) -> Self {
        Self::text(message, at).then(Op::Panic, ty)
    }

    pub fn block(mut statements: Vec<Expr>, value: Expr) -> Self {
        if statements.is_empty() {
            return value;
        }
        let (ty, at, span) = (value.ty, value.at, value.span);
        statements.push(value);
        Self { op: Op::Block, args: statements, ty, at, span }
    }

    pub fn leave(label: Label, at: Span) -> Self {
        Self::void(at).then(Op::Break(label), Ty::VOID)
    }

    /// Whether this is `void` itself, which does nothing.
    pub fn is_void(&self) -> bool {
        matches!(self.op, Op::Record) && self.args.is_empty()
    }

    /// The same effects, without the value.
    pub fn discarded(self) -> Self {
        let at = self.at;
        if self.ty == Ty::VOID { self } else { Self::block(vec![self], Self::void(at)) }
    }

    /// An operator applied to this operand.
    pub fn then(self, op: Op, ty: Ty) -> Self {
        let (at, span) = (self.at, self.span);
        Self { op, args: vec![self], ty, at, span }
    }

    /// An operator applied to this operand and another.
    pub fn with(self, op: Op, right: Expr, ty: Ty) -> Self {
        let at = self.at;
        Self::new(op, [self, right], ty, at)
    }

    pub fn binary(self, op: BinaryOp, right: Expr) -> Self {
        let ty = self.ty;
        self.with(Op::Binary(op), right, ty)
    }

    pub fn compare(self, comparison: Comparison, right: Expr) -> Self {
        self.with(Op::Compare(comparison), right, Ty::BOOL)
    }

    pub fn assign(self, value: Expr) -> Self {
        self.with(Op::Assign, value, Ty::VOID)
    }

    pub fn convert(self, ty: Ty) -> Self {
        if self.ty == ty { self } else { self.then(Op::Convert, ty) }
    }

    /// `self ? then : otherwise`.
    pub fn choose(self, then: Expr, otherwise: Expr) -> Self {
        let (ty, at) = (then.ty, self.at);
        Self::new(Op::If, [self, then, otherwise], ty, at)
    }

    pub fn and(self, right: Expr) -> Self {
        let no = Self::bool(false, self.at);
        self.choose(right, no)
    }

    pub fn or(self, right: Expr) -> Self {
        let yes = Self::bool(true, self.at);
        self.choose(yes, right)
    }

    pub fn holds_case(self, case: usize) -> Self {
        let case = Self::word(case as u64, Ty::I32, self.at);
        self.then(Op::CaseOf, Ty::I32).compare(Comparison::Equal, case)
    }

    /// The same value, as something that is not a place.
    pub fn copied(self) -> Self {
        let ty = self.ty;
        self.then(Op::Block, ty)
    }

    pub fn negated(self) -> Self {
        self.then(Op::Not, Ty::BOOL)
    }

    /// An expression that never ends normally, as one of type `ty`.
    pub fn diverging_as(mut self, ty: Ty) -> Self {
        match self.op {
            Op::Return | Op::Throw | Op::Break(_) | Op::Panic => {}
            Op::Block => {
                if let [.., last, value] = &self.args[..]
                    && value.is_void()
                    && !matches!(last.op, Op::Let(_) | Op::Defer | Op::DeferFirst)
                {
                    self.args.pop();
                }
                let value = self.args.pop().expect("a block has a value");
                self.args.push(value.diverging_as(ty));
            }
            _ => {
                let end = Self::panic("unreachable", ty, self.at);
                return Self::block(vec![self], end);
            }
        }
        self.ty = ty;
        self
    }

    /// Makes every read of one local a read of another.
    pub fn rename(&mut self, from: LocalId, to: LocalId) {
        if matches!(self.op, Op::Local(local) if local == from) {
            self.op = Op::Local(to);
        }
        self.args.iter_mut().for_each(|arg| arg.rename(from, to));
    }

    /// Calls `visit` on this node and all below it.
    pub fn walk(&self, visit: &mut impl FnMut(&Expr)) {
        visit(self);
        self.args.iter().for_each(|arg| arg.walk(visit));
    }
}

/// Hands out the locals and labels of a body.
#[derive(Default)]
pub struct Builder {
    pub locals: PrimaryMap<LocalId, Local>,
    labels: usize,
}

impl Builder {
    pub fn temporary(&mut self, ty: Ty, at: Span) -> LocalId {
        self.locals.push(Local {
            name: SmolStr::default(),
            ty,
            at,
            role: Role::Owned,
            is_const: false,
            known: None,
            depth: 0,
            is_captured: false,
            is_reassigned: false,
        })
    }

    pub fn read(&self, local: LocalId, at: Span) -> Expr {
        Expr::new(Op::Local(local), [], self.locals[local].ty, at)
    }

    /// A new parameter of a body that no source wrote.
    pub fn parameter(&mut self, ty: Ty, at: Span) -> Expr {
        let local = self.temporary(ty, at);
        self.read(local, at)
    }

    /// Adds a statement that keeps `value` in a temporary, and gives the temporary.
    pub fn keep(&mut self, value: Expr, statements: &mut Vec<Expr>) -> Expr {
        let (local, at) = (self.temporary(value.ty, value.at), value.at);
        statements.push(value.then(Op::Let(local), Ty::VOID));
        self.read(local, at)
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label::new(self.labels - 1)
    }

    /// An `i64` index at zero, and the length of `array`, ready for [`count_up`].
    pub fn indices(&mut self, array: &Expr, statements: &mut Vec<Expr>) -> (Expr, Expr) {
        let length = array.clone().then(Op::Length, Ty::I32).convert(Ty::I64);
        (self.keep(Expr::word(0, Ty::I64, array.at), statements), self.keep(length, statements))
    }

    pub fn finish(self, params: Vec<ParamMode>, value: Expr) -> Body {
        Body { locals: self.locals, params, value }
    }
}

/// Repeats `steps` until one of them breaks `exit`.
pub fn repeat(steps: Vec<Expr>, exit: Label, at: Span) -> Expr {
    let turn = Expr::block(steps, Expr::void(at));
    turn.then(Op::Loop, Ty::VOID).then(Op::Labelled(exit), Ty::VOID)
}

/// Breaks `exit` unless `condition` holds.
pub fn go_on_while(condition: Expr, exit: Label) -> Expr {
    let at = condition.at;
    condition.choose(Expr::void(at), Expr::leave(exit, at))
}

pub fn increment(counter: Expr) -> Expr {
    let one = Expr::word(1, counter.ty, counter.at);
    counter.clone().assign(counter.binary(BinaryOp::Add, one))
}

/// Runs `turn` and increments `counter`, while it is below `end`.
pub fn count_up(counter: Expr, end: Expr, exit: Label, turn: Expr) -> Expr {
    let (at, test) = (counter.at, counter.clone().compare(Comparison::Less, end));
    repeat(vec![go_on_while(test, exit), turn, increment(counter)], exit, at)
}
