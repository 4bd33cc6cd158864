//! Numbers to and from text, and the float functions that are no single instruction.

use std::fmt::{Display, LowerExp};
use std::num::{IntErrorKind, ParseIntError};

use hotframe_runtime::heap::{Str, Text};
use hotframe_runtime::native::Native;
use hotframe_runtime::{Context, natives};

use crate::failure::{invalid, record};
use crate::limits::MAX_DECIMAL_PLACES;

pub fn natives() -> Vec<Native> {
    natives![
        int_text,
        uint_text,
        f64_text,
        f32_text,
        f64_fixed,
        parse_int,
        parse_float,
        f64_remainder,
        f64_round,
        f64_sin,
        f64_cos,
        f64_tan,
        f64_exp,
        f64_ln,
        f64_pow,
        f64_atan2,
    ]
    .into()
}

fn int_text(cx: &Context, value: i64) -> Text {
    Text::new(cx, itoa::Buffer::new().format(value).as_bytes())
}

fn uint_text(cx: &Context, value: u64) -> Text {
    Text::new(cx, itoa::Buffer::new().format(value).as_bytes())
}

fn f64_text(cx: &Context, value: f64) -> Text {
    shortest(cx, value, value == 0.0 || (1e-6..1e21).contains(&value.abs()))
}

fn f32_text(cx: &Context, value: f32) -> Text {
    shortest(cx, value, value == 0.0 || (1e-6..1e21).contains(&value.abs()))
}

/// The fewest digits that read back as `value`.
fn shortest(cx: &Context, value: impl Display + LowerExp, is_moderate: bool) -> Text {
    let text = if is_moderate { format!("{value}") } else { format!("{value:e}") };
    Text::new(cx, text.as_bytes())
}

fn f64_fixed(cx: &Context, value: f64, places: i64) -> Text {
    let places = places.clamp(0, MAX_DECIMAL_PLACES as i64) as usize;
    Text::new(cx, format!("{value:.places$}").as_bytes())
}

/// Takes a sign and decimal digits, for a value from `least` to `most`. Can fail.
fn parse_int(_: &Context, text: Str, least: i64, most: i64) -> i64 {
    let out_of_range = || invalid("it is out of range");
    let describe = |error: ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => out_of_range(),
        _ => invalid("it is not a whole number"),
    };
    let value = text.as_str().unwrap_or_default().parse().map_err(describe);
    let in_range =
        |value| (least..=most).contains(&value).then_some(value).ok_or_else(out_of_range);
    record(value.and_then(in_range)).unwrap_or_default()
}

/// Can fail.
fn parse_float(_: &Context, text: Str) -> f64 {
    let value = text.as_str().unwrap_or_default().parse();
    record(value.map_err(|_| invalid("it is not a number"))).unwrap_or_default()
}

macro_rules! float_functions {
    ($($name:ident($($param:ident),*) = $value:expr;)*) => {$(
        fn $name(_: &Context, $($param: f64),*) -> f64 {
            $value
        }
    )*};
}

float_functions! {
    f64_remainder(x, y) = x % y;
    f64_round(x) = x.round();
    f64_sin(x) = x.sin();
    f64_cos(x) = x.cos();
    f64_tan(x) = x.tan();
    f64_exp(x) = x.exp();
    f64_ln(x) = x.ln();
    f64_pow(x, y) = x.powf(y);
    f64_atan2(y, x) = y.atan2(x);
}
