//! Weak references.
//!
//! They all go through one *cell* for each target: a small object that points at the target
//! without counting. The target holds the cell, and empties it as it starts to die. A cell is
//! shared whenever its target is, and is then read and emptied under its own lock.

use std::cell::Cell;
use std::sync::atomic::Ordering;

use super::{Kind, Object, PAYLOAD, SHARED, Shape};
use crate::Context;

pub(super) static CELL: Shape =
    Shape::plain(Kind::Instance, (PAYLOAD + size_of::<Object>()) as u32, "weak");

impl Object {
    pub(super) fn weak_partner(self) -> Option<Self> {
        self.weak_link()?.get()
    }

    pub(super) fn with_lock_if_shared<T>(self, access: impl FnOnce() -> T) -> T {
        if !self.is_shared() {
            return access();
        }
        self.lock();
        let result = access();
        self.unlock();
        result
    }

    /// A new reference to this instance's cell.
    pub(crate) fn downgrade(self, cx: &Context) -> Self {
        let Some(link) = self.weak_link().filter(|_| !self.is_finalised()) else {
            return Self::instance(cx, &CELL);
        };
        self.with_lock_if_shared(|| {
            let cell = link.get().unwrap_or_else(|| {
                let cell = Self::instance(cx, &CELL);
                cell.weak_link().inspect(|target| target.set(Some(self)));
                cell.header().count.store(1 | self.count() & SHARED, Ordering::Relaxed);
                cell
            });
            link.set(Some(cell));
            cell.retain();
            cell
        })
    }

    /// A new reference to this cell's target, unless that has started to die.
    pub(crate) fn upgrade(self) -> Option<Self> {
        self.with_lock_if_shared(|| {
            let target = self.weak_partner()?;
            if !target.is_shared() {
                target.retain();
                return Some(target);
            }
            target.try_retain_shared().then_some(target)
        })
    }

    /// Empties the cell of an instance that has no references left.
    #[inline]
    pub(super) fn empty_weak_cell(self) {
        if let Some(cell) = self.shape().weak_cell.and_then(|_| self.weak_partner()) {
            cell.with_lock_if_shared(|| cell.weak_link().map(Cell::take));
        }
    }

    /// The reference that a dying instance holds to its cell.
    #[inline]
    pub(super) fn take_weak_cell(self) -> Option<Self> {
        self.shape().weak_cell?;
        self.empty_weak_cell();
        self.weak_link()?.take()
    }
}
