//! Work on the arrays under `Bytes`. Guest code checks each range; here one is only cut to fit.

use hotframe_runtime::heap::{Bytes, Str};
use hotframe_runtime::native::Native;
use hotframe_runtime::{Context, natives};

use crate::failure::record;
use crate::string::clamped;

pub fn natives() -> Vec<Native> {
    natives![
        bytes_load,
        bytes_store,
        bytes_store_text,
        bytes_copy,
        bytes_fill,
        bytes_equal,
        bytes_crc32,
        bytes_randomise,
        random_word,
    ]
    .into()
}

pub fn part<'a>(bytes: &'a mut Bytes, from: i64, count: i64) -> &'a mut [u8] {
    let bytes = bytes.as_mut_slice();
    let range = clamped(from, from.saturating_add(count), bytes.len());
    &mut bytes[range]
}

fn store(bytes: &mut Bytes, at: i64, source: &[u8]) {
    let room = part(bytes, at, source.len() as i64);
    room.copy_from_slice(&source[..room.len()]);
}

/// Little-endian, and not sign-extended.
fn bytes_load(_: &Context, mut bytes: Bytes, at: i64, width: i64) -> i64 {
    part(&mut bytes, at, width).iter().rfold(0, |word, &byte| word << 8 | i64::from(byte))
}

fn bytes_store(_: &Context, mut bytes: Bytes, at: i64, width: i64, word: i64) {
    for (place, byte) in part(&mut bytes, at, width).iter_mut().zip(word.to_le_bytes()) {
        *place = byte;
    }
}

fn bytes_store_text(_: &Context, mut bytes: Bytes, at: i64, text: Str) {
    store(&mut bytes, at, &text);
}

/// The two may be one array.
fn bytes_copy(_: &Context, mut target: Bytes, at: i64, mut source: Bytes, from: i64, count: i64) {
    let source_start = source.as_mut_slice().as_ptr();
    let whole = target.as_mut_slice();
    if whole.as_ptr() != source_start {
        return store(&mut target, at, part(&mut source, from, count));
    }
    let room = clamped(at, at.saturating_add(count), whole.len());
    whole.copy_within(
        clamped(from, from.saturating_add(room.len() as i64), whole.len()),
        room.start,
    );
}

fn bytes_fill(_: &Context, mut bytes: Bytes, from: i64, count: i64, value: i64) {
    part(&mut bytes, from, count).fill(value as u8);
}

fn bytes_equal(_: &Context, mut left: Bytes, mut right: Bytes, count: i64) -> bool {
    let left_start = left.as_mut_slice().as_ptr();
    left_start == right.as_mut_slice().as_ptr()
        || part(&mut left, 0, count) == part(&mut right, 0, count)
}

fn bytes_crc32(_: &Context, mut bytes: Bytes, from: i64, count: i64) -> i64 {
    crc32fast::hash(part(&mut bytes, from, count)).into()
}

/// Can fail.
fn bytes_randomise(_: &Context, mut bytes: Bytes) {
    record(getrandom::fill(bytes.as_mut_slice()).map_err(Into::into));
}

/// Can fail.
fn random_word(_: &Context) -> i64 {
    record(getrandom::u64().map_err(Into::into)).unwrap_or_default() as i64
}
