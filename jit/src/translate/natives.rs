//! The inline twins of the natives that are shorter than a call.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_entity::EntityRef;
use hotframe_lang::library::NativeId;
use hotframe_lang::number::Number;
use hotframe_lang::tree::Expr;
use hotframe_runtime::abi::{frame, object};

use super::Translator;

impl Translator<'_> {
    /// The word that a native gives.
    pub(super) fn native(&mut self, native: NativeId, args: &[Expr]) -> Value {
        match (self.unit.image.natives[native.index()].name, args) {
            ("claim", [handle]) => {
                let handle = self.word(handle);
                let flags = self.load(Number::U8, handle, frame::FLAGS);
                let spent = self.builder.ins().bor_imm_u(flags, i64::from(frame::SPENT));
                self.store(spent, handle, frame::FLAGS);
                self.test_flag(flags, frame::SPENT, IntCC::Equal)
            }
            ("has_settled", [handle]) => {
                let handle = self.word(handle);
                let flags = self.load(Number::U8, handle, frame::FLAGS);
                self.test_flag(flags, frame::SETTLED, IntCC::NotEqual)
            }
            ("has_one_owner", [handles]) => {
                let handles = self.word(handles);
                let count = self.load(Number::U32, handles, object::COUNT);
                let test = self.builder.ins().icmp_imm_u(IntCC::Equal, count, 1);
                self.builder.ins().uextend(I64, test)
            }
            ("take_outcome", [handle]) => {
                let handle = self.word(handle);
                let flags = self.load(Number::U8, handle, frame::FLAGS);
                let taken = self.builder.ins().band_imm_u(flags, i64::from(!frame::HAS_OUTCOME));
                self.store(taken, handle, frame::FLAGS);
                self.load_word(handle, frame::AWAITED)
            }
            _ => self.call_native(native, None, args),
        }
    }

    fn test_flag(&mut self, flags: Value, flag: u8, against_zero: IntCC) -> Value {
        let bit = self.builder.ins().band_imm_u(flags, i64::from(flag));
        let test = self.builder.ins().icmp_imm_u(against_zero, bit, 0);
        self.builder.ins().uextend(I64, test)
    }
}
