//! Appends JSON to a buffer. A trace is millions of objects of a few fixed shapes, and `serde_json`
//! would escape each key and name afresh every time.

use hotframe_runtime::Site;

use crate::Names;
use crate::event::CoroutineId;

/// Appends each part in turn. A `&str` is JSON already.
macro_rules! append {
    ($out:expr, $($part:expr),+ $(,)?) => {{
        $($crate::trace::json::Part::append_to($part, $out);)+
    }};
}
pub(super) use append;

pub trait Part {
    fn append_to(self, out: &mut Vec<u8>);
}

impl Part for &str {
    #[inline(always)]
    fn append_to(self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.as_bytes());
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Part for $integer {
            #[inline(always)]
            fn append_to(self, out: &mut Vec<u8>) {
                // Most threads, tasks and states have one digit, which needs no call to copy.
                match self {
                    0..=9 => out.push(b'0' + self as u8),
                    _ => itoa::Buffer::new().format(self).append_to(out),
                }
            }
        }
    )*};
}
integers!(u16, u32, u64, i32);

impl Part for Option<CoroutineId> {
    fn append_to(self, out: &mut Vec<u8>) {
        match self {
            Some(id) => id.get().append_to(out),
            None => "null".append_to(out),
        }
    }
}

/// An address, as a string.
pub struct Hex(pub u64);

static HEX_PAIRS: [[u8; 2]; 256] = {
    let (digits, mut pairs, mut byte) = (b"0123456789abcdef", [[0; 2]; 256], 0);
    while byte < pairs.len() {
        pairs[byte] = [digits[byte / 16], digits[byte % 16]];
        byte += 1;
    }
    pairs
};

impl Part for Hex {
    #[inline]
    fn append_to(self, out: &mut Vec<u8>) {
        let zeros = (self.0 | 1).leading_zeros() as usize / 4;
        let bits = self.0 << (4 * zeros);
        let digits = bits.to_be_bytes().map(|byte| HEX_PAIRS[usize::from(byte)]);
        append!(out, "\"0x");
        // A copy of a fixed length is two instructions, where any other is a call.
        out.extend_from_slice(digits.as_flattened());
        out.truncate(out.len() - zeros);
        append!(out, "\"");
    }
}

pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The program's names, each quoted once.
pub struct Quoted {
    pub names: &'static Names,
    functions: Vec<String>,
    sites: Vec<Option<Box<str>>>,
}

impl Quoted {
    pub fn new(names: &'static Names) -> Self {
        let functions = names.functions.iter().map(|function| quote(&function.name)).collect();
        Self { names, functions, sites: Vec::new() }
    }

    pub fn function(&self, routine: u32) -> &str {
        &self.functions[self.names.function_of(routine).0]
    }

    #[inline]
    pub fn at(&mut self, site: Site) -> &str {
        let index = site.0 as usize;
        if self.sites.len() <= index {
            self.sites.resize(index + 1, None);
        }
        self.sites[index].get_or_insert_with(|| quote(&self.names.at(site)).into())
    }
}
