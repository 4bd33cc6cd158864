//! Arrays, and the view of an `i8[]` that natives get.

use std::collections::HashMap;
use std::marker::PhantomData;

use super::{Kind, Object, PAYLOAD, Shape};
use crate::Context;
use crate::limits::MAX_LENGTH;

const BAD_RANGE: &str = "the library passes valid ranges of arrays of one type";

impl Object {
    /// An array of zeroed elements, unless it would be too long or memory is short.
    #[inline]
    pub fn array(cx: &Context, shape: &'static Shape, length: usize) -> Option<Self> {
        if length > MAX_LENGTH {
            return None;
        }
        let block = cx.allocator.try_allocate_zeroed(shape.array_bytes(length))?;
        Some(Self::start(block, shape, length as u32))
    }

    /// For an array of handles, which is never shared: how many in a row are there and pass the test.
    #[inline]
    pub(crate) fn count_leading(self, mut passes: impl FnMut(Self) -> bool) -> i32 {
        debug_assert_eq!(self.shape().references, [0]);
        // SAFETY: each element is a reference or null, and no other task writes to them.
        let elements: &[Option<Self>] =
            unsafe { std::slice::from_raw_parts(self.payload().cast(), self.length()) };
        elements.iter().take_while(|element| element.is_some_and(&mut passes)).count() as i32
    }

    /// The bytes of `count` elements from index `from`, if this is an array that has them.
    fn get_element_bytes(self, from: usize, count: usize) -> Option<*mut [u8]> {
        let width = self.shape().bytes as usize;
        (self.shape().kind == Kind::Array && from.checked_add(count)? <= self.length()).then(|| {
            let start = self.payload().wrapping_add(from * width);
            std::ptr::slice_from_raw_parts_mut(start, count * width)
        })
    }

    /// All the bytes of `other`, if it is another array of this layout that no other task reaches.
    fn get_scratch_bytes(self, other: Self) -> Option<*mut [u8]> {
        let (ours, theirs) = (self.shape(), other.shape());
        let has_same_layout = ours.bytes == theirs.bytes && ours.references == theirs.references;
        let is_usable = has_same_layout && other != self && !other.is_shared();
        other.get_element_bytes(0, other.length()).filter(|_| is_usable)
    }

    /// Moves the element at index `from` to index `to`, and shifts those between by one.
    pub(crate) fn move_element(self, from: usize, to: usize) {
        let width = self.shape().bytes as usize;
        let bytes = self.get_element_bytes(from.min(to), from.abs_diff(to) + 1).expect(BAD_RANGE);
        self.with_lock_if_shared(|| {
            // SAFETY: the elements are in range. Each stays in the array once, so no count changes,
            // and another task reads a reference only under the lock.
            let bytes = unsafe { &mut *bytes };
            if from < to { bytes.rotate_left(width) } else { bytes.rotate_right(width) }
        });
    }

    /// Moves `count` elements from index `from` to `scratch` at index `to`, where it holds nothing.
    pub(crate) fn move_elements_to(self, from: usize, scratch: Self, to: usize, count: usize) {
        let ours = self.get_element_bytes(from, count).expect(BAD_RANGE);
        let theirs = self.get_scratch_bytes(scratch).and(scratch.get_element_bytes(to, count));
        let theirs = theirs.expect(BAD_RANGE);
        let has_references = !self.shape().references.is_empty();
        // SAFETY: the ranges are in two arrays of one layout. Each reference stays in one of them,
        // so no count changes, and another task reads a reference only under the lock.
        self.with_lock_if_shared(|| unsafe {
            (*theirs).copy_from_slice(&*ours);
            has_references.then(|| ours.cast::<u8>().write_bytes(0, ours.len()));
        });
    }

    /// If `count` elements from index `from` are bitwise equal to `original`, exchanges them with
    /// `permuted` and returns true. That holds the same references, so none needs to be shared.
    pub(crate) fn compare_and_swap_elements(
        self,
        from: usize,
        count: usize,
        original: Self,
        permuted: Self,
    ) -> bool {
        assert!(original != permuted, "{BAD_RANGE}");
        let ours = self.get_element_bytes(from, count).expect(BAD_RANGE);
        let [original, permuted] =
            [original, permuted].map(|it| self.get_scratch_bytes(it).expect(BAD_RANGE));
        let has_references = !self.shape().references.is_empty();
        // SAFETY: these are three arrays of one layout. Two exchange their references, so no count
        // changes, and another task uses a reference only under the lock.
        self.with_lock_if_shared(|| unsafe {
            let is_unchanged = *ours == *original;
            if is_unchanged {
                (*ours).copy_from_slice(&*permuted);
                has_references.then(|| (*permuted).copy_from_slice(&*original));
            }
            is_unchanged
        })
    }

    /// Permutes `count` elements from index `from` into the order that bitwise equal elements have
    /// in `scratch`. Those that it lacks go last, in their present order.
    pub(crate) fn reorder_like(self, from: usize, count: usize, scratch: Self) {
        let width = (self.shape().bytes as usize).max(1);
        let ours = self.get_element_bytes(from, count).expect(BAD_RANGE);
        // SAFETY: `scratch` is another array, which no other task reaches.
        let theirs = unsafe { &*self.get_scratch_bytes(scratch).expect(BAD_RANGE) };
        let mut ranks = HashMap::<&[u8], Vec<_>>::new();
        for (rank, element) in theirs.chunks(width).enumerate().rev() {
            ranks.entry(element).or_default().push(rank);
        }
        self.with_lock_if_shared(|| {
            // SAFETY: the elements are in range. Each stays in the array once, so no count changes,
            // and another task reads a reference only under the lock.
            let ours = unsafe { &mut *ours };
            let mut elements: Vec<_> = ours.chunks(width).collect();
            elements.sort_by_cached_key(|element| {
                ranks.get_mut(*element).and_then(Vec::pop).unwrap_or(usize::MAX)
            });
            let permuted = elements.concat();
            ours.copy_from_slice(&permuted);
        });
    }
}

impl Shape {
    /// The size of an array's block.
    #[inline]
    pub fn array_bytes(&self, length: usize) -> usize {
        PAYLOAD + length * self.bytes as usize + usize::from(self.is_watched) * size_of::<usize>()
    }
}

/// An `i8[]` lent to a native.
pub struct Bytes<'call>(pub(crate) Object, pub(crate) PhantomData<&'call ()>);

impl Bytes<'_> {
    /// Another task may be writing to the array. That can change which bytes are seen, but never
    /// their number, so treat them as data: validate a copy, not the slice.
    pub fn as_mut_slice(&mut self) -> &mut [u8] {
        // SAFETY: the array lives for the call, its length is fixed, and any bits are valid bytes.
        unsafe { std::slice::from_raw_parts_mut(self.0.payload(), self.0.length()) }
    }
}
