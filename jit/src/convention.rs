//! How compiled functions call each other.
//!
//! It is the host's C convention, but for the context, which stays in Cranelift's pinned register.
//! Floats travel as floats, and integers as whole words. A `Status` comes back with the first
//! result. Any further result is in `Context::results`, at its own index.

use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64};
use cranelift_codegen::ir::{AbiParam, Signature, Type};
use hotframe_lang::number::Number;
use hotframe_lang::tree::Function;

use crate::x64;

pub const WORD_BYTES: usize = size_of::<u64>();

pub fn type_of(number: Number) -> Type {
    match number {
        Number::I8 | Number::U8 => I8,
        Number::I16 | Number::U16 => I16,
        Number::I32 | Number::U32 => I32,
        Number::I64 | Number::U64 => I64,
        Number::F32 => F32,
        Number::F64 => F64,
    }
}

/// What a number travels as.
pub fn carrier(number: Number) -> Number {
    if number.is_float() { number } else { Number::U64 }
}

pub fn params_of(function: &Function) -> impl Iterator<Item = Number> {
    function.locals.values().take(function.params).map(|local| local.ty)
}

pub fn signature_of(function: &Function) -> Signature {
    signature(params_of(function), function.results.first().copied())
}

pub fn signature(params: impl Iterator<Item = Number>, result: Option<Number>) -> Signature {
    let param = |number| AbiParam::new(type_of(carrier(number)));
    Signature {
        params: params.map(param).collect(),
        returns: std::iter::once(Number::U64).chain(result).map(param).collect(),
        call_conv: x64::CONVENTION,
    }
}

/// For a function that takes only words, and gives one.
pub fn word_signature(params: usize) -> Signature {
    let words = |count| vec![AbiParam::new(I64); count];
    Signature { params: words(params), returns: words(1), call_conv: x64::CONVENTION }
}
