//! Pointers to objects: their headers, their counts, and the words that their shapes describe.

use std::cell::Cell;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU32, Ordering};

use super::weak::CELL;
use super::{Header, IMMORTAL, Kind, Methods, PAYLOAD, SHARED, Shape};
use crate::abi::NO_CLASS;
use crate::{Context, Routine, Site};

/// A pointer to a live object. It does not count as a reference by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Object(pub(super) NonNull<Header>);

impl Object {
    /// # Safety
    /// `word` is null, or an object that outlives every use of the result.
    #[inline]
    pub unsafe fn from_word(word: u64) -> Option<Self> {
        NonNull::new(std::ptr::with_exposed_provenance_mut(word as usize)).map(Self)
    }

    #[inline]
    pub fn word(self) -> u64 {
        self.0.as_ptr().expose_provenance() as u64
    }

    /// An instance with zeroed fields, and a count of one.
    #[inline]
    pub fn instance(cx: &Context, shape: &'static Shape) -> Self {
        let bytes = shape.bytes as usize;
        let object = Self::start(cx.allocator.allocate(bytes), shape, 0);
        // SAFETY: the block has `bytes` bytes.
        unsafe { object.payload().write_bytes(0, bytes - PAYLOAD) };
        object
    }

    /// A zeroed object of `bytes` that is never freed, and that any thread may use.
    pub fn literal(shape: &'static Shape, bytes: usize, extra: u32) -> Self {
        let block = vec![0_u64; bytes.max(PAYLOAD).div_ceil(8)].leak();
        let object = Self::start(NonNull::from(block).cast(), shape, extra);
        object.header().count.store(IMMORTAL, Ordering::Relaxed);
        object
    }

    /// The exception that unwinds a cancelled coroutine. It is immortal, and belongs to no class.
    pub(crate) fn cancellation() -> Self {
        /// A [`Header`] that threads can share.
        #[repr(C)]
        struct Immortal(AtomicU32, AtomicU32, &'static Shape);
        static SHAPE: Shape =
            Shape { class: NO_CLASS, ..Shape::plain(Kind::Instance, 0, "cancelled") };
        static CANCELLATION: Immortal =
            Immortal(AtomicU32::new(IMMORTAL), AtomicU32::new(0), &SHAPE);
        Self(NonNull::from(&CANCELLATION).cast())
    }

    /// Writes a header with a count of one into a fresh block.
    #[inline]
    pub(super) fn start(block: NonNull<u8>, shape: &'static Shape, extra: u32) -> Self {
        let header = block.cast::<Header>();
        // SAFETY: every block is aligned for a header, and at least as big.
        unsafe { header.write(Header { count: 1.into(), extra: extra.into(), shape }) };
        Self(header)
    }

    #[inline]
    pub(crate) fn header<'a>(self) -> &'a Header {
        // SAFETY: an `Object` is only used while it is live.
        unsafe { self.0.as_ref() }
    }

    #[inline]
    pub fn shape(self) -> &'static Shape {
        self.header().shape
    }

    /// The length of an array or string.
    #[inline]
    pub fn length(self) -> usize {
        self.header().extra.get() as usize
    }

    /// Records where an exception was first thrown, or first reached the user's code.
    pub(crate) fn mark_origin(self, site: Site) {
        let origin = &self.header().extra;
        if origin.get() == 0 && self != Self::cancellation() {
            origin.set(site.0 + 1);
        }
    }

    /// An exception that its destructor has revived has none: the word now marks it as finalised.
    pub(crate) fn origin(self) -> Option<Site> {
        self.header().extra.get().checked_sub(1).filter(|_| !self.is_finalised()).map(Site)
    }

    #[inline]
    pub fn payload(self) -> *mut u8 {
        self.0.as_ptr().cast::<u8>().wrapping_add(PAYLOAD)
    }

    /// # Safety
    /// The object's class has a method in `slot`.
    #[inline]
    pub unsafe fn method(self, slot: usize) -> &'static Routine {
        let table = self.shape().methods.map_or(0, |table| std::ptr::from_ref(table).addr());
        // SAFETY: the table reaches to `slot`, which is filled.
        unsafe { std::ptr::with_exposed_provenance::<&Routine>(table).add(slot).read() }
    }

    /// Where the cycle collector keeps its place, if it watches such objects.
    #[inline]
    pub(super) fn watch_word<'a>(self) -> Option<&'a Cell<usize>> {
        let offset = self.shape().is_watched.then(|| self.bytes() - size_of::<usize>())?;
        // SAFETY: lowering and `array_bytes` leave this word free in a shape that is watched.
        Some(unsafe { self.0.byte_add(offset).cast().as_ref() })
    }

    /// From a cell to its target, or from an instance that may be a target to its cell.
    #[inline]
    pub(super) fn weak_link<'a>(self) -> Option<&'a Cell<Option<Self>>> {
        let offset =
            if std::ptr::eq(self.shape(), &CELL) { Some(0) } else { self.shape().weak_cell };
        // SAFETY: the payload has this word, which starts as null.
        offset.map(|offset| unsafe { &*self.payload().add(offset as usize).cast() })
    }

    #[inline]
    pub(crate) fn count(self) -> u32 {
        self.header().count.load(Ordering::Relaxed)
    }

    /// Whether the caller's reference is the only one, so that a change cannot be seen elsewhere.
    #[inline]
    pub fn has_one_reference(self) -> bool {
        self.header().count.load(Ordering::Acquire) & !SHARED == 1
    }

    #[inline]
    pub fn is_shared(self) -> bool {
        self.count() >= SHARED
    }

    #[inline]
    pub fn retain(self) {
        let count = &self.header().count;
        match count.load(Ordering::Relaxed) {
            owners @ ..IMMORTAL => count.store(owners + 1, Ordering::Relaxed),
            IMMORTAL..SHARED => {}
            SHARED.. => self.retain_shared(),
        }
    }

    /// # Safety
    /// The caller owns a reference, and gives it up.
    #[inline]
    pub unsafe fn release(self, cx: &Context) {
        if self.drop_reference() {
            self.destroy(cx);
        }
    }

    /// Whether that was the last reference, in which case the count is left at one.
    #[inline]
    pub(super) fn drop_reference(self) -> bool {
        let count = &self.header().count;
        match count.load(Ordering::Relaxed) {
            ..=1 => return true,
            owners @ ..IMMORTAL => count.store(owners - 1, Ordering::Relaxed),
            IMMORTAL..SHARED => {}
            SHARED.. => return self.drop_shared_reference(),
        }
        false
    }

    /// Calls `visit` with each reference that an instance or array holds, last to first.
    #[inline(always)]
    pub(crate) fn for_each_child(self, visit: impl FnMut(Self)) {
        let shape = self.shape();
        // SAFETY: the shape describes this payload.
        unsafe {
            match shape.kind {
                Kind::Array => for_each_reference(shape, self.payload(), self.length(), visit),
                _ => for_each_in_record(shape, self.payload(), visit),
            }
        }
    }
}

impl Methods {
    pub fn of(table: &'static [Option<&'static Routine>]) -> &'static Self {
        // SAFETY: `Methods` is empty and aligned as a slot is. Exposing the address lets `method`
        // reach the slots behind it.
        unsafe { &*std::ptr::with_exposed_provenance(table.as_ptr().expose_provenance()) }
    }
}

/// One counted reference, and so the right to give it up.
#[must_use = "the object leaks unless this is released or handed to guest code"]
pub(crate) struct Owned(Object);

impl Owned {
    /// # Safety
    /// The caller owns a reference, and hands it over.
    #[inline]
    pub unsafe fn new(object: Object) -> Self {
        Self(object)
    }

    pub fn instance(cx: &Context, shape: &'static Shape) -> Self {
        Self(Object::instance(cx, shape))
    }

    #[inline]
    pub fn object(&self) -> Object {
        self.0
    }

    #[inline]
    pub fn release(self, cx: &Context) {
        // SAFETY: this is the reference, and it is consumed.
        unsafe { self.0.release(cx) }
    }
}

/// # Safety
/// `start` points at `records` values laid out as `shape` says, whose references are live or null.
#[inline(always)]
pub(crate) unsafe fn for_each_reference(
    shape: &Shape,
    start: *const u8,
    records: usize,
    mut visit: impl FnMut(Object),
) {
    if shape.references.is_empty() {
        return;
    }
    // An array of plain references is the commonest, and needs no table.
    if shape.bytes as usize == size_of::<Object>() {
        for at in (0..records).rev() {
            // SAFETY: by the caller's promise.
            if let Some(child) = unsafe { start.cast::<Option<Object>>().add(at).read() } {
                visit(child);
            }
        }
        return;
    }
    for record in (0..records).rev() {
        // SAFETY: by the caller's promise.
        unsafe { for_each_in_record(shape, start.add(record * shape.bytes as usize), &mut visit) };
    }
}

/// # Safety
/// As for [`for_each_reference`], with one record.
#[inline(always)]
unsafe fn for_each_in_record(shape: &Shape, start: *const u8, mut visit: impl FnMut(Object)) {
    for &offset in shape.references.iter().rev() {
        // SAFETY: by the caller's promise.
        if let Some(child) = unsafe { start.add(offset as usize).cast::<Option<Object>>().read() } {
            visit(child);
        }
    }
}
