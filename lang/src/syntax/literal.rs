//! The values of numbers, escapes and formats. An error is the message to show.

use std::num::IntErrorKind;

use super::ast::{ExprKind, Format};
use crate::limits::MAX_FORMAT_WIDTH;
use crate::source::Dialect;

pub fn number(text: &str) -> Result<ExprKind, String> {
    let digits = if text.contains('_') { &text.replace('_', "") } else { text };
    let (radix, digits) = match digits.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ => (10, digits),
    };
    let malformed =
        || "malformed number: check its digits, and note that it takes no suffix".into();
    if radix == 10 && digits.contains(['.', 'e', 'E']) {
        return match digits.parse::<f64>() {
            Ok(value) if value.is_finite() => Ok(ExprKind::Float(value)),
            Ok(_) => Err("this number is too large for any float type".into()),
            Err(_) => Err(malformed()),
        };
    }
    match u64::from_str_radix(digits, radix) {
        Ok(value) => Ok(ExprKind::Int(value.into())),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => {
            Err("this number does not fit any integer type".into())
        }
        Err(_) => Err(malformed()),
    }
}

pub fn escape(text: &str, dialect: Dialect) -> Result<char, String> {
    Ok(match (&text[1..], dialect) {
        ("n", _) => '\n',
        ("r", _) => '\r',
        ("t", _) => '\t',
        ("0", _) => '\0',
        ("\"", _) => '"',
        ("\\", _) => '\\',
        ("$", Dialect::Axle) => '$',
        ("{", Dialect::Beans) => '{',
        ("}", Dialect::Beans) => '}',
        (rest, Dialect::Axle) if rest.starts_with('u') => {
            let digits = rest.trim_matches(['u', '{', '}']);
            let character = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32);
            character.ok_or(r"`\u` needs a code point in hexadecimal, as in `\u{e9}`")?
        }
        _ => return Err(r"unknown escape: write `\\` for a backslash itself".into()),
    })
}

/// Reads `:[-][width][.places]`.
pub fn format(text: &str) -> Result<Format, String> {
    let text = text[1..].trim();
    let unsigned = text.strip_prefix('-');
    let sizes = unsigned.unwrap_or(text);
    let (width, places) = sizes.split_once('.').map_or((sizes, None), |(w, p)| (w, Some(p)));
    let size = |digits: &str| {
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err("a format is `[-][width][.places]`, as in `{x:-8.2}`".to_owned());
        }
        let size = digits.parse().ok().filter(|&size| size <= MAX_FORMAT_WIDTH);
        size.ok_or_else(|| format!("a format's width and places are at most {MAX_FORMAT_WIDTH}"))
    };
    Ok(Format {
        left_aligned: unsigned.is_some(),
        width: if width.is_empty() { 0 } else { size(width)? },
        places: places.map(size).transpose()?,
    })
}
