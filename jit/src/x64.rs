//! All that is particular to x86-64 with the System V convention: the stubs.

#![allow(clippy::useless_conversion, reason = "`dynasm!` converts every register number")]

use std::mem::offset_of;

use cranelift_codegen::ir::Signature;
use cranelift_codegen::ir::types::F32;
use cranelift_codegen::isa::CallConv;
use dynasmrt::x64::{Rq, X64Relocation};
use dynasmrt::{DynasmApi, DynasmLabelApi, VecAssembler, dynasm};
use hotframe_runtime::{Routine, abi};

use crate::convention::WORD_BYTES;

pub const IS_HOST: bool = cfg!(all(target_arch = "x86_64", unix));
pub const CONVENTION: CallConv = CallConv::SystemV;

/// Without it Cranelift rounds by calling a C library that may not be loaded.
pub const REQUIRED_FEATURE: &str = "has_sse41";

/// Cranelift's pinned register.
const CONTEXT: Rq = Rq::R15;
const INTEGER_ARGUMENTS: [Rq; 6] = [Rq::RDI, Rq::RSI, Rq::RDX, Rq::RCX, Rq::R8, Rq::R9];
const FLOAT_ARGUMENTS: u8 = 8;
const FLOAT_REGISTERS: u8 = 16;
/// An odd number, so that pushing them all aligns the stack for a call.
const CALLER_SAVED: [Rq; 9] =
    [Rq::RAX, Rq::RCX, Rq::RDX, Rq::RSI, Rq::RDI, Rq::R8, Rq::R9, Rq::R10, Rq::R11];

const WORD: i32 = WORD_BYTES as i32;
const CALL: i32 = offset_of!(Routine, call) as i32;
const NATIVE_CALL: i32 = abi::NATIVE_CALL as i32;
const RESULTS: i32 = abi::context::RESULTS as i32;

type Assembler = VecAssembler<X64Relocation>;

macro_rules! emit {
    ($code:ident $($instructions:tt)*) => { dynasm!($code; .arch x64 $($instructions)*) };
}

/// Where an argument or result travels.
#[derive(Clone, Copy)]
enum Place {
    Integer(Rq),
    Single(u8),
    Double(u8),
    /// This far above the stack pointer at the call.
    Stack(i32),
}

/// Each argument's offset in an array of words, and its place.
fn arguments(signature: &Signature) -> impl Iterator<Item = (i32, Place)> {
    let mut integers = INTEGER_ARGUMENTS.into_iter();
    let mut floats = 0..FLOAT_ARGUMENTS;
    let mut stacked = 0;
    (0..).zip(&signature.params).map(move |(index, param)| {
        let register = match param.value_type {
            F32 => floats.next().map(Place::Single),
            ty if ty.is_float() => floats.next().map(Place::Double),
            _ => integers.next().map(Place::Integer),
        };
        let place = register.unwrap_or_else(|| {
            stacked += 1;
            Place::Stack((stacked - 1) * WORD)
        });
        (index * WORD, place)
    })
}

fn result(signature: &Signature) -> Option<Place> {
    signature.returns.get(1).map(|result| match result.value_type {
        F32 => Place::Single(0),
        ty if ty.is_float() => Place::Double(0),
        _ => Place::Integer(Rq::RDX),
    })
}

/// Puts a word from memory in its place for a call that this stub makes, or for its return.
fn load(code: &mut Assembler, place: Place, base: Rq, offset: i32) {
    match place {
        Place::Integer(register) => emit!(code; mov Rq(register), [Rq(base) + offset]),
        Place::Single(register) | Place::Double(register) => {
            emit!(code; movq Rx(register), QWORD [Rq(base) + offset]);
        }
        Place::Stack(slot) => emit!(code; mov r11, [Rq(base) + offset]; mov [rsp + slot], r11),
    }
}

/// Writes to memory the word of an argument that this stub was given, or of a result.
fn store(code: &mut Assembler, place: Place, base: Rq, offset: i32) {
    match place {
        Place::Integer(register) => emit!(code; mov r11, Rq(register)),
        Place::Single(register) => emit!(code; movd r11d, Rx(register)),
        Place::Double(register) => emit!(code; movq r11, Rx(register)),
        Place::Stack(slot) => emit!(code; mov r11, [rbp + 2 * WORD + slot]),
    }
    emit!(code; mov [Rq(base) + offset], r11);
}

/// Makes a frame that keeps the pinned register, with room at `rsp` for a word for each argument.
fn enter(code: &mut Assembler, signature: &Signature) {
    let words = signature.params.len() as i32 | 1;
    emit!(code; push rbp; mov rbp, rsp; push Rq(CONTEXT); sub rsp, words * WORD);
}

fn assemble(write: impl FnOnce(&mut Assembler)) -> Vec<u8> {
    let mut code = Assembler::new(0);
    write(&mut code);
    code.finalize().expect("a stub defines its labels")
}

/// The `CallEntry` of every compiled routine that has this signature.
pub fn call_into_compiled(signature: &Signature) -> Vec<u8> {
    assemble(|code| {
        enter(code, signature);
        emit!(code; mov Rq(CONTEXT), rdi; mov rax, [rsi + NATIVE_CALL]; mov r10, rdx);
        arguments(signature).for_each(|(offset, place)| load(code, place, Rq::R10, offset));
        emit!(code; call rax);
        result(signature).inspect(|&place| store(code, place, CONTEXT, RESULTS));
        emit!(code; mov Rq(CONTEXT), [rbp - WORD]; leave; ret);
    })
}

/// The native entry of a routine that is still interpreted.
pub fn call_into_interpreter(signature: &Signature, routine: &'static Routine) -> Vec<u8> {
    let routine = std::ptr::from_ref(routine).expose_provenance() as i64;
    assemble(|code| {
        // Promotion swaps `native_call` before `call`. So if the first is still this stub, the
        // second was the interpreter, which alone keeps the chain of calls whole.
        emit!(code
            ; start:
            ; mov r10, QWORD routine
            ; mov rax, [r10 + CALL]
            ; lea r11, [<start]
            ; cmp r11, [r10 + NATIVE_CALL]
            ; jne >promoted
        );
        enter(code, signature);
        for ((offset, place), param) in arguments(signature).zip(&signature.params) {
            store(code, place, Rq::RSP, offset);
            if param.value_type == F32 && matches!(place, Place::Stack(_)) {
                emit!(code; mov DWORD [rsp + offset + WORD / 2], 0);
            }
        }
        emit!(code; mov rdi, Rq(CONTEXT); mov rsi, r10; mov rdx, rsp; mov rcx, rbp; call rax);
        result(signature).inspect(|&place| load(code, place, CONTEXT, RESULTS));
        emit!(code; leave; ret; promoted:; jmp QWORD [r10 + NATIVE_CALL]);
    })
}

/// Calls a [slow path](crate::slow_paths::SlowPath). Keeps every integer register, and the floats
/// in the others if asked.
pub fn call_preserving(function: usize, floats: bool) -> Vec<u8> {
    let floats = 0..if floats { FLOAT_REGISTERS } else { 0 };
    let float_bytes = floats.len() as i32 * WORD;
    assemble(|code| {
        CALLER_SAVED.into_iter().for_each(|register| emit!(code; push Rq(register)));
        emit!(code; sub rsp, float_bytes);
        for register in floats.clone() {
            emit!(code; movq QWORD [rsp + i32::from(register) * WORD], Rx(register));
        }
        emit!(code; mov rdi, Rq(CONTEXT); mov rsi, [rdi + RESULTS]; mov rdx, rbp);
        emit!(code; mov rax, QWORD function as i64; call rax);
        for register in floats {
            load(code, Place::Double(register), Rq::RSP, i32::from(register) * WORD);
        }
        emit!(code; add rsp, float_bytes);
        CALLER_SAVED.into_iter().rev().for_each(|register| emit!(code; pop Rq(register)));
        emit!(code; ret);
    })
}
