//! Numbers as C prints them, and strings as ASCII and as UTF-8 sequences.

use hotframe_runtime::heap::{Str, Text};
use hotframe_runtime::native::Native;
use hotframe_runtime::{Context, natives};
use memchr::memmem;

use crate::string::clamped;

pub fn natives() -> Vec<Native> {
    natives![
        float_text,
        hex_text,
        binary_text,
        string_find_last,
        string_find_byte,
        string_trim_start,
        string_trim_end,
        string_ascii_lower,
        string_ascii_upper,
        sequence_length,
        sequence_count,
    ]
    .into()
}

const SIGNIFICANT_DIGITS: i32 = 10;
/// A float whose exponent is below this is written with it.
const LEAST_PLAIN_EXPONENT: i32 = -4;
const LONGEST_SEQUENCE: usize = 4;

fn float_text(cx: &Context, value: f64) -> Text {
    Text::new(cx, general(value).as_bytes())
}

/// C's `%.10g`.
fn general(value: f64) -> String {
    let scientific = format!("{value:.*e}", SIGNIFICANT_DIGITS as usize - 1);
    let Some((digits, exponent)) = scientific.split_once('e') else {
        return scientific.to_lowercase();
    };
    let trimmed = |digits: &str| match digits.contains('.') {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => digits.to_owned(),
    };
    match exponent.parse().unwrap_or_default() {
        exponent @ LEAST_PLAIN_EXPONENT..SIGNIFICANT_DIGITS => {
            trimmed(&format!("{value:.*}", (SIGNIFICANT_DIGITS - 1 - exponent) as usize))
        }
        exponent => format!("{}e{exponent:+03}", trimmed(digits)),
    }
}

fn hex_text(cx: &Context, value: i64) -> Text {
    Text::new(cx, format!("{value:x}").as_bytes())
}

fn binary_text(cx: &Context, value: i64) -> Text {
    Text::new(cx, format!("{value:b}").as_bytes())
}

/// The offset of the last match, or -1.
fn string_find_last(_: &Context, text: Str, needle: Str) -> i64 {
    memmem::rfind(&text, &needle).map_or(-1, |offset| offset as i64)
}

/// The offset of the first match at or after `from`, or -1.
fn string_find_byte(_: &Context, text: Str, byte: i64, from: i64) -> i64 {
    let rest = clamped(from, i64::MAX, text.len());
    let found = u8::try_from(byte).ok().and_then(|byte| memchr::memchr(byte, &text[rest.clone()]));
    found.map_or(-1, |offset| (rest.start + offset) as i64)
}

fn string_trim_start(cx: &Context, text: Str) -> Text {
    Text::part_of(cx, text, text.trim_ascii_start())
}

fn string_trim_end(cx: &Context, text: Str) -> Text {
    Text::part_of(cx, text, text.trim_ascii_end())
}

fn string_ascii_lower(cx: &Context, text: Str) -> Text {
    Text::new(cx, &text.to_ascii_lowercase())
}

fn string_ascii_upper(cx: &Context, text: Str) -> Text {
    Text::new(cx, &text.to_ascii_uppercase())
}

/// The bytes in the UTF-8 sequence at an offset, or one if it is malformed.
fn sequence_length(_: &Context, text: Str, offset: i64) -> i64 {
    let ahead = &text[clamped(offset, offset + LONGEST_SEQUENCE as i64, text.len())];
    let first = ahead.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    first.map_or(1, char::len_utf8) as i64
}

/// Each malformed byte counts as one.
fn sequence_count(_: &Context, text: Str, from: i64, to: i64) -> i64 {
    let chunks = text[clamped(from, to, text.len())].utf8_chunks();
    chunks.map(|chunk| chunk.valid().chars().count() + chunk.invalid().len()).sum::<usize>() as i64
}
