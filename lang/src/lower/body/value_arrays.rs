//! Assignment to an element of a copy-on-write array.
//!
//! Testing that an array has one reference, replacing it with a copy and storing the element are
//! one critical section, under the lock of the object that holds the outermost array. No task can
//! then retain the array between the test and the store, or overwrite the store with its own copy.

use super::places::{Access, Place};
use super::value::{Changes, Value};
use super::{Body, Flow};
use crate::lower::fold;
use crate::mono::{self, ExprKind};
use crate::tree::{Expr, REFERENCE};

/// The place of the outermost copy-on-write array that `place` is inside.
pub fn find_value_array_root(place: &mono::Expr) -> Option<&mono::Expr> {
    let ExprKind::Element(array, _) = &place.place_root().kind else { return None };
    let ExprKind::CopyOnWrite(holder) = &array.kind else { return None };
    find_value_array_root(holder).or(Some(holder))
}

impl<'a> Body<'a, '_> {
    /// Assigns `value` to `target`, whose outermost array is in the place `root`.
    pub(super) fn assign_in_value_array(
        &mut self,
        root: &'a mono::Expr,
        target: &'a mono::Expr,
        value: &'a mono::Expr,
    ) -> Flow<()> {
        let root = self.target(root, Some(Changes::NONE))?;
        let value = self.value(value)?;
        // Retained first: in `a[i] = a[j]` or `a[i].inner = b`, the value may be part of an array.
        let parts = self.take_frozen(value);
        let old = self.with_exclusive_access(&root, |body, root| {
            let place = body.project_from_root(root, target)?;
            Ok(body.exchange(&place, parts))
        })?;
        self.release(&old, true);
        Ok(())
    }

    /// The place of `expr`, after making each array between `root` and it unique.
    fn project_from_root(&mut self, root: &Place, expr: &'a mono::Expr) -> Flow<Place> {
        let place = match &expr.kind {
            _ if find_value_array_root(expr).is_none() => return Ok(root.clone()),
            ExprKind::Part(record, index) => {
                let record = self.project_from_root(root, record)?;
                self.project_part(record, *index)
            }
            ExprKind::Element(array, index) if let ExprKind::CopyOnWrite(holder) = &array.kind => {
                let holder_place = self.project_from_root(root, holder)?;
                let array = self.make_array_unique(&holder_place, holder);
                let index = self.value(index)?;
                let mut element = self.project_element(expr, array, index);
                if element.access == Access::Contended {
                    element.access = Access::Exclusive;
                }
                Place::Heap(element)
            }
            _ => unreachable!("only parts and elements are inside a value array"),
        };
        Ok(self.add_write_barrier(expr, place))
    }

    /// Borrows the array in `place`, the place of `holder`, once it has no other reference.
    fn make_array_unique(&mut self, place: &Place, holder: &mono::Expr) -> Value {
        let array = match place {
            Place::Value(variable) => variable.clone(),
            Place::Heap(heap) => {
                self.check_assigned(Value::plain(heap.ty, self.loads(heap)), holder.at)
            }
        };
        let reference = array.parts[0].clone();
        self.rarely(fold::not(Expr::HasOneReference(reference.clone().into())), |body| {
            let copy = body.service_value(REFERENCE, "copy_value_array", vec![reference.clone()]);
            body.check_allocated(copy.clone(), Expr::ArrayLength(reference.into()), holder.at);
            // The copy retains every element, so releasing the original runs no destructor.
            body.write(place, [copy.clone()].into());
            if let Place::Heap(_) = place {
                body.assign_locals(&array.parts, [copy].into());
            }
            Ok(())
        });
        array
    }
}
