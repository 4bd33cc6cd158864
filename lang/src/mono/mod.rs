//! The checked program: monomorphic, free of sugar, and the same for both dialects.
//!
//! It holds only what `main` can reach. Closures have become classes, enums and `T | null` have
//! become unions, patterns have become tests, and every conversion is written out. Reference
//! counts, frames and states do not exist yet: lowering adds them.

mod expr;
mod types;
mod walk;

use cranelift_entity::{PrimaryMap, entity_impl};

pub use expr::*;
pub use types::*;

use crate::source::Span;

pub struct Program {
    pub types: Types,
    pub classes: PrimaryMap<ClassId, Class>,
    pub functions: PrimaryMap<FunctionId, Function>,
    pub methods: PrimaryMap<MethodId, Method>,
    /// The class whose one instance, [`ExprKind::Statics`], has a field for each static.
    pub statics: ClassId,
    /// A hidden `async fn () : i32` that sets the statics, calls the program's `main`, and gives
    /// the exit status.
    pub entry: FunctionId,
}

impl Program {
    /// The places that one node writes to.
    pub fn for_each_write<'a>(&self, expr: &'a Expr, mut visit: impl FnMut(&'a Expr)) {
        match &expr.kind {
            ExprKind::Assign { place, .. }
            | ExprKind::Move(place)
            | ExprKind::CopyOnWrite(place) => visit(place),
            ExprKind::Call(callee, args) => (args.iter().enumerate())
                .filter(|(index, _)| self.param_mode(*callee, *index) == ParamMode::InOut)
                .for_each(|(_, place)| visit(place)),
            _ => {}
        }
    }

    pub fn param_mode(&self, callee: Callee, index: usize) -> ParamMode {
        match callee {
            Callee::Function(id) => self.functions[id].params[index],
            Callee::Method(id) => self.methods[id].params[index].1,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassId(u32);
entity_impl!(ClassId, "class");

/// A class, exception, closure or boxed enum. Traits, interfaces and function types are classes
/// too, without fields or instances.
///
/// The first field of anything thrown is its message.
#[derive(Clone)]
pub struct Class {
    pub name: String,
    /// Inherited fields first. They are dropped last to first.
    pub fields: Vec<TypeId>,
    /// Every other class that an instance belongs to, however indirectly.
    pub supertypes: Vec<ClassId>,
    /// The body of each virtual method that the program calls, inherited ones included. Empty if
    /// the class is never instantiated.
    pub methods: Vec<(MethodId, FunctionId)>,
    /// A `fn (self)` run before the fields drop. It calls its ancestors' destructors itself, and
    /// neither raises nor waits.
    pub destructor: Option<FunctionId>,
    /// False if a program cannot tell two equal instances apart, as with closures.
    pub has_identity: bool,
    /// The fields of a closure that are set from in-out parameters, and stand for the same places.
    pub aliases: Vec<usize>,
    /// The declared types of the `weak` fields, which `fields` lists only as resources.
    pub weak_targets: Vec<TypeId>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MethodId(u32);
entity_impl!(MethodId, "method");

/// A virtual method. Its bodies agree with this signature, but for the class of the receiver.
#[derive(Clone)]
pub struct Method {
    /// The receiver first.
    pub params: Vec<(TypeId, ParamMode)>,
    pub result: TypeId,
    pub is_async: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(u32);
entity_impl!(FunctionId, "fn");

#[derive(Clone)]
pub struct Function {
    /// As users see it in traces and panics: `greet`, `Stack<i32>::push`.
    pub name: String,
    pub span: Span,
    pub is_async: bool,
    /// Library code, or glue that the checker made. Panics and traces point at the user's call of
    /// it, never into it.
    pub hidden: bool,
    /// It runs once for each instance, which is its first parameter, and sets its fields.
    pub is_constructor: bool,
    /// It only calls the plain function that a task runs. It has that one's name in traces, and is
    /// left out of chains of calls.
    pub is_task_body: bool,
    /// The parameters are the first locals.
    pub params: Vec<ParamMode>,
    pub locals: PrimaryMap<LocalId, Local>,
    pub result: TypeId,
    /// Its value is the result, unless it never ends normally.
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamMode {
    /// The caller keeps the argument alive until the call returns. The callee may still assign to
    /// its own copy.
    Lent,
    /// The callee drops it.
    Moved,
    /// The argument is a place, which the parameter stands for. Not on an `async fn`.
    InOut,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalId(u32);
entity_impl!(LocalId, "local");

#[derive(Clone)]
pub struct Local {
    /// For dumps only; empty for a temporary.
    pub name: String,
    pub ty: TypeId,
}
