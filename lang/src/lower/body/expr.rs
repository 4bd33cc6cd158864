//! Sends each kind of expression to the code that lowers it.

use super::value::{Value, zeroes};
use super::{Body, Flow};
use crate::lower::fold;
use crate::mono::{self, ExprKind, Intrinsic, TypeId};
use crate::number::Number;
use crate::tree::{Address, Exit, Expr, Panic, REFERENCE};

impl<'a> Body<'a, '_> {
    /// The temporaries that this makes are dropped with the enclosing scope.
    pub(super) fn value(&mut self, expr: &'a mono::Expr) -> Flow<Value> {
        let (ty, at) = (expr.ty, expr.at);
        let scalar = |part| Value::plain(ty, [part]);
        Ok(match &expr.kind {
            ExprKind::Const(word) => scalar(Expr::Const(self.number(ty), *word)),
            ExprKind::Str(bytes) if bytes.is_empty() => scalar(fold::NULL),
            ExprKind::Str(bytes) => scalar(Expr::Literal(self.tables.literal(bytes))),
            ExprKind::Zero => Value::plain(ty, zeroes(self.leaves(ty))),
            ExprKind::Statics => scalar(Expr::Statics),
            ExprKind::Local(_)
            | ExprKind::Field(..)
            | ExprKind::Element(..)
            | ExprKind::Part(..)
            | ExprKind::Present(_) => {
                let place = self.place(expr, None)?;
                self.read(&place)
            }
            ExprKind::Current => {
                let place =
                    self.assigning.last().expect("`Current` is inside an assignment").clone();
                self.read(&place)
            }
            ExprKind::Assign { place, value } => {
                self.assign(place, value)?;
                Value::plain(ty, [])
            }
            ExprKind::Move(place) => self.move_out(place)?,
            ExprKind::CopyOnWrite(_) => unreachable!("only an assignment copies a value array"),

            ExprKind::Unary(op, operand) => {
                scalar(fold::unary(*op, self.number(ty), self.scalar(operand)?))
            }
            ExprKind::Binary(op, left, right) => scalar(self.binary(expr, *op, [left, right])?),
            // An operand that had to be retained must not outlive one that could be borrowed.
            ExprKind::Compare(op, left, right) => {
                self.scope(|body| body.compare(*op, [left, right]).map(scalar))?
            }
            ExprKind::Not(operand) => scalar(fold::not(self.scalar(operand)?)),
            ExprKind::Convert(operand) => {
                let value = self.scalar(operand)?;
                scalar(fold::convert(self.number(operand.ty), self.number(ty), value))
            }
            ExprKind::Concat(pieces) => self.scope(|body| body.lower_concat(expr, pieces))?,

            ExprKind::Record(fields) => self.record(ty, fields)?,
            ExprKind::Case(case, payloads) => self.case(ty, *case, payloads)?,
            ExprKind::CaseOf(union) => scalar(self.case_of(union)?),
            ExprKind::Payload { union, case, index } => self.payload(expr, union, *case, *index)?,
            ExprKind::Array(elements) => self.array(expr, elements)?,
            ExprKind::NewArray(length) => {
                let length = self.scalar(length)?;
                self.new_array(ty, length, at)
            }
            // A string that had to be retained would keep `s += s.byteLength` from growing in place.
            ExprKind::Length(operand) if self.is_pure(operand) && self.is_string(operand.ty) => {
                self.scope(|body| body.lower_length(ty, operand))?
            }
            ExprKind::Length(operand) => self.lower_length(ty, operand)?,
            ExprKind::New(class) => self.new_instance(ty, *class),
            ExprKind::Is(object, class) => {
                let object = self.scalar(object)?;
                self.is_instance(ty, object, *class)?
            }
            ExprKind::Downcast(object) => Value { ty, ..self.value(object)? },

            ExprKind::Call(callee, args) => self.scope(|body| body.call(expr, *callee, args))?,
            ExprKind::Start(backing, callee, args) => self.start(expr, *backing, *callee, args)?,
            ExprKind::Native(native, args) => {
                self.scope(|body| body.native(expr, *native, args))?
            }
            ExprKind::Intrinsic(intrinsic, args) => self.intrinsic(expr, *intrinsic, args)?,

            ExprKind::Block(block) => self.block(ty, &block.statements, block.value.as_deref())?,
            ExprKind::If(test, then, otherwise) => self.choose(ty, test, [then, otherwise])?,
            ExprKind::Switch { value, arms, default } => self.switch(ty, value, arms, default)?,
            ExprKind::Loop(code) => self.repeat(code)?,
            ExprKind::Labelled(label, code) => self.labelled(ty, *label, code)?,
            ExprKind::Break(label, value) => self.leave(self.here().labels[label], value)?,
            ExprKind::Return(value) => self.leave(self.here().returns_to, value)?,
            ExprKind::Throw(exception) => {
                let site = self.site(at);
                self.throw(exception, site)?
            }
            ExprKind::Try(code, catches) => self.attempt(ty, code, catches)?,
            ExprKind::Panic(message) => {
                let panic = Panic {
                    message: self.scalar(message)?,
                    details: Vec::new(),
                    site: self.site(at),
                };
                self.diverge(Exit::Panic(panic.into()))?
            }
        })
    }

    fn lower_length(&mut self, ty: TypeId, operand: &'a mono::Expr) -> Flow<Value> {
        let length =
            if self.is_string(operand.ty) { Expr::StringLength } else { Expr::ArrayLength };
        let length = length(self.scalar(operand)?.into());
        Ok(Value::plain(ty, [fold::convert(Number::I64, self.number(ty), length)]))
    }

    pub(super) fn scalar(&mut self, expr: &'a mono::Expr) -> Flow<Expr> {
        self.value(expr).map(Value::scalar)
    }

    fn intrinsic(
        &mut self,
        expr: &'a mono::Expr,
        intrinsic: Intrinsic,
        args: &'a [mono::Expr],
    ) -> Flow<Value> {
        let (ty, at) = (expr.ty, expr.at);
        let scalar = |part| Value::plain(ty, [part]);
        Ok(match intrinsic {
            Intrinsic::StartRegistered => {
                let awaited = self.operands(args, Some(super::value::Changes::ALL))?.pop();
                self.start_registered(awaited.map(Value::scalar), at);
                Value::plain(ty, [])
            }
            Intrinsic::Rarely | Intrinsic::Inline => Value::plain(ty, []),
            Intrinsic::IsInAsyncFn => scalar(self.is_in_async_fn()),
            Intrinsic::CallSite => scalar(fold::int(self.site(at).as_u32().into())),
            Intrinsic::Yield => {
                self.yield_now(at);
                Value::plain(ty, [])
            }
            Intrinsic::Outcome => {
                let handle = self.scalar(&args[0])?;
                self.outcome(ty, handle, at)
            }
            Intrinsic::ByteAt => {
                let [object, index] =
                    self.scalars([&args[0], &args[1]])?.map(|operand| self.atom(operand));
                let length = Expr::StringLength(object.clone().into());
                self.check_index(&index, length, "byte index {} out of range (len {})", at);
                let address =
                    Address { object, offset: 0, index: Some((index, 1)), is_contended: false };
                scalar(Expr::Load(Number::U8, address.into()))
            }
            Intrinsic::IsAscii => {
                let test = Expr::IsAscii(self.scalar(&args[0])?.into());
                scalar(self.spill(test))
            }
            Intrinsic::IsShared => scalar(match self.evaluate_if_shareable(&args[0])? {
                Some(object) => self.spill(Expr::IsShared(object.into())),
                None => fold::boolean(false),
            }),
            Intrinsic::CallIfShared(service) => {
                if let Some(object) = self.evaluate_if_shareable(&args[0])? {
                    self.rarely(Expr::IsShared(object.clone().into()), |body| {
                        body.service(None, service, vec![object]);
                        Ok(())
                    });
                }
                Value::plain(ty, [])
            }
            Intrinsic::Pack => scalar(self.pack(&args[0], at)?),
            Intrinsic::Unpack => {
                let word = self.scalar(&args[0])?;
                self.unpack(ty, word, at)
            }
            Intrinsic::Downgrade | Intrinsic::Upgrade => {
                let service =
                    if intrinsic == Intrinsic::Downgrade { "downgrade" } else { "upgrade" };
                let operand = self.scalar(&args[0])?;
                let reference = self.service_value(REFERENCE, service, vec![operand]);
                self.owned(ty, [reference])
            }
            Intrinsic::PacksBoxed => scalar(fold::boolean(self.packs_boxed(args[0].ty))),
            Intrinsic::Address | Intrinsic::FloatBits => scalar(fold::reinterpret(
                self.number(args[0].ty),
                Number::I64,
                self.scalar(&args[0])?,
            )),
        })
    }

    /// Evaluates `instance`, and returns it unless its class is never shared.
    fn evaluate_if_shareable(&mut self, instance: &'a mono::Expr) -> Flow<Option<Expr>> {
        let object = self.scalar(instance)?;
        let may_be_shared = matches!(self.program().types[instance.ty], mono::Type::Class(class)
            if self.analysis.crossing.instance_may_be_shared(class));
        Ok(may_be_shared.then(|| self.atom(object)))
    }
}
