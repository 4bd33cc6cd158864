//! Reading and writing locals, fields and elements.

use std::ops::Range;

use super::value::{Changes, Hold, Meanwhile, Parts, Value, both, zeroes};
use super::value_arrays::find_value_array_root;
use super::{Body, Flow};
use crate::lower::fold;
use crate::lower::layout::{Leaf, OBJECT, Placement};
use crate::mono::{self, ExprKind, Type, TypeId};
use crate::number::{Comparison, Number};
use crate::source::Span;
use crate::tree::{Address, BOOL, Expr, Statement};

/// A place whose operands have been evaluated and checked.
#[derive(Clone)]
pub enum Place {
    /// A local, or a value that is only read.
    Value(Value),
    Heap(HeapPlace),
}

#[derive(Clone)]
pub struct HeapPlace {
    pub ty: TypeId,
    pub object: Expr,
    pub index: Option<(Expr, u32)>,
    /// One for each leaf.
    pub offsets: Vec<u32>,
    /// For how long what is read from here can be borrowed.
    pub borrow: Changes,
    pub access: Access,
    /// The type and offset of the first leaf of each `T | null` that the place is inside.
    pub presence_tags: Vec<(Number, u32)>,
    /// Where a store may close a cycle.
    pub watch: Option<Watch>,
    pub at: Span,
}

/// What other tasks can do to a place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// No other task writes to it, or reads it while this one writes.
    Private,
    /// Another task may read or write it at any time.
    Contended,
    /// Its object may be shared, but a lock or a sole reference excludes other tasks for now.
    Exclusive,
}

impl Access {
    fn contended_if(may_be_shared: bool) -> Self {
        if may_be_shared { Self::Contended } else { Self::Private }
    }
}

/// How a store finds out that the cycle collector already watches the object.
#[derive(Clone, Copy)]
pub enum Watch {
    ByWordAt(u32),
    ByAsking,
}

impl HeapPlace {
    pub fn get_address(&self, offset: u32) -> Address {
        let (object, index) = (self.object.clone(), self.index.clone());
        Address { object, offset, index, is_contended: self.access != Access::Private }
    }
}

impl Place {
    pub fn ty(&self) -> TypeId {
        match self {
            Self::Value(value) => value.ty,
            Self::Heap(heap) => heap.ty,
        }
    }

    pub fn part(self, ty: TypeId, leaves: Range<usize>) -> Self {
        match self {
            Self::Value(Value { parts, hold, .. }) => Self::Value(Value {
                parts: parts[leaves].into(),
                ty,
                hold: Hold::Borrowed(hold.borrow()),
            }),
            Self::Heap(heap) => {
                Self::Heap(HeapPlace { ty, offsets: heap.offsets[leaves].into(), ..heap })
            }
        }
    }
}

impl<'a> Body<'a, '_> {
    /// Evaluates a place's operands, so that it stays the same place through `meanwhile`.
    pub(super) fn place(&mut self, expr: &'a mono::Expr, meanwhile: Meanwhile) -> Flow<Place> {
        let (types, crossing) = (&self.program().types, &self.analysis.crossing);
        let (ty, at) = (expr.ty, expr.at);
        Ok(match &expr.kind {
            ExprKind::Local(local) => Place::Value(self.here().bindings[local].clone()),
            ExprKind::Part(record, index) => {
                let record = self.place(record, meanwhile)?;
                self.project_part(record, *index)
            }
            ExprKind::Present(nullable) => {
                let mut whole = self.place(nullable, meanwhile)?;
                let number = self.number(nullable.ty);
                let tag = match &mut whole {
                    Place::Value(value) => value.parts[0].clone(),
                    Place::Heap(heap) => {
                        heap.presence_tags.push((number, heap.offsets[0]));
                        Expr::Load(number, heap.get_address(heap.offsets[0]).into())
                    }
                };
                self.check_present(number, tag, at);
                // Any tag comes first, and the value has all the other leaves.
                let end = self.leaves(nullable.ty).len();
                whole.part(ty, end - self.leaves(ty).len()..end)
            }
            ExprKind::Field(object, index) => {
                let Type::Class(class) = types[object.ty] else {
                    unreachable!("a field is of an instance")
                };
                let instance = self.layouts.instance(class);
                let owner = self.operands([&**object], meanwhile)?.remove(0);
                let is_new = self.analysis.fields.is_initialising(self.here().function, expr);
                // A constructor may store to a field more than once.
                let is_fixed = !is_new && self.analysis.fields.is_fixed(class, *index);
                let may_be_shared = crossing.instance_may_be_shared(class);
                Place::Heap(HeapPlace {
                    ty,
                    borrow: owner.hold.borrow().and(Changes { heap: !is_fixed, ..Changes::NONE }),
                    object: self.atom(owner.scalar()),
                    index: None,
                    offsets: instance.placement.offsets[instance.fields[*index].clone()].into(),
                    access: Access::contended_if(may_be_shared && !is_fixed && !is_new),
                    presence_tags: Vec::new(),
                    watch: None,
                    at,
                })
            }
            ExprKind::Element(array, index) => {
                let mut operands = self.operands([&**array, &**index], meanwhile)?;
                let (index, owner) = (operands.remove(1), operands.remove(0));
                Place::Heap(self.project_element(expr, owner, index))
            }
            _ => Place::Value(self.value(expr)?),
        })
    }

    /// The field at `index` of the record in `record`.
    pub(super) fn project_part(&self, record: Place, index: usize) -> Place {
        let Type::Record(fields) = &self.program().types[record.ty()] else {
            unreachable!("a part is of a record")
        };
        record.part(fields[index], self.layouts.range(fields, index))
    }

    /// The place of `element`, given its operands. The bounds check and every access use the same
    /// array and index, so a racing store to the place of either cannot invalidate the check.
    pub(super) fn project_element(
        &mut self,
        element: &mono::Expr,
        array: Value,
        index: Value,
    ) -> HeapPlace {
        let ExprKind::Element(operand, _) = &element.kind else { unreachable!("it is an element") };
        let (ty, at) = (element.ty, element.at);
        let Placement { offsets, bytes } = Placement::of(self.leaves(ty));
        let borrow = array.hold.borrow().and(Changes::HEAP);
        let [object, index] = [array, index].map(|operand| self.atom(operand.scalar()));
        let length = Expr::ArrayLength(object.clone().into());
        self.check_index(&index, length, "array index {} out of range (len {})", at);
        HeapPlace {
            ty,
            object,
            index: Some((index, bytes)),
            offsets,
            borrow,
            access: Access::contended_if(self.analysis.crossing.array_may_be_shared(operand.ty)),
            presence_tags: Vec::new(),
            watch: None,
            at,
        }
    }

    /// As `place`, for one that will be stored to.
    pub(super) fn target(&mut self, expr: &'a mono::Expr, meanwhile: Meanwhile) -> Flow<Place> {
        let place = self.place(expr, meanwhile)?;
        Ok(self.add_write_barrier(expr, place))
    }

    /// Makes stores to `place`, the place of `expr`, notify the cycle collector if they must.
    pub(super) fn add_write_barrier(&self, expr: &mono::Expr, mut place: Place) -> Place {
        if let Place::Heap(heap) = &mut place
            && !self.analysis.fields.is_initialising(self.here().function, expr)
            && self.analysis.cycles.may_close_one(self.analysis.subject, expr)
        {
            let word = match &expr.place_root().kind {
                ExprKind::Field(object, _) => self.tables.watch_word(object.ty),
                _ => None,
            };
            heap.watch = Some(word.map_or(Watch::ByAsking, Watch::ByWordAt));
        }
        place
    }

    fn watch(&mut self, object: &Expr, how: Watch) {
        let ask = |body: &mut Self| body.service(None, "watch", vec![object.clone()]);
        let Watch::ByWordAt(offset) = how else { return ask(self) };
        let address = Address { object: object.clone(), offset, index: None, is_contended: false };
        let [word, zero] = [Expr::Load(Number::U64, address.into()), Expr::Const(Number::U64, 0)];
        self.when(fold::compare(Comparison::Equal, Number::U64, word, zero), ask);
    }

    pub(super) fn check_index(
        &mut self,
        index: &Expr,
        length: Expr,
        message: &'static str,
        at: Span,
    ) {
        // A negative index is a huge one.
        let unsigned = |word: &Expr| fold::reinterpret(Number::I64, Number::U64, word.clone());
        let in_range =
            fold::compare(Comparison::Less, Number::U64, unsigned(index), unsigned(&length));
        self.check(in_range, message, vec![index.clone(), length], at);
    }

    /// The first leaf of a `T | null`, be it a tag or a reference, is zero for null.
    pub(super) fn check_present(&mut self, number: Number, first: Expr, at: Span) {
        let is_present = fold::compare(Comparison::NotEqual, number, first, Expr::Const(number, 0));
        let message = "a `mut` struct is used after its variable has become null";
        self.check(is_present, message, Vec::new(), at);
    }

    pub(super) fn loads(&self, heap: &HeapPlace) -> Parts {
        let leaves = self.leaves(heap.ty).iter().enumerate();
        leaves
            .map(|(at, leaf)| Expr::Load(leaf.number(), heap.get_address(heap.offsets[at]).into()))
            .collect()
    }

    pub(super) fn read(&mut self, place: &Place) -> Value {
        let heap = match place {
            Place::Value(value) => return value.clone(),
            Place::Heap(heap) => heap,
        };
        let mut value =
            Value { parts: self.loads(heap), ty: heap.ty, hold: Hold::Borrowed(heap.borrow) };
        let may_be_freed = heap.borrow.heap && self.analysis.calls.releases_disturb;
        if self.needs_lock(heap) || (may_be_freed && self.layouts.has_references(heap.ty)) {
            let parts = self.with_lock(heap, |body| body.load_owned(heap));
            value = self.owned(heap.ty, parts);
        }
        self.check_assigned(value, heap.at)
    }

    /// Loads every leaf now, and retains the references. The caller holds any lock.
    pub(super) fn load_owned(&mut self, heap: &HeapPlace) -> Parts {
        let loaded = Value::plain(heap.ty, self.freeze_parts(self.loads(heap)));
        for (object, _) in self.references(&loaded) {
            self.emit(Statement::Retain { object, nullable: true });
        }
        loaded.parts
    }

    /// Outside the heap, a reference that may not be null never is.
    pub(super) fn check_assigned(&mut self, mut value: Value, at: Span) -> Value {
        for (part, _) in
            value.parts.iter_mut().zip(self.leaves(value.ty)).filter(|(_, leaf)| **leaf == OBJECT)
        {
            *part = self.atom(part.clone());
            self.check(
                fold::is_not_null(part.clone()),
                "read of a value that was never assigned",
                Vec::new(),
                at,
            );
        }
        value
    }

    /// Stores owned parts, and returns the old references, which the caller now owns.
    pub(super) fn exchange(&mut self, place: &Place, new: Parts) -> Value {
        self.exchange_leaves(place, new, Leaf::is_reference)
    }

    /// As `exchange`. Only the leaves that `is_kept` selects have their old values in the result.
    fn exchange_leaves(&mut self, place: &Place, new: Parts, is_kept: fn(Leaf) -> bool) -> Value {
        let ty = place.ty();
        // One part may be computed from the old value of another.
        let new = if new.len() > 1 { self.freeze_parts(new) } else { new };
        let keep_old = |body: &mut Self, old: Parts| {
            let kept = old.into_iter().zip(body.leaves(ty));
            Value::plain(
                ty,
                kept.map(|(part, leaf)| if is_kept(*leaf) { body.spill(part) } else { part }),
            )
        };
        match place {
            Place::Value(variable) => {
                let old = keep_old(self, variable.parts.clone());
                self.assign_locals(&variable.parts, new);
                old
            }
            Place::Heap(heap) => {
                let new = Value::plain(ty, new);
                let stores_reference = self.references(&new).next().is_some();
                if let Some(how) = heap.watch.filter(|_| stores_reference) {
                    self.watch(&heap.object, how);
                }
                self.share_if_needed(heap, &new);
                self.with_lock(heap, |body| {
                    let old = keep_old(body, body.loads(heap));
                    body.initialise(heap, new.parts);
                    old
                })
            }
        }
    }

    /// Stores owned parts, and drops what was there.
    pub(super) fn write(&mut self, place: &Place, new: Parts) {
        let old = self.exchange(place, new);
        self.release(&old, true);
    }

    /// Stores owned parts where there is nothing to drop.
    pub(super) fn initialise(&mut self, heap: &HeapPlace, parts: Parts) {
        for (at, (part, leaf)) in parts.into_iter().zip(self.leaves(heap.ty)).enumerate() {
            self.emit(Statement::Store(leaf.number(), heap.get_address(heap.offsets[at]), part));
        }
    }

    pub(super) fn assign_locals(&mut self, locals: &[Expr], parts: Parts) {
        for (local, part) in locals.iter().zip(parts) {
            let Expr::Local(local) = local else { unreachable!("a variable's parts are locals") };
            self.emit(Statement::Set(*local, part));
        }
    }

    /// Whatever is stored into a shared object is marked first.
    pub(super) fn share_if_needed(&mut self, heap: &HeapPlace, new: &Value) {
        if heap.access != Access::Private && self.references(new).next().is_some() {
            self.rarely(Expr::IsShared(heap.object.clone().into()), |body| {
                body.share(new, heap.at);
                Ok(())
            });
        }
    }

    /// Marks all that a value reaches as shared.
    pub(super) fn share(&mut self, value: &Value, at: Span) {
        for (reference, _) in self.references(value) {
            self.share_reference(reference, at);
        }
    }

    pub(super) fn share_reference(&mut self, reference: Expr, at: Span) {
        let is_shared = self.service_value(BOOL, "share", vec![reference]);
        self.check(is_shared, "a Future cannot be handed to another task", Vec::new(), at);
    }

    pub(super) fn assign(&mut self, target: &'a mono::Expr, value: &'a mono::Expr) -> Flow<()> {
        if let Some(root) = find_value_array_root(target) {
            return self.assign_in_value_array(root, target, value);
        }
        let storing = self.layouts.has_references(target.ty).then_some(Changes::NONE);
        let meanwhile = self.meanwhile(value);
        let place = self.target(target, both(meanwhile, storing))?;
        let may_lose = meanwhile.and_then(|_| present_around(target));
        self.assigning.push(place.clone());
        let stored = self.store(target, &place, value, may_lose);
        self.assigning.pop();
        stored
    }

    /// Evaluating `value` may make null the variable that `place` is in, so that is checked again.
    fn store(
        &mut self,
        target: &'a mono::Expr,
        place: &Place,
        value: &'a mono::Expr,
        may_lose: Option<&'a mono::Expr>,
    ) -> Flow<()> {
        let check = |body: &mut Self| may_lose.map(|it| body.place(it, None)).transpose();
        if let Some(append) = self.evaluate_append(target, place, value)? {
            check(self)?;
            self.store_append(place, append);
        } else {
            let value = self.value(value)?;
            check(self)?;
            let parts = self.take(value);
            self.write(place, parts);
        }
        Ok(())
    }

    /// Every leaf is read in the one critical section that clears the place.
    pub(super) fn move_out(&mut self, expr: &'a mono::Expr) -> Flow<Value> {
        let place = self.place(expr, None)?;
        let old = self.exchange_leaves(&place, zeroes(self.leaves(expr.ty)), |_| true);
        let value = self.owned(expr.ty, old.parts);
        Ok(if matches!(place, Place::Heap(_)) {
            self.check_assigned(value, expr.at)
        } else {
            value
        })
    }
}

/// The narrowed variable that a place is part of. Finding it again has no effects.
fn present_around(place: &mono::Expr) -> Option<&mono::Expr> {
    match &place.kind {
        ExprKind::Present(_) => Some(place),
        ExprKind::Part(whole, _) => present_around(whole),
        _ => None,
    }
}
