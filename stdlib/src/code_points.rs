//! Strings as code points.

use hotframe_runtime::heap::{Str, Text};
use hotframe_runtime::native::Native;
use hotframe_runtime::{Context, natives};

pub fn natives() -> Vec<Native> {
    natives![string_chars, char_offset, char_index, char_at, char_text].into()
}

fn string_chars(_: &Context, text: Str) -> i32 {
    text.count_code_points() as i32
}

/// Where a code point starts, or for one past the last, where the text ends. Otherwise -1.
fn char_offset(_: &Context, text: Str, index: i64) -> i64 {
    let offset = usize::try_from(index).ok().and_then(|index| text.find_code_point_offset(index));
    offset.map_or(-1, |offset| offset as i64)
}

/// How many code points start before an offset.
fn char_index(_: &Context, text: Str, offset: i64) -> i32 {
    text.count_code_points_before(offset.max(0) as usize) as i32
}

/// A code point, U+FFFD if it is malformed, or -1 if there is none.
fn char_at(cx: &Context, text: Str, index: i64) -> i32 {
    let offset = usize::try_from(char_offset(cx, text, index)).unwrap_or(text.len());
    match &text[offset..] {
        [] => -1,
        &[byte @ ..0x80, ..] => byte.into(),
        rest => {
            let chunk = rest[..rest.len().min(4)].utf8_chunks().next();
            let first = chunk.and_then(|chunk| chunk.valid().chars().next());
            first.unwrap_or(char::REPLACEMENT_CHARACTER) as i32
        }
    }
}

/// Gives U+FFFD for a number that is no code point.
fn char_text(cx: &Context, code: i64) -> Text {
    let code = u32::try_from(code).ok().and_then(char::from_u32);
    Text::new(cx, code.unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf8(&mut [0; 4]).as_bytes())
}
