//! Strings as bytes. An offset that is out of range is moved to the nearest end.

use std::ops::Range;

use hotframe_runtime::heap::{Bytes, Str, Text};
use hotframe_runtime::limits::MAX_LENGTH;
use hotframe_runtime::native::Native;
use hotframe_runtime::{Context, natives};
use memchr::memmem;

use crate::failure::{invalid, record};

pub fn natives() -> Vec<Native> {
    natives![
        string_slice,
        string_find,
        string_has_at,
        string_count,
        string_trim,
        string_lower,
        string_upper,
        string_replace,
        string_repeat,
        string_of_bytes,
    ]
    .into()
}

/// The part of `from..to` that lies in `0..length`.
pub fn clamped(from: i64, to: i64, length: usize) -> Range<usize> {
    let from = from.clamp(0, length as i64);
    from as usize..to.clamp(from, length as i64) as usize
}

fn string_slice(cx: &Context, text: Str, from: i64, to: i64) -> Text {
    Text::part_of(cx, text, &text[clamped(from, to, text.len())])
}

/// The offset of the first match at or after `from`, or -1.
fn string_find(_: &Context, text: Str, needle: Str, from: i64) -> i64 {
    let from = from.max(0) as usize;
    let found = text.get(from..).and_then(|rest| match *needle {
        [byte] => memchr::memchr(byte, rest),
        _ => memmem::find(rest, &needle),
    });
    found.map_or(-1, |offset| (from + offset) as i64)
}

fn string_has_at(_: &Context, text: Str, part: Str, offset: i64) -> bool {
    let rest = usize::try_from(offset).ok().and_then(|offset| text.get(offset..));
    rest.is_some_and(|rest| rest.starts_with(&part))
}

/// Counts the matches that do not overlap.
fn string_count(_: &Context, text: Str, needle: Str) -> i64 {
    match *needle {
        [] => 0,
        [byte] => memchr::memchr_iter(byte, &text).count() as i64,
        _ => memmem::find_iter(&text, needle.bytes()).count() as i64,
    }
}

fn string_trim(cx: &Context, text: Str) -> Text {
    Text::part_of(cx, text, text.trim_ascii())
}

fn string_lower(cx: &Context, text: Str) -> Text {
    recase(cx, text, <[u8]>::to_ascii_lowercase, str::to_lowercase)
}

fn string_upper(cx: &Context, text: Str) -> Text {
    recase(cx, text, <[u8]>::to_ascii_uppercase, str::to_uppercase)
}

fn recase(
    cx: &Context,
    text: Str,
    convert_ascii: fn(&[u8]) -> Vec<u8>,
    convert: fn(&str) -> String,
) -> Text {
    if text.is_ascii() {
        return Text::new(cx, &convert_ascii(&text));
    }
    let mut converted = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        converted.extend_from_slice(convert(chunk.valid()).as_bytes());
        converted.extend_from_slice(chunk.invalid());
    }
    Text::new(cx, &converted)
}

/// Records a failure unless a string can be this long.
fn permitted(length: usize) -> Option<usize> {
    let too_long = || invalid(format!("a string holds at most {MAX_LENGTH} bytes"));
    record((length <= MAX_LENGTH).then_some(length).ok_or_else(too_long))
}

/// An empty `old` matches nowhere. Can fail.
fn string_replace(cx: &Context, text: Str, old: Str, new: Str) -> Text {
    let finder = memmem::Finder::new(old.bytes());
    let matches = if old.is_empty() { 0 } else { finder.find_iter(&text).count() };
    let length = text.len() - matches * old.len() + matches * new.len();
    let Some(length) = permitted(length).filter(|_| matches > 0) else { return text.to_text() };
    let (mut replaced, mut kept_from) = (Vec::with_capacity(length), 0);
    for offset in finder.find_iter(&text) {
        replaced.extend_from_slice(&text[kept_from..offset]);
        replaced.extend_from_slice(&new);
        kept_from = offset + old.len();
    }
    replaced.extend_from_slice(&text[kept_from..]);
    Text::new(cx, &replaced)
}

/// Can fail.
fn string_repeat(cx: &Context, text: Str, times: i64) -> Text {
    let times = times.max(0) as usize;
    permitted(text.len().saturating_mul(times))
        .map_or(Text::EMPTY, |_| Text::new(cx, &text.repeat(times)))
}

fn string_of_bytes(cx: &Context, mut bytes: Bytes, from: i64, to: i64) -> Text {
    let bytes = bytes.as_mut_slice();
    Text::new(cx, &bytes[clamped(from, to, bytes.len())])
}
