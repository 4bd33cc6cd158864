//! Changes whole tokens, brackets and lines, since a parser refuses nearly every changed byte.

use std::ops::Range;

use fastrand::Rng;

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "1", "2", "64", "128", "256", "4096", "65536", "2147483648", "4294967295", "1.5", "1e999",
    "72057594037927936", "9223372036854775807", "9223372036854775808", "18446744073709551615",
];

#[rustfmt::skip]
const OPERATORS: &[&str] = &[
    "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "&&", "||", "==", "!=", "<", ">=", "??",
    "=", "+=", "<<=", "..", "..=",
];

/// Few other words can stand where these do.
const KEYWORDS: &str = "as async catch class else enum fn for if import in let match new of pub \
    return static struct try use var while";

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Word,
    CapitalisedWord,
    Number,
    Operator,
    /// A keyword, or a sign that is not an operator.
    Syntax,
    Opening(u8),
}

/// A token, or all from a bracket or a quote to its partner.
struct Piece {
    class: Class,
    range: Range<usize>,
}

fn pieces(text: &[u8]) -> Vec<Piece> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let is_operator = |byte: &u8| b"+-*/%&|^<>=!?".contains(byte);
    let is_keyword = |word: &[u8]| KEYWORDS.split(' ').any(|keyword| keyword.as_bytes() == word);
    let is_binary = |sign: &[u8], next| {
        next == Some(&b' ') && sign != b"=" && OPERATORS.iter().any(|it| it.as_bytes() == sign)
    };
    let together = |a: &u8, b: &u8| is_word(a) && is_word(b) || is_operator(a) && is_operator(b);
    let (mut found, mut open, mut end) = (Vec::new(), Vec::<(u8, usize)>::new(), 0);
    for token in text.chunk_by(together) {
        let (first, mut start) = (token[0], end);
        end += token.len();
        let class = match (open.last(), first) {
            (_, b'0'..=b'9') => Class::Number,
            (_, b'A'..=b'Z') => Class::CapitalisedWord,
            _ if is_word(&first) && !is_keyword(token) => Class::Word,
            _ if is_binary(token, text.get(end)) && text[..start].ends_with(b" ") => {
                Class::Operator
            }
            _ if is_word(&first) || is_operator(&first) => Class::Syntax,
            (Some(&(opening, at)), _)
                if matches!(&[opening, first], b"()" | b"[]" | b"{}" | b"\"\"") =>
            {
                open.pop();
                start = at;
                Class::Opening(opening)
            }
            (_, b'(' | b'[' | b'{' | b'"') => {
                open.push((first, start));
                continue;
            }
            _ => continue,
        };
        found.push(Piece { class, range: start..end });
    }
    found
}

/// A line, and those after it up to where its braces are closed.
fn some_lines(text: &[u8], rng: &mut Rng) -> Range<usize> {
    let ends = (1..=text.len()).filter(|&end| text[end - 1] == b'\n');
    let bounds: Vec<_> = [0].into_iter().chain(ends).collect();
    let first = rng.usize(..bounds.len());
    let mut depth = 0;
    let length = text[bounds[first]..].iter().position(|&byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        byte == b'\n' && depth <= 0
    });
    bounds[first]..length.map_or(text.len(), |length| bounds[first] + length + 1)
}

/// `text` with one part taken from `donor`.
fn graft(text: &[u8], donor: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let (place, part) = if rng.u8(..4) == 0 {
        let (place, part) = (some_lines(text, rng), &donor[some_lines(donor, rng)]);
        match rng.u8(..3) {
            0 => (place, &[][..]),
            1 => (place, part),
            _ => (place.start..place.start, part),
        }
    } else {
        let (mut places, any_fits) = (pieces(text), rng.u8(..8) == 0);
        places.retain(|place| any_fits || place.class != Class::Syntax);
        let Piece { class, range } = rng.choice(places)?;
        let part = match class {
            Class::Number if rng.bool() => rng.choice(NUMBERS)?.as_bytes(),
            Class::Operator => rng.choice(OPERATORS)?.as_bytes(),
            _ => {
                let mut parts = pieces(donor);
                parts.retain(|part| any_fits || part.class == class);
                &donor[rng.choice(parts)?.range]
            }
        };
        (range, part)
    };
    Some([&text[..place.start], part, &text[place.end..]].concat())
}

/// Writes a graft to `out`, if it is new and fits, and gives its length.
fn write_graft(text: &[u8], donor: &[u8], out: &mut [u8], rng: &mut Rng) -> Option<usize> {
    let grafted = graft(text, donor, rng).filter(|grafted| grafted != text)?;
    out.get_mut(..grafted.len())?.copy_from_slice(&grafted);
    Some(grafted.len())
}

/// Leaves a share of the changes to libFuzzer, which works on bytes and from the dictionary.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let (text, rng) = (data[..size].to_vec(), &mut Rng::with_seed(seed.into()));
    let grafted = (rng.u8(..6) > 0).then(|| write_graft(&text, &text, &mut data[..max_size], rng));
    grafted.flatten().unwrap_or_else(|| libfuzzer_sys::fuzzer_mutate(data, size, max_size))
}

pub fn cross(text: &[u8], donor: &[u8], out: &mut [u8], seed: u32) -> usize {
    write_graft(text, donor, out, &mut Rng::with_seed(seed.into())).unwrap_or(0)
}

/// Declares a fuzz target that uses this mutator.
#[macro_export]
macro_rules! target {
    (|$input:ident| $body:expr) => {
        libfuzzer_sys::fuzz_target!(|$input: &[u8]| -> libfuzzer_sys::Corpus { $body });
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
            $crate::mutator::mutate(data, size, max_size, seed)
        });
        libfuzzer_sys::fuzz_crossover!(|text: &[u8], donor: &[u8], out: &mut [u8], seed: u32| {
            $crate::mutator::cross(text, donor, out, seed)
        });
    };
}
