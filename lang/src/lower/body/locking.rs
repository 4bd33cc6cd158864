//! The critical sections around accesses to objects that may be shared.
//!
//! `runtime/src/heap/sharing.rs` has the rules. A thread holds one lock at a time, and runs no
//! guest code while it does.

use super::Body;
use super::places::{Access, HeapPlace, Place};
use crate::lower::fold;
use crate::tree::Expr;

/// The lock of `object`, which is taken only if the bool `is_needed` is true.
#[derive(Clone)]
pub struct ObjectLock {
    pub object: Expr,
    pub is_needed: Expr,
}

impl Body<'_, '_> {
    /// A reference must be retained before a writer can release it, and a payload must be accessed
    /// together with its tag. Other leaves are independent, and each is accessed atomically.
    pub(super) fn needs_lock(&self, heap: &HeapPlace) -> bool {
        heap.access == Access::Contended
            && (self.layouts.has_references(heap.ty)
                || self.layouts.has_tagged_payload(heap.ty)
                || !heap.presence_tags.is_empty())
    }

    /// Emits `access`, which only loads, stores and retains, under the lock if `heap` needs it.
    pub(super) fn with_lock<T>(
        &mut self,
        heap: &HeapPlace,
        access: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if !self.needs_lock(heap) {
            return access(self);
        }
        let is_shared = Expr::IsShared(heap.object.clone().into());
        self.emit_critical_section(heap, is_shared, access)
    }

    /// Emits `access` under the lock of `place`, if that is contended. `access` gets a place whose
    /// reads and writes take no lock of their own.
    pub(super) fn with_exclusive_access<T>(
        &mut self,
        place: &Place,
        access: impl FnOnce(&mut Self, &Place) -> T,
    ) -> T {
        let Place::Heap(heap @ HeapPlace { access: Access::Contended, .. }) = place else {
            return access(self, place);
        };
        // Tested once, because a store in `access` may make the object shared.
        let is_shared = self.spill(Expr::IsShared(heap.object.clone().into()));
        let exclusive = Place::Heap(HeapPlace { access: Access::Exclusive, ..heap.clone() });
        self.emit_critical_section(heap, is_shared, |body| access(body, &exclusive))
    }

    fn emit_critical_section<T>(
        &mut self,
        heap: &HeapPlace,
        is_needed: Expr,
        access: impl FnOnce(&mut Self) -> T,
    ) -> T {
        debug_assert!(self.held_lock.is_none(), "two objects may have the same lock");
        let lock = ObjectLock { object: heap.object.clone(), is_needed };
        self.emit_lock(&lock);
        self.held_lock = Some(lock.clone());
        // Another task may have stored null since the place was evaluated.
        for &(number, offset) in &heap.presence_tags {
            self.check_present(
                number,
                Expr::Load(number, heap.get_address(offset).into()),
                heap.at,
            );
        }
        let result = access(self);
        self.held_lock = None;
        self.emit_unlock(&lock);
        result
    }

    pub(super) fn emit_lock(&mut self, lock: &ObjectLock) {
        self.emit_lock_call(lock, "lock_object");
    }

    pub(super) fn emit_unlock(&mut self, lock: &ObjectLock) {
        self.emit_lock_call(lock, "unlock_object");
    }

    fn emit_lock_call(&mut self, lock: &ObjectLock, service: &'static str) {
        self.rarely(lock.is_needed.clone(), |body| {
            body.service(None, service, vec![lock.object.clone()]);
            Ok(())
        });
    }

    /// Releases any held lock ahead of the panic that follows if `condition` is false, so that no
    /// task spins while the process exits. Returns the condition to check.
    pub(super) fn unlock_unless(&mut self, condition: Expr) -> Expr {
        let Some(lock) = self.held_lock.clone() else { return condition };
        let condition = self.atom(condition);
        self.rarely(fold::not(condition.clone()), |body| {
            body.emit_unlock(&lock);
            Ok(())
        });
        condition
    }
}
