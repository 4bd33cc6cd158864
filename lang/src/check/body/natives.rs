//! `native::name(..)`, which only library source may write.

use super::Typer;
use super::calls::Call;
use super::interpolation::as_text;
use super::members::length_of;
use crate::check::display::counted;
use crate::check::typed::{Expr, Op, Structural};
use crate::check::types::{Head, Ty};
use crate::check::{Checker, codes};
use crate::library::NativeType;
use crate::mono::{Backing, Intrinsic};
use crate::number::{Number, UnaryOp};
use crate::source::Span;
use crate::syntax::ast::Name;

/// These are called only for a collection that is shared, so one task alone takes no lock.
const LOCK_SERVICES: [&str; 4] = ["lock_list", "unlock_list", "lock_table", "unlock_table"];

impl Checker<'_> {
    /// Calls a native that the language itself relies on.
    pub(in crate::check) fn call_native(
        &mut self,
        name: &str,
        args: impl Into<Vec<Expr>>,
        ty: Ty,
        at: Span,
    ) -> Expr {
        let Some(native) = self.library.native(name) else {
            self.error(codes::UNKNOWN_NAME, at, format!("the library lacks the native `{name}`"));
            return Expr::error(at);
        };
        Expr::new(Op::Native(native), args, ty, at)
    }
}

impl<'a> Typer<'_, 'a> {
    pub(super) fn native_call(&mut self, name: &Name, call: &Call<'a>) -> Expr {
        if let ("thread", [operand]) = (&**name, call.args) {
            return self.spawn(operand, Backing::Thread, call.at);
        }
        let values = call.args.iter().map(|arg| self.expr(arg, Ty::UNKNOWN)).collect();
        let values = match self.intrinsic(name, values, call) {
            Ok(value) => return value,
            Err(values) => values,
        };
        let Some(native) = self.cx.library.native(name) else {
            let message = format!("no native `{}` takes these arguments", name.text);
            return self.fail(codes::UNKNOWN_NAME, call.at, message);
        };
        let signature = &self.cx.library.natives[native];
        if signature.params.len() != values.len() {
            let wanted = counted(signature.params.len(), "argument");
            return self.wrong_count(&format!("`{}`", name.text), &wanted, call);
        }
        let values = values.into_iter().zip(&signature.params).map(|(value, param)| {
            match (param, self.cx.types.head(value.ty)) {
                (NativeType::Future | NativeType::Object, Head::Future) => value,
                (NativeType::Object, Head::Array | Head::FixedArray(_) | Head::Generic(..)) => {
                    value
                }
                (NativeType::Object, _) if self.cx.is_object(value.ty) => value,
                (NativeType::I64, _) => self.coerce(value, Ty::ANY_INT),
                _ => {
                    let ty = self.native_type(*param);
                    self.coerce(value, ty)
                }
            }
        });
        let values: Vec<_> = values.collect();
        let result = signature.result.map_or(Ty::VOID, |result| self.native_type(result));
        Expr::new(Op::Native(native), values, result, call.at)
    }

    fn native_type(&mut self, ty: NativeType) -> Ty {
        match ty {
            NativeType::Bool => Ty::BOOL,
            NativeType::I32 => Ty::I32,
            NativeType::I64 => Ty::I64,
            NativeType::U64 => Ty::U64,
            NativeType::F32 => Ty::of(Number::F32),
            NativeType::F64 => Ty::F64,
            NativeType::Str => Ty::STR,
            NativeType::Bytes => self.cx.types.make(Head::Array, &[Ty::of(Number::I8)]),
            NativeType::Resource | NativeType::Object => Ty::RESOURCE,
            NativeType::Future => self.cx.types.make(Head::Future, &[Ty::I64]),
        }
    }

    /// Gives the arguments back if this is not something that the checker or lowering expands.
    fn intrinsic(
        &mut self,
        name: &str,
        mut values: Vec<Expr>,
        call: &Call<'a>,
    ) -> Result<Expr, Vec<Expr>> {
        let types: Vec<_> = values.iter().map(|value| value.ty).collect();
        // Beans has no type arguments in a call, so there the place gives the type.
        let wanted = Some(call.hint).filter(|&it| {
            matches!(name, "convert" | "unpack" | "upgrade") && self.cx.types.is_known(it)
        });
        let written = self.resolve_types(call.type_args).first().copied().or(wanted);
        let awaited = types.first().and_then(|&ty| self.cx.types.inside(Head::Future, ty));
        let is_float = |ty: Ty| ty.number().is_some_and(Number::is_float);
        let intrinsic = Op::Intrinsic;
        let (op, params, result): (_, &[Ty], _) = match (name, &types[..], written, awaited) {
            ("text", [_], ..) => return Ok(as_text(values.remove(0))),
            ("equal", &[ty, _], ..) => (Op::Structural(Structural::Equal), &[ty, ty], Ty::BOOL),
            ("less", &[ty, _], ..) => (Op::Structural(Structural::Less), &[ty, ty], Ty::BOOL),
            ("hash", [_], ..) => (Op::Structural(Structural::Hash), &types, Ty::I64),
            ("describe", [_], ..) => (Op::Structural(Structural::Describe), &types, Ty::STR),
            ("clone", &[ty], ..) => (Op::Structural(Structural::Clone), &types, ty),
            ("length", [_], ..) => return Ok(length_of(values.remove(0))),
            ("downgrade", [_], ..) => (intrinsic(Intrinsic::Downgrade), &types, Ty::RESOURCE),
            ("upgrade", [_], Some(ty), _) => (intrinsic(Intrinsic::Upgrade), &types, ty),
            ("panic", [_], ..) => (Op::Panic, &[Ty::STR], Ty::NEVER),
            ("take", &[ty], ..) if self.write_to(&mut values[0]) => (Op::Move, &types, ty),
            ("sqrt", &[ty], ..) if is_float(ty) => (Op::Unary(UnaryOp::Sqrt), &types, ty),
            ("abs", &[ty], ..) if is_float(ty) => (Op::Unary(UnaryOp::Abs), &types, ty),
            ("floor", &[ty], ..) if is_float(ty) => (Op::Unary(UnaryOp::Floor), &types, ty),
            ("ceil", &[ty], ..) if is_float(ty) => (Op::Unary(UnaryOp::Ceil), &types, ty),
            ("count_ones", &[ty], ..) => (Op::Unary(UnaryOp::CountOnes), &types, ty),
            ("leading_zeros", &[ty], ..) => (Op::Unary(UnaryOp::LeadingZeros), &types, ty),
            ("trailing_zeros", &[ty], ..) => (Op::Unary(UnaryOp::TrailingZeros), &types, ty),
            ("start_registered", [] | [_], ..) => {
                (intrinsic(Intrinsic::StartRegistered), &types, Ty::VOID)
            }
            ("rarely", [], ..) => (intrinsic(Intrinsic::Rarely), &[], Ty::VOID),
            ("is_in_async_fn", [], ..) => (intrinsic(Intrinsic::IsInAsyncFn), &[], Ty::BOOL),
            ("inline", [], ..) => (intrinsic(Intrinsic::Inline), &[], Ty::VOID),
            ("call_site", [], ..) => (intrinsic(Intrinsic::CallSite), &[], Ty::I64),
            ("yield_now", [], ..) => (intrinsic(Intrinsic::Yield), &[], Ty::VOID),
            ("outcome", [_], _, Some(ty)) => (intrinsic(Intrinsic::Outcome), &types, ty),
            ("byte_at", [_, _], ..) => {
                (intrinsic(Intrinsic::ByteAt), &[Ty::STR, Ty::ANY_INT], Ty::of(Number::U8))
            }
            ("is_ascii", [_], ..) => (intrinsic(Intrinsic::IsAscii), &[Ty::STR], Ty::BOOL),
            ("pack", &[ty], ..) => (intrinsic(Intrinsic::Pack), &[written.unwrap_or(ty)], Ty::I64),
            ("unpack", [_], Some(ty), _) => (intrinsic(Intrinsic::Unpack), &[Ty::I64], ty),
            ("convert", [_], Some(ty), _) => (Op::Convert, &[Ty::I64], ty),
            ("packs_boxed", [], Some(ty), _) => {
                let array = self.cx.types.make(Head::Array, &[ty]);
                values.push(Expr::word(0, Ty::I64, call.at).then(Op::NewArray, array));
                (intrinsic(Intrinsic::PacksBoxed), &[array], Ty::BOOL)
            }
            ("is_shared", [_], ..) => (intrinsic(Intrinsic::IsShared), &types, Ty::BOOL),
            (_, [_], ..) if let Some(service) = LOCK_SERVICES.iter().find(|&&it| it == name) => {
                (intrinsic(Intrinsic::CallIfShared(service)), &types, Ty::VOID)
            }
            ("address", [_], ..) => (intrinsic(Intrinsic::Address), &types, Ty::I64),
            ("float_bits", [_], ..) => (intrinsic(Intrinsic::FloatBits), &[Ty::F64], Ty::I64),
            _ => return Err(values),
        };
        let values =
            values.into_iter().zip(params).map(|(value, &param)| self.coerce(value, param));
        Ok(Expr::new(op, values.collect::<Vec<_>>(), result, call.at))
    }
}
