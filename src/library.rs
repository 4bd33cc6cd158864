//! Tells `lang`, which knows no runtime, what the standard library holds.

use hotframe_lang::library::{Library, NativeSignature, NativeType};
use hotframe_lang::source::Dialect;
use hotframe_runtime::native::{Native, Type};

pub fn natives() -> Vec<Native> {
    hotframe_runtime::services::natives().chain(hotframe_stdlib::natives()).collect()
}

pub fn describe(natives: &[Native]) -> Library {
    let module = |dialect, path: &str| match dialect {
        Dialect::Axle => hotframe_stdlib::axle_module(path),
        Dialect::Beans => hotframe_stdlib::beans_module(path),
    };
    let natives = natives.iter().map(signature).collect();
    Library { module, suggested: hotframe_stdlib::PUBLIC_AXLE_MODULES, natives }
}

fn signature(native: &Native) -> NativeSignature {
    NativeSignature {
        name: native.name,
        params: native.params.iter().copied().filter_map(guest_type).collect(),
        result: guest_type(native.result),
        waits: native.params.first() == Some(&Type::Suspended),
    }
}

fn guest_type(ty: Type) -> Option<NativeType> {
    Some(match ty {
        Type::Void | Type::Suspended => return None,
        Type::Bool => NativeType::Bool,
        Type::I32 => NativeType::I32,
        Type::I64 => NativeType::I64,
        Type::U64 => NativeType::U64,
        Type::F32 => NativeType::F32,
        Type::F64 => NativeType::F64,
        Type::Str => NativeType::Str,
        Type::Bytes => NativeType::Bytes,
        Type::Resource => NativeType::Resource,
        Type::Future => NativeType::Future,
        Type::Object => NativeType::Object,
    })
}

#[cfg(test)]
mod tests {
    use hotframe_lang::source::Sources;
    use hotframe_stdlib::{AXLE_MODULES, BEANS_MODULES};

    use super::*;

    /// A run checks only the library code that it reaches.
    #[test]
    fn all_of_the_library_is_well_typed() {
        let library = describe(&natives());
        for (dialect, modules) in [(Dialect::Axle, AXLE_MODULES), (Dialect::Beans, BEANS_MODULES)] {
            let mut sources = Sources::default();
            let errors =
                hotframe_lang::check_library(dialect, modules, &library, &mut sources).err();
            let report =
                hotframe_lang::diagnostic::render(&errors.unwrap_or_default(), &sources, false);
            assert!(report.is_empty(), "{report}");
        }
    }
}
