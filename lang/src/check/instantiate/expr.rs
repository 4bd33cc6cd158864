//! Copies one typed body for one set of type arguments.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::representation::ClassKey;
use super::{Heading, Instantiator, Item, node};
use crate::check::codes;
use crate::check::constants::fold;
use crate::check::typed::{self, Body, Op, Structural};
use crate::check::types::{Head, Ty};
use crate::mono::{
    self, Block, Callee, Catch, Expr, ExprKind, FunctionId, Intrinsic, LocalId, ParamMode,
    Statement, TypeId,
};
use crate::number::{BinaryOp, Comparison};
use crate::source::Span;

pub struct Copier<'f, 'c, 'a> {
    pub(super) all: &'f mut Instantiator<'c, 'a>,
    pub(super) body: &'f Body,
    pub(super) args: &'f [Ty],
    pub(super) id: FunctionId,
    pub(super) heading: Heading,
    /// The place in the user's code that led here.
    reached_from: Span,
    pub(super) locals: PrimaryMap<LocalId, mono::Local>,
    /// Where each variable of the typed body is, or its cell.
    pub(super) slots: FxHashMap<LocalId, Expr>,
    /// The variables that stand for a caller's places.
    pub(super) in_out: Vec<LocalId>,
}

impl<'f, 'c, 'a> Copier<'f, 'c, 'a> {
    pub(super) fn new(
        all: &'f mut Instantiator<'c, 'a>,
        body: &'f Body,
        args: &'f [Ty],
        id: FunctionId,
        heading: Heading,
        reached_from: Span,
    ) -> Self {
        Self {
            all,
            body,
            args,
            id,
            heading,
            reached_from,
            locals: PrimaryMap::new(),
            slots: FxHashMap::default(),
            in_out: Vec::new(),
        }
    }

    pub(super) fn function(mut self) -> mono::Function {
        let body = self.body;
        let params = body.locals.iter().zip(&body.params).map(|((id, local), &mode)| {
            let ty = self.ground(local.ty);
            (id, self.all.cx.passing(mode, ty))
        });
        let params: Vec<_> = params.collect();
        self.finish(&params, &body.value, params.iter().map(|&(_, mode)| mode).collect())
    }

    pub(super) fn finish(
        mut self,
        params: &[(LocalId, ParamMode)],
        value: &typed::Expr,
        modes: Vec<ParamMode>,
    ) -> mono::Function {
        let (result, (_, body)) = (self.type_id(value.ty, value.at), self.given(params, value));
        self.heading.of(modes, self.locals, result, body)
    }

    /// Where an error that is found at `at` is reported: never inside the library.
    pub(super) fn origin(&self, at: Span) -> Span {
        if self.heading.hidden { self.reached_from } else { at }
    }

    pub(super) fn ground(&mut self, ty: Ty) -> Ty {
        self.all.cx.types.substitute(ty, self.args)
    }

    pub(super) fn type_id(&mut self, ty: Ty, at: Span) -> TypeId {
        let ty = self.ground(ty);
        self.all.type_id(ty, self.origin(at))
    }

    pub(super) fn block(&self, statements: Vec<Statement>, value: Expr) -> Expr {
        if statements.is_empty() { value } else { self.always_block(statements, value) }
    }

    fn always_block(&self, statements: Vec<Statement>, value: Expr) -> Expr {
        let (ty, at) = (value.ty, value.at);
        let is_void = matches!(&value.kind, ExprKind::Record(parts) if parts.is_empty());
        node(ExprKind::Block(Block { statements, value: (!is_void).then(|| value.into()) }), ty, at)
    }

    pub(super) fn exprs(&mut self, exprs: &[typed::Expr]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn operand(&mut self, expr: &typed::Expr, index: usize) -> Box<Expr> {
        self.expr(&expr.args[index]).into()
    }

    pub(super) fn expr(&mut self, expr: &typed::Expr) -> Expr {
        let (ty, at) = (self.type_id(expr.ty, expr.at), expr.at);
        let kind = match &expr.op {
            Op::Int(_) | Op::Float(_) | Op::Const(_) => ExprKind::Const(fold(expr).unwrap_or(0)),
            Op::Str(text) => ExprKind::Str(text.clone()),
            Op::Zero => ExprKind::Zero,
            Op::Local(variable) => return self.variable(*variable, ty, at),
            Op::Global(global) => {
                let (place, initialiser) = self.all.global(*global, at);
                self.all.graph.add_need(self.id, Callee::Function(initialiser));
                return place;
            }
            Op::Field(index) => ExprKind::Field(self.operand(expr, 0), *index),
            Op::Element => ExprKind::Element(self.unboxed(&expr.args[0]), self.operand(expr, 1)),
            Op::Part(index) => ExprKind::Part(self.operand(expr, 0), *index),
            Op::Assign => {
                let place = self.instantiate_target(&expr.args[0]).into();
                ExprKind::Assign { place, value: self.operand(expr, 1) }
            }
            Op::Current => ExprKind::Current,
            Op::Move => ExprKind::Move(self.operand(expr, 0)),

            Op::Binary(_) | Op::Compare(_) if self.lacks_operator(expr) => ExprKind::Zero,
            Op::Binary(_) if self.ground(expr.ty) == Ty::STR => {
                ExprKind::Concat(self.exprs(&expr.args))
            }
            Op::Unary(op) => ExprKind::Unary(*op, self.operand(expr, 0)),
            // Only a shift's count can be of another type.
            Op::Binary(op) => ExprKind::Binary(
                *op,
                self.operand(expr, 0),
                self.converted(&expr.args[1], ty).into(),
            ),
            Op::Compare(op) => ExprKind::Compare(*op, self.operand(expr, 0), self.operand(expr, 1)),
            Op::Not => ExprKind::Not(self.operand(expr, 0)),
            Op::Convert => return self.converted(&expr.args[0], ty),
            Op::Concat => ExprKind::Concat(self.exprs(&expr.args)),
            Op::Structural(op) => return self.structural(*op, expr, ty),

            Op::Record => ExprKind::Record(self.exprs(&expr.args)),
            Op::Case(case) => {
                return self.boxed(expr, |this| ExprKind::Case(*case, this.exprs(&expr.args)));
            }
            Op::CaseOf => ExprKind::CaseOf(self.unboxed(&expr.args[0])),
            &Op::Payload { case, index } => {
                ExprKind::Payload { union: self.unboxed(&expr.args[0]), case, index }
            }
            Op::Null if expr.ty == Ty::NULL => ExprKind::Record(Vec::new()),
            Op::Null => ExprKind::Case(0, Vec::new()),
            Op::IsNull => {
                let int = self.type_id(Ty::I32, at);
                let [case, null] = [ExprKind::CaseOf(self.operand(expr, 0)), ExprKind::Const(0)];
                ExprKind::Compare(
                    Comparison::Equal,
                    node(case, int, at).into(),
                    node(null, int, at).into(),
                )
            }
            Op::Wrap | Op::Unwrap | Op::Present
                if self.ground(expr.ty) == self.ground(expr.args[0].ty) =>
            {
                return self.expr(&expr.args[0]);
            }
            Op::Wrap => ExprKind::Case(1, self.exprs(&expr.args)),
            Op::Unwrap => ExprKind::Payload { union: self.operand(expr, 0), case: 1, index: 0 },
            Op::Present => ExprKind::Present(self.operand(expr, 0)),
            Op::Array => return self.boxed(expr, |this| ExprKind::Array(this.exprs(&expr.args))),
            Op::NewArray => {
                return self.boxed(expr, |this| ExprKind::NewArray(this.operand(expr, 0)));
            }
            Op::Length => ExprKind::Length(self.unboxed(&expr.args[0])),
            Op::New => {
                let class = self.instantiate(expr.ty, at);
                if let Some(destructor) = self.all.classes[class].destructor {
                    self.all.graph.add_drop(self.id, destructor);
                }
                ExprKind::New(class)
            }
            Op::Is(class) => ExprKind::Is(self.operand(expr, 0), self.class(*class, at)),
            Op::Downcast => ExprKind::Downcast(self.operand(expr, 0)),
            Op::Upcast if self.all.cx.is_object(expr.ty) => return self.as_object(&expr.args[0]),
            Op::Upcast => return self.expr(&expr.args[0]),
            Op::Closure(closure) => return self.closure(closure, expr),

            Op::Call(target) => return self.call(target, expr, ty),
            Op::Start(backing, target) => self.start(*backing, target, expr),
            Op::Native(native) => {
                self.note_wait(self.all.cx.library.natives[*native].waits);
                ExprKind::Native(*native, self.exprs(&expr.args))
            }
            Op::Intrinsic(Intrinsic::PacksBoxed) => {
                let element = self.all.cx.types.args(expr.args[0].ty)[0];
                let array = mono::Type::Array(self.type_id(element, at));
                let witness = ExprKind::NewArray(self.operand(&expr.args[0], 0));
                ExprKind::Intrinsic(
                    Intrinsic::PacksBoxed,
                    vec![node(witness, self.all.types.intern(array), at)],
                )
            }
            Op::Intrinsic(intrinsic) => {
                self.note_wait(*intrinsic == Intrinsic::Yield);
                ExprKind::Intrinsic(*intrinsic, self.exprs(&expr.args))
            }
            _ => self.control(expr),
        };
        node(kind, ty, at)
    }

    /// The place of an assignment, with each value array around it marked as copy-on-write.
    fn instantiate_target(&mut self, place: &typed::Expr) -> Expr {
        let kind = match place.op {
            Op::Part(index) => {
                ExprKind::Part(self.instantiate_target(&place.args[0]).into(), index)
            }
            Op::Element if let Head::ValueArray(_) = self.all.cx.types.head(place.args[0].ty) => {
                let array = self.instantiate_target(&place.args[0]);
                let (ty, at) = (array.ty, array.at);
                let array = node(ExprKind::CopyOnWrite(array.into()), ty, at);
                ExprKind::Element(array.into(), self.operand(place, 1))
            }
            _ => return self.expr(place),
        };
        node(kind, self.type_id(place.ty, place.at), place.at)
    }

    /// Reports an operator that was written for a type parameter, if its argument has none such.
    fn lacks_operator(&mut self, expr: &typed::Expr) -> bool {
        let written = expr.args[0].ty;
        if written.is_primitive() || !self.all.cx.rules.checks_operators_late {
            return false;
        }
        let ty = self.ground(written);
        let suits_strings = matches!(expr.op, Op::Compare(_) | Op::Binary(BinaryOp::Add));
        if ty == written || ty.number().is_some() || (ty == Ty::STR && suits_strings) {
            return false;
        }
        let (at, cx) = (self.origin(expr.at), &mut *self.all.cx);
        let (operator, ty, name) = (cx.loader.sources.text(expr.at), cx.show(ty), cx.show(written));
        let message = format!("`{operator}` does not apply to `{ty}`, which `{name}` stands for");
        cx.error(codes::BAD_OPERAND, at, message);
        true
    }

    fn control(&mut self, expr: &typed::Expr) -> ExprKind {
        match &expr.op {
            Op::Block => {
                let (value, statements) = expr.args.split_last().expect("a block has a value");
                let statements = statements
                    .iter()
                    .filter(|it| !it.is_void())
                    .map(|it| self.statement(it))
                    .collect();
                let value = self.expr(value);
                self.always_block(statements, value).kind
            }
            Op::If => {
                ExprKind::If(self.operand(expr, 0), self.operand(expr, 1), self.operand(expr, 2))
            }
            Op::Switch(words) => {
                let value = self.operand(expr, 0);
                let arms =
                    words.iter().cloned().zip(self.exprs(&expr.args[1..=words.len()])).collect();
                ExprKind::Switch { value, arms, default: self.operand(expr, words.len() + 1) }
            }
            Op::Loop => ExprKind::Loop(self.operand(expr, 0)),
            Op::Labelled(label) => ExprKind::Labelled(*label, self.operand(expr, 0)),
            Op::Break(label) => ExprKind::Break(*label, self.operand(expr, 0)),
            Op::Return => ExprKind::Return(self.operand(expr, 0)),
            Op::Throw => ExprKind::Throw(self.operand(expr, 0)),
            Op::Panic => ExprKind::Panic(self.operand(expr, 0)),
            Op::Try(classes) => {
                let body = self.operand(expr, 0);
                let catches =
                    classes.iter().zip(&expr.args[1..]).map(|(&(class, variable), handler)| {
                        let (binding, body) = self.given(&[(variable, ParamMode::Lent)], handler);
                        Catch { class: self.class(class, expr.at), binding: binding[0], body }
                    });
                ExprKind::Try(body, catches.collect())
            }
            _ => unreachable!("a `Let` or `Defer` is a statement"),
        }
    }

    fn statement(&mut self, statement: &typed::Expr) -> Statement {
        match statement.op {
            Op::Let(variable) => {
                let value = self.expr(&statement.args[0]);
                self.declare(variable, value)
            }
            Op::DeferFirst => Statement::DeferFirst(self.expr(&statement.args[0])),
            Op::Defer => Statement::Defer(self.expr(&statement.args[0])),
            _ => Statement::Expr(self.expr(statement)),
        }
    }

    fn note_wait(&mut self, waits: bool) {
        if waits {
            self.all.graph.add_wait(self.id);
        }
    }

    fn converted(&mut self, number: &typed::Expr, ty: TypeId) -> Expr {
        let value = self.expr(number);
        if value.ty == ty { value } else { node(ExprKind::Convert(value.into()), ty, number.at) }
    }

    fn class(&mut self, ty: Ty, at: Span) -> mono::ClassId {
        let ty = self.ground(ty);
        self.all.class(ClassKey::Object(ty), self.origin(at))
    }

    fn instantiate(&mut self, ty: Ty, at: Span) -> mono::ClassId {
        let ty = self.ground(ty);
        self.all.instantiate(ty, self.origin(at))
    }

    /// A value as an instance, which takes a box if it is a struct or enum.
    pub(super) fn as_object(&mut self, expr: &typed::Expr) -> Expr {
        let (value, ty) = (self.expr(expr), self.ground(expr.ty));
        if self.all.cx.is_object(ty) {
            return value;
        }
        let class = self.instantiate(ty, expr.at);
        self.object(class, vec![value], expr.at)
    }

    /// Makes an enum value or an array, in a box if its type is recursive.
    fn boxed(&mut self, expr: &typed::Expr, make: impl FnOnce(&mut Self) -> ExprKind) -> Expr {
        let (kind, ty, at) = (make(self), self.ground(expr.ty), expr.at);
        let id = self.type_id(ty, at);
        let mono::Type::Class(class) = self.all.types[id] else { return node(kind, id, at) };
        let contents = self.all.contents_id(ty, self.origin(at));
        self.object(class, vec![node(kind, contents, at)], at)
    }

    /// The reverse of `boxed`.
    fn unboxed(&mut self, expr: &typed::Expr) -> Box<Expr> {
        let value = Box::new(self.expr(expr));
        let mono::Type::Class(_) = self.all.types[value.ty] else { return value };
        let ty = self.ground(expr.ty);
        node(ExprKind::Field(value, 0), self.all.contents_id(ty, self.origin(expr.at)), expr.at)
            .into()
    }

    fn structural(&mut self, op: Structural, expr: &typed::Expr, result: TypeId) -> Expr {
        let (ty, at) = (self.ground(expr.args[0].ty), expr.at);
        match self.all.cx.simple_structural(op, ty, &expr.args, at) {
            Some(simple) => self.expr(&simple),
            None => {
                let callee =
                    Callee::Function(self.all.function(Item::Structural(op, ty), self.origin(at)));
                self.all.graph.add_call(self.id, callee, at);
                node(ExprKind::Call(callee, self.exprs(&expr.args)), result, at)
            }
        }
    }
}
