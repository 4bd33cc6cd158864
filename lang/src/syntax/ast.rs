//! The syntax tree that both grammars produce. Names are unresolved and nothing is typed.
//!
//! Where a node or field belongs to one dialect, its comment says which.

use std::ops::{Deref, Range};

use smol_str::SmolStr;

use crate::number::{BinaryOp, Comparison};
use crate::source::{FileId, Span};

/// An identifier where it was written. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: SmolStr,
    pub span: Span,
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

/// `a::b::C<T>` or `a.C<T>`. Never empty.
#[derive(Clone, Debug)]
pub struct Path {
    pub names: Vec<Name>,
    pub args: Vec<Type>,
    pub span: Span,
}

#[derive(Debug)]
pub struct File {
    pub id: FileId,
    /// Beans: `package name`.
    pub package: Option<Name>,
    pub imports: Vec<Import>,
    pub items: Vec<Item>,
}

/// `use a::b as c;` or `import a.b as c`. `use a::{X, y};` gives one import for each name.
#[derive(Clone, Debug)]
pub struct Import {
    pub path: Vec<Name>,
    pub alias: Option<Name>,
    /// Axle: `pub use`.
    pub is_public: bool,
    /// Axle: `use a::*;`.
    pub is_glob: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Item {
    Function(Function),
    Type(TypeDecl),
    /// Axle: `const N : T = e;`. It always has a value.
    Const(Field),
    Extension(Extension),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    #[default]
    Unstated,
    Public,
    /// Axle: `pub(crate)`.
    Crate,
    /// Axle: `pub(file)`.
    File,
    /// Axle: `pub(derived)`.
    Derived,
    /// Beans: `priv`.
    Private,
}

/// A word before a declaration. The grammars take any of their dialect's before any declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    Async,
    Static,
    Override,
    Abstract,
    /// Axle: `const` before a member, which is static too.
    Const,
    /// Beans, as are the rest.
    Unique,
    Singleton,
    Partial,
    Weak,
    /// `inout fn`.
    InOut,
    /// `extern "C"`. Reaches the checker only on an `async fn`, which has a refusal of its own.
    Extern,
    /// `feature "x"`. Likewise only on an `async fn`.
    Feature,
}

#[derive(Clone, Debug, Default)]
pub struct Modifiers {
    pub visibility: Visibility,
    pub words: Vec<(Modifier, Span)>,
}

impl Modifiers {
    pub fn find(&self, modifier: Modifier) -> Option<Span> {
        self.words.iter().find(|(word, _)| *word == modifier).map(|(_, span)| *span)
    }

    pub fn has(&self, modifier: Modifier) -> bool {
        self.find(modifier).is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeDeclKind {
    Struct,
    Class,
    /// An Axle `trait` or a Beans `interface`.
    Trait,
    Enum,
    /// Axle.
    Exception,
}

#[derive(Clone, Debug)]
pub struct TypeDecl {
    pub kind: TypeDeclKind,
    pub modifiers: Modifiers,
    pub name: Name,
    pub generics: Vec<Generic>,
    /// What follows Axle's `:` (for an enum, its backing type), or Beans' `extends`.
    pub extends: Vec<Type>,
    /// Beans.
    pub implements: Vec<Type>,
    pub members: Members,
}

#[derive(Clone, Debug, Default)]
pub struct Members {
    pub variants: Vec<Variant>,
    pub fields: Vec<Field>,
    /// Constructors and destructors too.
    pub functions: Vec<Function>,
}

/// `extend<T> A<T>, B<T> { .. }` gives methods to built-in types. Library source only.
#[derive(Clone, Debug)]
pub struct Extension {
    pub generics: Vec<Generic>,
    pub targets: Vec<Type>,
    pub functions: Vec<Function>,
}

#[derive(Clone, Debug)]
pub struct Generic {
    pub name: Name,
    pub bounds: Vec<Type>,
    /// `<T = i32>`.
    pub default: Option<Type>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub modifiers: Modifiers,
    pub name: Name,
    /// Only an Axle `const` may leave it out.
    pub ty: Option<Type>,
    pub value: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub name: Name,
    pub payloads: Vec<Labelled<Type>>,
    /// Axle: `Up = 0`.
    pub value: Option<Expr>,
}

/// A part of a tuple, or a payload, with the name that it may have.
#[derive(Clone, Debug)]
pub struct Labelled<T> {
    pub label: Option<Name>,
    pub value: T,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Plain,
    /// `constructor(..)`, or a member `fn init(..)`.
    Constructor,
    /// `drop()`, or a member `fn deinit()`.
    Destructor,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub kind: FunctionKind,
    pub modifiers: Modifiers,
    pub name: Name,
    pub generics: Vec<Generic>,
    /// Axle: a written `self`, which is not among `params`.
    pub receiver: Option<(Mode, Span)>,
    pub params: Vec<Param>,
    pub result: Option<Type>,
    /// Axle: the `!` set.
    pub raises: Vec<Type>,
    pub body: Option<Body>,
}

impl Function {
    /// How it takes `self`, if it does: Axle's `mut self`, or Beans' `inout fn`.
    pub fn receiver_mode(&self) -> Mode {
        match self.receiver {
            Some((mode, _)) => mode,
            None if self.modifiers.has(Modifier::InOut) => Mode::InOut,
            None => Mode::Plain,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Body {
    Parsed(Block),
    /// Most of the library is never called, so its bodies wait for [`super::Parser::body`].
    Skipped {
        file: FileId,
        tokens: Range<usize>,
        is_async: bool,
    },
}

impl Body {
    pub fn parsed(&self) -> Option<&Block> {
        match self {
            Self::Parsed(block) => Some(block),
            Self::Skipped { .. } => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Plain,
    /// `own` or `move`.
    Move,
    /// `mut` or `inout`.
    InOut,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub mode: Mode,
    pub name: Name,
    /// Only an Axle lambda may leave it out.
    pub ty: Option<Type>,
    pub default: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    /// Built-in names too: `i32`, `void`, `Self`, `Shared<C>`.
    Named(Path),
    /// `T[]`, `T[N]` or `[T; N]`.
    Array { element: Box<Type>, length: Option<Box<Expr>> },
    /// Axle. At least two parts, or one with a label.
    Tuple(Vec<Labelled<Type>>),
    /// `(A) => R`, `fn(A) -> R` or `send fn(A) -> R`.
    Function { params: Vec<Type>, result: Option<Box<Type>>, is_send: bool },
    /// Axle: `T | null`.
    Nullable(Box<Type>),
    /// Axle: `dyn Trait`.
    Dyn(Path),
}

#[derive(Clone, Debug)]
pub struct Block {
    pub statements: Vec<Stmt>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    /// Starts at the statement's keyword, if it has one.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LetKind {
    /// Axle's `let`, Beans' `var`.
    Mutable,
    /// Axle's `const`, Beans' `let`.
    Immutable,
    /// Beans' `async let`.
    Async,
}

/// A body that Axle lets go without braces, and an `else if`, is a block of one statement.
#[derive(Clone, Debug)]
pub enum StmtKind {
    /// The pattern is a `Binding`, a `Wildcard`, or a `Tuple` of such.
    Let {
        kind: LetKind,
        pattern: Pattern,
        ty: Option<Box<Type>>,
        value: Option<Box<Expr>>,
    },
    /// `a = b` or `a += b`; `n++` is `n += 1`. `at` is the operator.
    Assign {
        target: Box<Expr>,
        op: Option<BinaryOp>,
        value: Box<Expr>,
        at: Span,
    },
    /// A `match` statement too.
    Expr(Box<Expr>),
    Block(Block),
    If {
        condition: Box<Expr>,
        then: Block,
        otherwise: Option<Block>,
    },
    /// `while (c) {}`, `for c {}`, or with no condition `for {}`.
    While {
        condition: Option<Box<Expr>>,
        body: Block,
    },
    /// Axle.
    DoWhile {
        body: Block,
        condition: Box<Expr>,
    },
    /// One binding, or in Beans a key and a value. The source may be an [`ExprKind::Range`].
    For {
        bindings: Vec<Pattern>,
        source: Box<Expr>,
        body: Block,
    },
    Break,
    Continue,
    Return(Option<Box<Expr>>),
    /// Axle. `throw E("text")` holds an ordinary call.
    Throw(Box<Expr>),
    /// Axle.
    Try {
        body: Block,
        catches: Vec<Catch>,
        finally: Option<Block>,
    },
    Defer(Block),
    /// Axle.
    Synchronized {
        object: Box<Expr>,
        body: Block,
    },
}

#[derive(Clone, Debug)]
pub struct Catch {
    pub name: Name,
    pub ty: Type,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// The token that stands for it: an operator or keyword, the `(` of a call, the `[` of an
    /// index, the name of a field. A name or literal stands for itself.
    pub at: Span,
}

impl Expr {
    pub fn is_name(&self, text: &str) -> bool {
        matches!(&self.kind, ExprKind::Name(name) if name.text == text)
    }
}

/// Brackets that only group leave no node.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A minus directly before a number is part of it. The magnitude fits a `u64`.
    Int(i128),
    Float(f64),
    Bool(bool),
    /// With its escapes decoded.
    Str(String),
    Interpolation(Vec<Piece>),
    /// Axle.
    Null,
    /// `self`, `super` and `Self` too, and Beans' `none`.
    Name(Name),
    /// Axle: two or more names, or a bound in a pattern. `args` are those of `D<i32>::make`.
    Path(Box<Path>),
    /// `a.b`. In Beans `a` may be a package or a type. The name of `t.0` is its digits.
    Field(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    /// A method call has a `Field` as its callee. `type_args` are those of Axle's `f<T>(x)`.
    Call {
        callee: Box<Expr>,
        type_args: Vec<Type>,
        args: Vec<Expr>,
    },
    /// `new C(args)`, or with no type Beans' `new(args)`.
    New {
        ty: Option<Box<Type>>,
        args: Vec<Expr>,
    },
    /// Axle: `new T[n]`.
    NewArray {
        element: Box<Type>,
        length: Box<Expr>,
    },
    /// `P { x: 1 }`. Axle's `P { x }` is `P { x: x }`.
    Struct {
        path: Box<Path>,
        fields: Vec<(Name, Expr)>,
    },
    /// `[a, b]`: an array or a list.
    Array(Vec<Expr>),
    /// Beans: `{k: v}`.
    Map(Vec<(Expr, Expr)>),
    /// Axle. At least two parts, or one with a label.
    Tuple(Vec<Labelled<Expr>>),
    Prefix(Prefix, Box<Expr>),
    Infix(Infix, Box<Expr>, Box<Expr>),
    Range {
        start: Box<Expr>,
        end: Box<Expr>,
        inclusive: bool,
    },
    Cast(Cast, Box<Expr>, Box<Type>),
    /// Postfix `?`. Beans' `await f()?` is `(await f())?`.
    Question(Box<Expr>),
    /// `c ? a : b`, or Beans' `if c { a } else { b }` as a value.
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    Match(Box<Expr>, Vec<Arm>),
    Lambda(Box<Lambda>),
    /// Only as the body of a lambda or an arm. An Axle arm's block may end in a value.
    Block(Block, Option<Box<Expr>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefix {
    Negate,
    Not,
    Complement,
    Await,
    /// Axle.
    AwaitAll,
    /// Axle.
    Spawn,
    /// Beans.
    Move,
    /// Beans.
    InOut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Infix {
    Binary(BinaryOp),
    Compare(Comparison),
    /// `&&`.
    And,
    /// `||`.
    Or,
    /// Axle: `??`.
    Coalesce,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cast {
    As,
    /// Beans: `as?`.
    TryAs,
    /// Axle. `x is null` is `x == null`.
    Is,
}

#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    Value(Expr, Option<Format>),
}

/// Beans: the `-8.2` of `{x:-8.2}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub left_aligned: bool,
    /// Zero if none is given.
    pub width: u32,
    pub places: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Lambda {
    pub params: Vec<Param>,
    /// Beans: the names in `move(..)`.
    pub moves: Vec<Name>,
    pub result: Option<Type>,
    /// A value, or an [`ExprKind::Block`].
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub pattern: Pattern,
    /// Axle.
    pub guard: Option<Expr>,
    /// A value, or an [`ExprKind::Block`].
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum PatternKind {
    Wildcard,
    /// In an Axle arm the name may also be a constant's.
    Binding(Name, Option<Box<Type>>),
    /// An `Int`, `Float`, `Bool`, `Str` or `Null`.
    Literal(Box<Expr>),
    /// Between two literals, or in Axle constants.
    Range {
        start: Box<Expr>,
        end: Box<Expr>,
        inclusive: bool,
    },
    /// `E::V(x)`, `E::V` or a constant such as `D::MAX`. In Beans, a bare variant name.
    Variant(Vec<Name>, Option<Vec<Pattern>>),
    /// Axle.
    Tuple(Vec<Pattern>),
    Alternatives(Vec<Pattern>),
}
