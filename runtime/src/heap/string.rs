//! Strings: immutable bytes, with null as the empty string.
//!
//! A string's capacity follows from its length, so one that nothing else refers to can grow in
//! place, and `s = s + t` in a loop is linear. Its shape says whether it is all ASCII, which makes
//! counting and indexing code points constant time for most text. Any other long string ends its
//! block with an [`IndexSlot`].

use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::OnceLock;

use super::code_points::CodePointIndex;
use super::{Kind, Object, PAYLOAD, SHARED, Shape};
use crate::abi::CLASS_BYTES;
use crate::limits::MAX_LENGTH;
use crate::native::Native;
use crate::{Context, natives, report};

static ASCII: Shape = Shape::plain(Kind::String, 1, "string");
pub static NON_ASCII: Shape = Shape::plain(Kind::String, 1, "non-ASCII string");

fn shape(is_ascii: bool) -> &'static Shape {
    if is_ascii { &ASCII } else { &NON_ASCII }
}

/// Owns the index of a long non-ASCII string, which is built on first use.
type IndexSlot = OnceLock<Box<CodePointIndex>>;

/// A shorter string is scanned about as quickly as an index is consulted.
const MIN_INDEXED_LENGTH: usize = 128;

/// Copying this many bytes takes about as long as one iteration of a spin loop.
const BYTES_COPIED_PER_SPIN: usize = 256;
const MAX_SPINS_FOR_READERS: usize = 2048;

/// The size of the block for `length` bytes. Sizes rise in steps of at most a quarter.
#[inline]
pub(super) fn string_bytes(length: usize) -> usize {
    let (bytes, step) = if length < MIN_INDEXED_LENGTH {
        (PAYLOAD + length, CLASS_BYTES)
    } else {
        let bytes = PAYLOAD + length + size_of::<IndexSlot>();
        (bytes, 1 << (bytes.ilog2() - 2))
    };
    (bytes + step - 1) & !(step - 1)
}

/// A string lent to a native.
#[derive(Clone, Copy)]
pub struct Str<'call>(pub(crate) Option<Object>, pub(crate) PhantomData<&'call ()>);

impl<'call> Str<'call> {
    /// # Safety
    /// `word` is a string that outlives `'call`.
    #[inline]
    pub unsafe fn from_word(word: u64) -> Self {
        // SAFETY: by the caller's promise.
        Self(unsafe { Object::from_word(word) }, PhantomData)
    }

    #[inline]
    pub fn bytes(self) -> &'call [u8] {
        // SAFETY: the payload of a live string is `length` bytes that do not change.
        self.0.map_or(&[], |text| unsafe {
            std::slice::from_raw_parts(text.payload(), text.length())
        })
    }

    /// Takes constant time.
    #[inline]
    pub fn is_ascii(self) -> bool {
        self.0.is_none_or(Object::is_ascii)
    }

    /// `None` unless it is UTF-8, which for ASCII is known already.
    #[inline]
    pub fn as_str(self) -> Option<&'call str> {
        // SAFETY: ASCII is UTF-8, and only a string that is all ASCII has that shape.
        let ascii = self.is_ascii().then(|| unsafe { str::from_utf8_unchecked(self.bytes()) });
        ascii.or_else(|| str::from_utf8(self.bytes()).ok())
    }

    /// Builds the index if it is missing. Returns `None` for a short or ASCII string.
    #[inline]
    pub(super) fn get_code_point_index(self) -> Option<&'call CodePointIndex> {
        // SAFETY: a slot is initialised with its string and lives as long. Only the owner of the
        // sole reference mutates it, and `self` borrows a reference.
        let slot = unsafe { &*self.0?.get_index_slot()? };
        Some(slot.get_or_init(|| CodePointIndex::new(&self).into()))
    }

    /// Another reference to the same string.
    #[inline]
    pub fn to_text(self) -> Text {
        self.0.inspect(|text| text.retain());
        Text(self.0)
    }
}

impl Deref for Str<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.bytes()
    }
}

/// A reference to a string, for a native to return.
#[must_use = "the string leaks unless it is handed to guest code"]
pub struct Text(pub(crate) Option<Object>);

impl Text {
    pub const EMPTY: Self = Self(None);

    /// The copy is classified, not `bytes`, which may be a guest array that another task writes to.
    #[inline]
    pub fn new(cx: &Context, bytes: &[u8]) -> Self {
        Self::joined(cx, &[], &[bytes], is_ascii)
    }

    /// As [`Self::new`], but quicker if `part` is a subslice of `whole`.
    #[inline]
    pub fn part_of(cx: &Context, whole: Str, part: &[u8]) -> Self {
        let (outer, inner) = (whole.as_ptr_range(), part.as_ptr_range());
        if inner == outer {
            return whole.to_text();
        }
        let is_subslice = outer.start <= inner.start && inner.end <= outer.end;
        Self::joined(cx, &[], &[part], |copy| (is_subslice && whole.is_ascii()) || is_ascii(copy))
    }

    /// A string that is never freed, and that any thread may use.
    pub fn literal(bytes: &[u8]) -> u64 {
        let length = check_length(bytes.len());
        let text = Object::literal(shape(bytes.is_ascii()), string_bytes(bytes.len()), length);
        // SAFETY: the block is new, and has room for the bytes.
        unsafe {
            text.write_bytes_at(0, &[bytes]);
            text.initialise_index_slot();
        }
        text.word()
    }

    /// `is_ascii` classifies the joined bytes. [`Str::as_str`] relies on its answer.
    #[inline(always)]
    fn joined(
        cx: &Context,
        head: &[u8],
        tails: &[&[u8]],
        is_ascii: impl FnOnce(&[u8]) -> bool,
    ) -> Self {
        let length = check_length(head.len() + total_length(tails));
        if length == 0 {
            return Self::EMPTY;
        }
        let block = cx.allocator.allocate(string_bytes(length as usize));
        let text = Object::start(block, &ASCII, length);
        // SAFETY: the block is new, and has room for all the parts.
        unsafe {
            text.write_bytes_at(0, &[head]);
            text.write_bytes_at(head.len(), tails);
            if !is_ascii(&Str(Some(text), PhantomData)) {
                Object::start(block, &NON_ASCII, length).initialise_index_slot();
            }
        }
        Self(Some(text))
    }

    /// This string followed by `tails`, which are not borrowed from this reference.
    #[inline(always)]
    fn append(self, cx: &Context, tails: &[&[u8]], tails_are_ascii: bool) -> Self {
        let head = Str(self.0, PhantomData);
        let is_ascii = head.is_ascii() && tails_are_ascii;
        let length = head.len() + total_length(tails);
        // The last reference to a shared string is as good as any: it is unshared again below.
        if let Some(text) = self.0
            && text.has_one_reference()
            && string_bytes(length) == string_bytes(head.len())
            && length <= MAX_LENGTH
        {
            let had_slot = text.get_index_slot().is_some();
            // SAFETY: the block has room, and nobody else can see the string change.
            unsafe { text.write_bytes_at(head.len(), tails) };
            let text = Object::start(text.0.cast(), shape(is_ascii), length as u32);
            // SAFETY: likewise. The size of the block is unchanged, so a slot has not moved.
            unsafe { if had_slot { text.extend_index() } else { text.initialise_index_slot() } };
            return Self(Some(text));
        }
        let joined = Self::joined(cx, &head, tails, |_| is_ascii);
        // SAFETY: `self` owned this reference.
        self.0.inspect(|text| unsafe { text.release(cx) });
        joined
    }
}

/// The operators on strings, which lowering calls by name.
pub(crate) fn natives() -> [Native; 4] {
    natives![string_append, can_append_in_place, string_compare, string_equal]
}

/// Whether the caller should take `head` out of the place that holds `stored`, and append
/// `added_length` bytes in place. The caller owns a reference to `head`.
///
/// With `is_locked`, no new reader can retain `head` through that place, so this waits for the
/// current readers for about as long as a copy would take. A task that polls the place would
/// otherwise force a copy for a fixed fraction of the appends, which is quadratic.
fn can_append_in_place(
    _: &Context,
    stored: u64,
    head: Str,
    added_length: i64,
    is_locked: bool,
) -> bool {
    let is_longer = head.len() as i64 > added_length;
    let Some(text) = head.0.filter(|text| text.word() == stored && is_longer) else { return false };
    let has_no_reader = || text.count() & !SHARED == 2;
    let spin_count = if is_locked { head.len() / BYTES_COPIED_PER_SPIN } else { 0 };
    for _ in (0..spin_count.min(MAX_SPINS_FOR_READERS)).take_while(|_| !has_no_reader()) {
        std::hint::spin_loop();
    }
    has_no_reader()
}

/// Takes over the reference to `head`. Each of the other words is an `i64` if its bit is set in
/// `numbers`, and else a string.
fn string_append(
    cx: &Context,
    head: Str,
    numbers: u64,
    first: u64,
    second: u64,
    third: u64,
) -> Text {
    let mut digits = [itoa::Buffer::new(); 3];
    let (mut tails, mut is_ascii) = ([&[][..]; 3], true);
    for (index, (word, digits)) in [first, second, third].into_iter().zip(&mut digits).enumerate() {
        tails[index] = if numbers >> index & 1 == 1 {
            digits.format(word as i64).as_bytes()
        } else {
            // SAFETY: only lowering calls this, and it holds each string that it passes.
            let text = unsafe { Str::from_word(word) };
            is_ascii &= text.is_ascii();
            text.bytes()
        };
    }
    Text(head.0).append(cx, &tails, is_ascii)
}

fn string_compare(_: &Context, left: Str, right: Str) -> i64 {
    left.bytes().cmp(right.bytes()) as i64
}

fn string_equal(_: &Context, left: Str, right: Str) -> bool {
    left.bytes() == right.bytes()
}

/// The library's test goes through a short string byte by byte.
#[inline(always)]
fn is_ascii(bytes: &[u8]) -> bool {
    match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(&first), Some(&last)) if bytes.len() <= 8 => {
            (u32::from_ne_bytes(first) | u32::from_ne_bytes(last)) & 0x8080_8080 == 0
        }
        _ => bytes.is_ascii(),
    }
}

#[inline(always)]
fn check_length(length: usize) -> u32 {
    if length > MAX_LENGTH {
        report::fatal(format_args!("a string of {length} bytes is too long"));
    }
    length as u32
}

#[inline(always)]
fn total_length(parts: &[&[u8]]) -> usize {
    parts.iter().map(|part| part.len()).sum()
}

impl Object {
    #[inline]
    pub fn is_ascii(self) -> bool {
        std::ptr::eq(self.shape(), &ASCII)
    }

    /// A copy of the string in an instance's first field, where an exception has its message.
    pub(crate) fn message(self) -> String {
        if self.shape().kind != Kind::Instance || !self.shape().references.contains(&0) {
            return String::new();
        }
        self.lock();
        // SAFETY: the field is a reference or null, and the lock keeps its object alive.
        let field = unsafe { self.payload().cast::<Option<Self>>().read() };
        let text = Str(field.filter(|field| field.shape().kind == Kind::String), PhantomData);
        let message = String::from_utf8_lossy(&text).into_owned();
        self.unlock();
        message
    }

    #[inline]
    fn get_index_slot(self) -> Option<*mut IndexSlot> {
        (self.length() >= MIN_INDEXED_LENGTH && std::ptr::eq(self.shape(), &NON_ASCII)).then(|| {
            let offset = string_bytes(self.length()) - size_of::<IndexSlot>();
            self.0.as_ptr().wrapping_byte_add(offset).cast()
        })
    }

    /// # Safety
    /// This is a string that nobody else can see.
    #[inline]
    unsafe fn initialise_index_slot(self) {
        if let Some(slot) = self.get_index_slot() {
            // SAFETY: `string_bytes` leaves aligned room for it at the end of the block.
            unsafe { slot.write(IndexSlot::new()) };
        }
    }

    /// Indexes the bytes that were appended in place, if the string has an index.
    ///
    /// # Safety
    /// This is a string that nobody else can see, and its slot is initialised.
    #[inline]
    unsafe fn extend_index(self) {
        // SAFETY: by the caller's promise.
        if let Some(index) = self.get_index_slot().and_then(|slot| unsafe { (*slot).get_mut() }) {
            index.extend(&Str(Some(self), PhantomData));
        }
    }

    /// # Safety
    /// This is a string that is not used again.
    #[inline(always)]
    pub(super) unsafe fn drop_index_slot(self) {
        #[cold]
        #[inline(never)]
        fn drop_slot(_: IndexSlot) {}
        // SAFETY: the slot was initialised with the string, and is read this once.
        self.get_index_slot().map(|slot| unsafe { slot.read() }).into_iter().for_each(drop_slot);
    }

    /// # Safety
    /// This is a string that nobody else can see, with room for the parts.
    #[inline(always)]
    unsafe fn write_bytes_at(self, mut offset: usize, parts: &[&[u8]]) {
        for part in parts.iter().filter(|part| !part.is_empty()) {
            // SAFETY: by the caller's promise.
            unsafe { copy(part, self.payload().add(offset)) };
            offset += part.len();
        }
    }
}

/// Most parts are a few bytes, for which two moves that may overlap beat a call of `memcpy`.
///
/// # Safety
/// `to` has room for `part`, and is apart from it.
#[inline(always)]
unsafe fn copy(part: &[u8], to: *mut u8) {
    let (from, length) = (part.as_ptr(), part.len());
    // SAFETY: each arm moves at most `length` bytes from either end.
    let move_ends = |bytes: usize| unsafe {
        to.copy_from_nonoverlapping(from, bytes);
        to.add(length - bytes).copy_from_nonoverlapping(from.add(length - bytes), bytes);
    };
    match length {
        1 => move_ends(1),
        2..4 => move_ends(2),
        4..8 => move_ends(4),
        8..=16 => move_ends(8),
        // SAFETY: by the caller's promise.
        _ => unsafe { to.copy_from_nonoverlapping(from, length) },
    }
}
