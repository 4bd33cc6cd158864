//! Building and taking apart records, unions and arrays.

use super::places::{Access, HeapPlace, Place};
use super::value::{Changes, Hold, Parts, Value, zeroes};
use super::{Body, Flow};
use crate::lower::fold;
use crate::lower::layout::{Leaf, Placement, Union};
use crate::mono::{self, ClassId, Type, TypeId};
use crate::number::{BinaryOp, Comparison, Number};
use crate::source::Span;
use crate::tree::{BOOL, Expr, REFERENCE, Statement};

/// How many instances back a call looks for the class of its receiver.
const MAX_REMEMBERED: usize = 16;

impl<'a> Body<'a, '_> {
    /// Puts values side by side, as `arrange` says. The result is borrowed if they all are.
    fn combine(
        &mut self,
        ty: TypeId,
        operands: &'a [mono::Expr],
        arrange: impl FnOnce(Parts) -> Parts,
    ) -> Flow<Value> {
        let values = self.operands(operands, None)?;
        if values.iter().any(|value| matches!(value.hold, Hold::Owned(_))) {
            let parts = values.into_iter().flat_map(|value| self.take_frozen(value)).collect();
            return Ok(self.owned(ty, arrange(parts)));
        }
        let with_references = values.iter().filter(|value| self.layouts.has_references(value.ty));
        let until =
            with_references.fold(Changes::NONE, |until, value| until.and(value.hold.borrow()));
        let parts = arrange(values.into_iter().flat_map(|value| value.parts).collect());
        Ok(Value { parts, ty, hold: Hold::Borrowed(until) })
    }

    pub(super) fn record(&mut self, ty: TypeId, fields: &'a [mono::Expr]) -> Flow<Value> {
        self.combine(ty, fields, |parts| parts)
    }

    pub(super) fn case(
        &mut self,
        ty: TypeId,
        case: usize,
        payloads: &'a [mono::Expr],
    ) -> Flow<Value> {
        let (union, mut whole) = (self.layouts.union(ty), zeroes(self.leaves(ty)));
        self.combine(ty, payloads, |parts| match union {
            Union::Niche if case == 0 => whole,
            Union::Niche => parts,
            Union::Tagged { tag, cases } => {
                whole[0] = Expr::Const(*tag, case as u64);
                cases[case].iter().zip(parts).for_each(|(&at, part)| whole[at] = part);
                whole
            }
        })
    }

    pub(super) fn case_of(&mut self, union: &'a mono::Expr) -> Flow<Expr> {
        let first = match self.place(union, None)? {
            // One leaf is loaded atomically, and nothing is dereferenced, so this needs no lock.
            Place::Heap(heap)
                if heap.access == Access::Contended && heap.presence_tags.is_empty() =>
            {
                let first = self.loads(&heap).remove(0);
                self.spill(first)
            }
            place => self.read(&place).parts.remove(0),
        };
        Ok(match self.layouts.union(union.ty) {
            Union::Tagged { tag, .. } => fold::convert(*tag, Number::I32, first),
            Union::Niche => fold::convert(BOOL, Number::I32, fold::is_not_null(first)),
        })
    }

    pub(super) fn payload(
        &mut self,
        expr: &mono::Expr,
        union: &'a mono::Expr,
        case: usize,
        index: usize,
    ) -> Flow<Value> {
        let Type::Union(payloads) = &self.program().types[union.ty] else {
            unreachable!("a payload is of a union")
        };
        let (whole, ty) = (self.value(union)?, expr.ty);
        Ok(match self.layouts.union(union.ty) {
            Union::Niche if self.leaves(ty).is_empty() => Value::plain(ty, []),
            Union::Niche => Value { ty, ..whole },
            Union::Tagged { cases, .. } => {
                let leaves = &cases[case][self.layouts.range(&payloads[case], index)];
                let parts = leaves.iter().map(|&at| whole.parts[at].clone()).collect();
                let value = Value { parts, ty, hold: Hold::Borrowed(whole.hold.borrow()) };
                // A union that was never assigned reads as its first case.
                if case == 0 { self.check_assigned(value, expr.at) } else { value }
            }
        })
    }

    pub(super) fn new_instance(&mut self, ty: TypeId, id: ClassId) -> Value {
        let class = &self.program().classes[id];
        let instance = if class.fields.is_empty() && !class.has_identity {
            Expr::Literal(self.tables.only_instance(id))
        } else {
            let instance = self.new_local(REFERENCE, "");
            self.emit(Statement::New(instance, self.tables.class_shape(id)));
            Expr::Local(instance)
        };
        if self.made.len() == MAX_REMEMBERED {
            self.made.pop_front();
        }
        self.made.push_back((instance.clone(), id));
        self.owned(ty, [instance])
    }

    pub(super) fn new_array(&mut self, ty: TypeId, length: Expr, at: Span) -> Value {
        let length = self.atom(length);
        let is_natural =
            fold::compare(Comparison::GreaterOrEqual, Number::I64, length.clone(), fold::int(0));
        self.check(is_natural, "negative size {}", vec![length.clone()], at);
        let (array, shape) =
            (self.new_local(REFERENCE, ""), self.tables.value_shape(self.element(ty), Some(ty)));
        self.emit(Statement::NewArray(array, shape, length.clone()));
        self.check_allocated(Expr::Local(array), length, at);
        self.owned(ty, [Expr::Local(array)])
    }

    pub(super) fn check_allocated(&mut self, array: Expr, length: Expr, at: Span) {
        let message = "out of memory: cannot make an array of {} elements";
        self.check(fold::is_not_null(array), message, vec![length], at);
    }

    fn element(&self, array: TypeId) -> TypeId {
        let Type::Array(element) = self.program().types[array] else {
            unreachable!("only an array has elements")
        };
        element
    }

    /// The value at `index` in an array or box that only this code can reach.
    fn private_place(&self, ty: TypeId, object: &Expr, index: usize, at: Span) -> HeapPlace {
        let Placement { offsets, bytes } = Placement::of(self.leaves(ty));
        let index = (index > 0).then(|| (fold::int(index as u64), bytes));
        HeapPlace {
            ty,
            object: object.clone(),
            index,
            offsets,
            borrow: Changes::NONE,
            access: Access::Private,
            presence_tags: Vec::new(),
            watch: None,
            at,
        }
    }

    pub(super) fn array(&mut self, expr: &mono::Expr, elements: &'a [mono::Expr]) -> Flow<Value> {
        let array = self.new_array(expr.ty, fold::int(elements.len() as u64), expr.at);
        for (index, element) in elements.iter().enumerate() {
            let place = self.private_place(self.element(expr.ty), &array.parts[0], index, expr.at);
            self.effects(|body| {
                let value = body.value(element)?;
                let parts = body.take(value);
                body.initialise(&place, parts);
                Ok(())
            })?;
        }
        Ok(array)
    }

    /// Whether a packed value is a reference, rather than a number.
    pub(super) fn packs_boxed(&self, array: TypeId) -> bool {
        !matches!(self.leaves(self.element(array)), [] | [Leaf::Number(_)])
    }

    pub(super) fn pack(&mut self, operand: &'a mono::Expr, at: Span) -> Flow<Expr> {
        let value = self.value(operand)?;
        let mut parts = self.take_frozen(value);
        let reference = match self.leaves(operand.ty) {
            [] => return Ok(fold::int(0)),
            [Leaf::Number(number)] => {
                return Ok(fold::reinterpret(*number, Number::I64, parts.remove(0)));
            }
            [Leaf::Reference { .. }] => parts.remove(0),
            _ => {
                let (boxed, shape) =
                    (self.new_local(REFERENCE, ""), self.tables.value_shape(operand.ty, None));
                self.emit(Statement::New(boxed, shape));
                self.initialise(&self.private_place(operand.ty, &Expr::Local(boxed), 0, at), parts);
                Expr::Local(boxed)
            }
        };
        if self.analysis.crossing.has_threads {
            self.share_reference(reference.clone(), at);
        }
        Ok(fold::reinterpret(REFERENCE, Number::I64, reference))
    }

    pub(super) fn unpack(&mut self, ty: TypeId, word: Expr, at: Span) -> Value {
        let reference = fold::reinterpret(Number::I64, REFERENCE, word.clone());
        match self.leaves(ty) {
            [] => Value::plain(ty, []),
            [Leaf::Number(number)] => {
                Value::plain(ty, [fold::reinterpret(Number::I64, *number, word)])
            }
            [Leaf::Reference { .. }] => {
                let reference = self.freeze(reference);
                self.owned(ty, [reference])
            }
            _ => {
                let boxed = self.freeze(reference);
                let value = self.read(&Place::Heap(self.private_place(ty, &boxed, 0, at)));
                let parts = self.take_frozen(value);
                self.emit(Statement::Release { object: boxed, nullable: false });
                self.owned(ty, parts)
            }
        }
    }

    pub(super) fn number(&self, ty: TypeId) -> Number {
        self.leaves(ty)[0].number()
    }

    pub(super) fn binary(
        &mut self,
        expr: &mono::Expr,
        op: BinaryOp,
        operands: [&'a mono::Expr; 2],
    ) -> Flow<Expr> {
        let ty = self.number(expr.ty);
        let [left, mut right] = self.scalars(operands)?;
        if op == BinaryOp::Remainder && ty.is_float() {
            let args = [left, right].map(|operand| fold::convert(ty, Number::F64, operand));
            let remainder = self.service_value(Number::F64, "f64_remainder", args.into());
            return Ok(fold::convert(Number::F64, ty, remainder));
        }
        if matches!(op, BinaryOp::Divide | BinaryOp::Remainder) && !ty.is_float() {
            right = self.atom(right);
            let is_not_zero =
                fold::compare(Comparison::NotEqual, ty, right.clone(), Expr::Const(ty, 0));
            let message = if op == BinaryOp::Divide { "divide by zero" } else { "modulo by zero" };
            self.check(is_not_zero, message, Vec::new(), expr.at);
        }
        Ok(fold::binary(op, ty, left, right))
    }

    pub(super) fn compare(&mut self, op: Comparison, operands: [&'a mono::Expr; 2]) -> Flow<Expr> {
        let ty = operands[0].ty;
        let [left, right] = self.scalars(operands)?;
        if self.program().types[ty] != Type::Str {
            return Ok(fold::compare(op, self.number(ty), left, right));
        }
        Ok(match op {
            Comparison::Equal => self.service_value(BOOL, "string_equal", vec![left, right]),
            Comparison::NotEqual => {
                fold::not(self.service_value(BOOL, "string_equal", vec![left, right]))
            }
            _ => {
                let order = self.service_value(Number::I64, "string_compare", vec![left, right]);
                fold::compare(op, Number::I64, order, fold::int(0))
            }
        })
    }
}
