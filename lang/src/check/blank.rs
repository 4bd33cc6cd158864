//! What a variable holds when the program gives it nothing.

use super::symbols::Code;
use super::typed::{Builder, Expr, Op, Target, count_up};
use super::types::{Head, Ty};
use super::{Checker, codes};
use crate::limits::MAX_INNER_ARRAYS;
use crate::source::Span;

impl Checker<'_> {
    /// The zero value of `ty`, if it has one. A `T[N]` is a new array, and a struct has the
    /// defaults of its fields.
    pub(super) fn blank(&mut self, builder: &mut Builder, ty: Ty, at: Span) -> Option<Expr> {
        match self.types.head(ty) {
            Head::FixedArray(length) => {
                Some(self.new_array(builder, ty, Expr::word(length.into(), Ty::I64, at)))
            }
            Head::Nullable | Head::Error => Some(Expr::new(Op::Zero, [], ty, at)),
            _ if ty.is_primitive() => Some(Expr::new(Op::Zero, [], ty, at)),
            _ if !self.is_record(ty) || !self.rules.has_zero_values => None,
            _ if self.check_layout(ty, at).is_none() => Some(Expr::error(at)),
            _ => {
                let fields = self.fields_of(ty);
                let parts = fields.iter().enumerate().map(|(index, &field)| {
                    self.field_default(ty, index, at).or_else(|| self.blank(builder, field, at))
                });
                Some(Expr::new(Op::Record, parts.collect::<Option<Vec<_>>>()?, ty, at))
            }
        }
    }

    /// The value that the declaration of one of `ty`'s own fields gives it.
    pub(super) fn field_default(&mut self, ty: Ty, index: usize, at: Span) -> Option<Expr> {
        let def = self.types.definition(ty)?;
        self.type_defs[def].fields[index].value.as_ref()?;
        let target = Target::Direct(Code::Field(def, index), self.types.args(ty));
        Some(Expr::new(Op::Call(target), [], self.fields_of(ty)[index], at))
    }

    /// An array of type `ty`.
    pub(super) fn new_array(&mut self, builder: &mut Builder, ty: Ty, length: Expr) -> Expr {
        self.with_inner_arrays(builder, length.then(Op::NewArray, ty))
    }

    /// Makes each `T[N]` in a new array's elements or their fields, so `T[N][M]` is a grid.
    pub(super) fn with_inner_arrays(&mut self, builder: &mut Builder, array: Expr) -> Expr {
        let (at, mut making) = (array.at, Making { outer: Vec::new(), count: 0 });
        let array = self.fill(builder, array, &mut making);
        if making.count > MAX_INNER_ARRAYS {
            let message = format!("an element holds arrays in more than {MAX_INNER_ARRAYS} places");
            self.error(codes::PAST_LIMIT, at, message);
        }
        array
    }

    fn fill(&mut self, builder: &mut Builder, array: Expr, making: &mut Making) -> Expr {
        let Some(element) = self.types.element(array.ty) else { return array };
        // A struct that holds an array of itself would never be finished.
        if making.outer.contains(&element) || !self.holds_array(element, array.at) {
            return array;
        }
        let (mut statements, mut steps) = (Vec::new(), Vec::new());
        let (array, exit) = (builder.keep(array, &mut statements), builder.label());
        let (index, length) = builder.indices(&array, &mut statements);
        making.outer.push(element);
        let mut places = vec![array.clone().with(Op::Element, index.clone(), element)];
        while let Some(place) = places.pop().filter(|_| making.count <= MAX_INNER_ARRAYS) {
            if let Head::FixedArray(length) = self.types.head(place.ty) {
                making.count += 1;
                let row = Expr::word(length.into(), Ty::I64, array.at).then(Op::NewArray, place.ty);
                steps.push(place.assign(self.fill(builder, row, making)));
            } else if self.holds_array(place.ty, array.at) {
                let fields = self.fields_of(place.ty);
                let parts = fields.iter().enumerate();
                places.extend(parts.map(|(index, &ty)| place.clone().then(Op::Part(index), ty)));
            }
        }
        making.outer.pop();
        statements.push(count_up(index, length, exit, Expr::block(steps, Expr::void(array.at))));
        Expr::block(statements, array)
    }

    fn holds_array(&mut self, ty: Ty, at: Span) -> bool {
        matches!(self.types.head(ty), Head::FixedArray(_))
            || (self.is_record(ty)
                && self.check_layout(ty, at).is_some()
                && self.fields_of(ty).iter().any(|&field| self.holds_array(field, at)))
    }
}

/// The arrays being made for one element.
struct Making {
    /// The element types of those that are not finished.
    outer: Vec<Ty>,
    count: usize,
}
