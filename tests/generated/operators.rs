//! Every operator and conversion, on every pair of edge values of every type, against Rust's own.
//!
//! The operands come out of an array, so nothing is folded.

use std::fmt::{Debug, Write};
use std::str::FromStr;

/// Whether a printed line is the right result, or else what that is.
type Check = Box<dyn Fn(&str) -> Result<(), String>>;

/// Goes by the parsed value's `Debug` form, which tells the zeroes apart but not the NaNs.
fn is<T: FromStr + Debug + 'static>(expected: T) -> Check {
    Box::new(move |line| {
        let (expected, found) = (format!("{:?}", Some(&expected)), line.parse::<T>().ok());
        if format!("{found:?}") == expected { Ok(()) } else { Err(expected) }
    })
}

struct Case<T> {
    /// In terms of `x` and `y`, or of `d`, which is `y` unless that is zero.
    source: String,
    expected: Box<dyn Fn(T, T) -> Check>,
}

macro_rules! cases {
    ($x:ident $y:ident: $ty:ty; $($source:expr => $expected:expr),* $(,)?) => {
        vec![$(Case {
            source: $source.to_string(),
            expected: Box::new(move |$x: $ty, $y: $ty| { let _ = $y; is($expected) }),
        }),*]
    };
}

macro_rules! cases_for_any_number {
    ($ty:ty) => {
        cases![x y: $ty;
            "x == y" => x == y, "x != y" => x != y, "x < y" => x < y,
            "x <= y" => x <= y, "x > y" => x > y, "x >= y" => x >= y,
            // A branch may test the opposite of what was written.
            "x == y ? 1 : 0" => u8::from(x == y), "x != y ? 1 : 0" => u8::from(x != y),
            "x < y ? 1 : 0" => u8::from(x < y), "x <= y ? 1 : 0" => u8::from(x <= y),
            "x > y ? 1 : 0" => u8::from(x > y), "x >= y ? 1 : 0" => u8::from(x >= y),
            "x as i8" => x as i8, "x as i16" => x as i16, "x as i32" => x as i32,
            "x as i64" => x as i64, "x as u8" => x as u8, "x as u16" => x as u16,
            "x as u32" => x as u32, "x as u64" => x as u64, "x as f32" => x as f32,
            "x as f64" => x as f64,
        ]
    };
}

/// `edges` pairs each value with an expression for it.
fn check<T: Copy + Debug>(ty: &str, edges: &[(T, String)], cases: &[Case<T>]) {
    let values: Vec<_> = edges.iter().map(|(_, source)| format!("({source}) as {ty}")).collect();
    let mut source = format!("fn main() {{\nlet edges = [{}];\n", values.join(", "));
    let zero = format!("0 as {ty}");
    writeln!(source, "for (x of edges) {{ for (y of edges) {{").unwrap();
    writeln!(source, "let d = y == {zero} ? 1 as {ty} : y;").unwrap();
    cases.iter().for_each(|case| writeln!(source, "println({});", case.source).unwrap());
    for (mode, output) in crate::outputs(&(source + "} } }")) {
        let mut lines = output.lines();
        for ((x, _), (y, _)) in edges.iter().flat_map(|x| edges.iter().map(move |y| (x, y))) {
            for Case { source, expected } in cases {
                let line = lines.next().unwrap();
                if let Err(expected) = expected(*x, *y)(line) {
                    panic!(
                        "{mode}: `{source}` with x = {x:?}, y = {y:?} is {line}, not {expected}"
                    );
                }
            }
        }
        assert_eq!(lines.next(), None);
    }
}

macro_rules! integer_tests {
    ($($name:ident: $ty:ident $unsigned:ident),*) => {$(
        #[test]
        #[allow(clippy::unnecessary_cast, reason = "each type is cast to itself too")]
        fn $name() {
            let (least, most, bits) = ($ty::MIN as i64, $ty::MAX as i64, $ty::BITS as i64);
            // The last is wrong as an `f32` if it is rounded to an `f64` first.
            let edges = [
                0, 1, 2, 7, -1, -2, -7, -8, bits - 1, bits, bits + 1, least, least + 1, most,
                most - 1, 1 << (bits - 1), 1 << (bits - 2), (1 << 62) + (1 << 38) + 1,
            ];
            let edges = edges.map(|edge| (edge as $ty, edge.to_string()));
            let divisor = |y: $ty| if y == 0 { 1 } else { y };
            let mut cases = cases_for_any_number!($ty);
            cases.extend(cases![x y: $ty;
                "x + y" => x.wrapping_add(y), "x - y" => x.wrapping_sub(y),
                "x * y" => x.wrapping_mul(y), "~x" => !x,
                "x / d" => x.wrapping_div(divisor(y)),
                "x % d" => x.wrapping_rem(divisor(y)),
                "x & y" => x & y, "x | y" => x | y, "x ^ y" => x ^ y,
                "x << y" => x.wrapping_shl(y as u32),
                "x >> y" => x.wrapping_shr(y as u32),
                "x >>> y" => (x as $unsigned).wrapping_shr(y as u32) as $ty,
            ]);
            if least < 0 {
                cases.extend(cases![x y: $ty; "-x" => x.wrapping_neg()]);
            }
            for &(k, ref text) in edges.iter().filter(|(edge, _)| *edge != 0) {
                let constant = format!("(({text}) as {})", stringify!($ty));
                cases.extend(cases![x y: $ty;
                    format!("x / {constant}") => x.wrapping_div(k),
                    format!("x % {constant}") => x.wrapping_rem(k),
                    format!("x % {constant} == 0") => x.wrapping_rem(k) == 0,
                ]);
            }
            check(stringify!($ty), &edges, &cases);
        }
    )*};
}

integer_tests! {
    signed_8: i8 u8, signed_16: i16 u16, signed_32: i32 u32, signed_64: i64 u64,
    unsigned_8: u8 u8, unsigned_16: u16 u16, unsigned_32: u32 u32, unsigned_64: u64 u64
}

/// Both signs of the extremes, and of the values around each integer type's bounds.
fn float_edges() -> impl Iterator<Item = (f64, String)> {
    let bounds = [7, 8, 15, 16, 31, 32, 63, 64].map(|bits| 2_f64.powi(bits));
    let finite = [0.0, 5e-324, 1e-45, 0.5, 1.0, 127.5, 255.9, 3e38, f64::MAX].into_iter();
    let finite = finite.chain(bounds).flat_map(|edge| [edge, -edge]);
    let others =
        [(f64::INFINITY, "1.0 / 0.0"), (-f64::INFINITY, "-1.0 / 0.0"), (f64::NAN, "0.0 / 0.0")];
    finite
        .map(|edge| (edge, format!("{edge:e}")))
        .chain(others.map(|(edge, text)| (edge, text.into())))
}

macro_rules! float_tests {
    ($($name:ident: $ty:ident),*) => {$(
        #[test]
        #[allow(clippy::unnecessary_cast, reason = "each type is cast to itself too")]
        fn $name() {
            let edges: Vec<_> = float_edges().map(|(edge, text)| (edge as $ty, text)).collect();
            let mut cases = cases_for_any_number!($ty);
            cases.extend(cases![x y: $ty;
                "x + y" => x + y, "x - y" => x - y, "x * y" => x * y, "x / y" => x / y,
                "x % y" => x % y, "-x" => -x, "x.abs()" => x.abs(), "x.sqrt()" => x.sqrt(),
                "x.floorToInt()" => x.floor() as i64, "x.ceilToInt()" => x.ceil() as i64,
            ]);
            check(stringify!($ty), &edges, &cases);
        }
    )*};
}

float_tests! { single: f32, double: f64 }
