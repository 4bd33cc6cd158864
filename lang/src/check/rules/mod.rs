//! What differs between the dialects. The checker is handed one set of rules, and each rule that
//! is more than a setting has a module of its own.

pub mod bounds;
pub mod crossing;
mod declarations;
mod exceptions;
pub mod generic_copies;
pub mod late_fields;
mod library_calls;
pub mod returns;
pub mod waiting;
mod widening;

use super::Checker;
use super::symbols::Code;
use super::types::Ty;
use crate::mono::ParamMode;
use crate::number::Number;
use crate::source::Dialect;
use crate::syntax::ast::{self, FunctionKind, Mode, Modifier, TypeDeclKind};

pub(super) struct Rules {
    /// The types that an integer literal falls back on: the first that it fits.
    pub integer_fallbacks: &'static [Number],
    /// Whether a literal takes the type that its place expects, and an operator's right operand
    /// that of its left. Otherwise the operands meet in a type that both fit.
    pub left_operand_leads: bool,
    /// Whether `as` also turns bools and enums into numbers, integers into enums, and objects into their subtypes.
    pub casts_freely: bool,
    /// Whether a `let` may take the name of an earlier variable of its own block.
    pub has_shadowing: bool,
    /// Whether arithmetic and order on a type parameter are checked for each type argument.
    pub checks_operators_late: bool,
    /// Whether the first number type converts to the second unasked.
    pub widens: fn(Number, Number) -> bool,
    /// Whether a function that is declared in a type takes `self`.
    pub has_receiver: fn(&ast::Function) -> bool,
    pub param_mode: fn(&Checker, Mode, Ty) -> ParamMode,
    /// See [`crate::mono::Statement::DeferFirst`].
    pub defers_first: bool,
    /// Moves, `inout` and `send fn`. Parameters and bindings are borrowed, and cannot be assigned.
    pub has_ownership: bool,
    /// Whether an async call has the declared result, rather than a handle for it.
    pub async_is_effect: bool,
    /// Lists, maps, and arrays that are values.
    pub has_collections: bool,
    /// `Option`, `Result` and `?`. A pattern names a variant without its enum.
    pub has_outcomes: bool,
    /// Whether a field that is given no value has its zero, and a struct its fields' defaults.
    /// Otherwise see [`late_fields`]; only a literal evaluates a struct's defaults, and all of them.
    pub has_zero_values: bool,
    /// Whether `a.b` may name a package's item or a static, and an import holds for its file only.
    pub has_packages: bool,
    pub inherits_statics: bool,
    /// Whether a static waits for its turn unless it is used. Otherwise it precedes all that may use it.
    pub starts_statics_in_order: bool,
    /// Whether a constructor is visible unless it says otherwise, and calls its base's unasked.
    pub has_implicit_construction: bool,
    /// See [`returns`].
    pub returns_by_shape: bool,
    /// Whether every value with parts or a `toString` has a text.
    pub prints_anything: bool,
    /// Whether a panic in a call points at its `(`, rather than at the callee's name.
    pub blames_bracket: bool,
    /// The natives that give the text of an `f32` and an `f64`, with the type that each takes.
    pub float_texts: [(&'static str, Ty); 2],
    /// The results that `main` may have, and how to say so.
    pub main: (&'static [Ty], &'static str),
    /// The dialect's own names for types.
    pub type_names: &'static [(&'static str, Ty)],
    /// The library modules whose types need no import. Each is loaded when one is first named.
    pub library_types: &'static [(&'static str, &'static [&'static str])],
    /// Names that the language has and hotframe does not.
    pub unsupported: &'static [&'static str],
    /// What messages put around code.
    pub quote: &'static str,
    /// Each is given all of the user's code, once that is typed.
    pub over_bodies: &'static [fn(&mut Checker, &[Code])],
}

pub(super) fn of(dialect: Dialect) -> &'static Rules {
    match dialect {
        Dialect::Axle => &AXLE,
        Dialect::Beans => &BEANS,
    }
}

static AXLE: Rules = Rules {
    integer_fallbacks: &[Number::I32, Number::I64, Number::U64],
    widens: widening::within_one_kind,
    has_receiver: |function| {
        let takes_self = function.receiver.is_some() || function.kind != FunctionKind::Plain;
        takes_self && !function.modifiers.has(Modifier::Static)
    },
    // `own` changes nothing, and nor does `mut` on anything but a struct.
    param_mode: |checker, mode, ty| match (mode, checker.kind_of(ty)) {
        (Mode::InOut, Some(TypeDeclKind::Struct)) => ParamMode::InOut,
        _ => ParamMode::Lent,
    },
    defers_first: false,
    left_operand_leads: false,
    casts_freely: true,
    has_shadowing: true,
    checks_operators_late: true,
    has_ownership: false,
    async_is_effect: false,
    has_collections: false,
    has_outcomes: false,
    has_zero_values: true,
    has_packages: false,
    inherits_statics: true,
    starts_statics_in_order: false,
    has_implicit_construction: true,
    returns_by_shape: false,
    prints_anything: true,
    blames_bracket: false,
    float_texts: [("f32_text", Ty::of(Number::F32)), ("f64_text", Ty::F64)],
    main: (&[Ty::VOID, Ty::I32], "`main` takes no parameters, and returns `i32` or `void`"),
    type_names: &[("void", Ty::VOID)],
    library_types: &[],
    unsupported: &[],
    quote: "`",
    over_bodies: &[exceptions::check, crossing::check],
};

static BEANS: Rules = Rules {
    integer_fallbacks: &[Number::I64],
    widens: |_, _| false,
    has_receiver: |function| !function.modifiers.has(Modifier::Static),
    param_mode: |_, mode, _| match mode {
        Mode::Plain => ParamMode::Lent,
        Mode::Move => ParamMode::Moved,
        Mode::InOut => ParamMode::InOut,
    },
    defers_first: true,
    left_operand_leads: true,
    casts_freely: false,
    has_shadowing: false,
    checks_operators_late: false,
    has_ownership: true,
    async_is_effect: true,
    has_collections: true,
    has_outcomes: true,
    has_zero_values: false,
    has_packages: true,
    inherits_statics: false,
    starts_statics_in_order: true,
    has_implicit_construction: false,
    returns_by_shape: true,
    prints_anything: false,
    blames_bracket: true,
    float_texts: [("float_text", Ty::F64); 2],
    main: (&[Ty::VOID], "main must be `fn main()`, with no parameters, type parameters or result"),
    type_names: &[
        ("int", Ty::I64),
        ("float", Ty::F64),
        ("byte", Ty::of(Number::U8)),
        ("unit", Ty::VOID),
    ],
    library_types: &[
        ("List", &["List"]),
        ("Map", &["Map", "OrderedMap"]),
        ("Bytes", &["Bytes"]),
        ("Box", &["Box"]),
        ("Arena", &["Arena"]),
        ("Shared", &["Shared", "Weak"]),
        ("File", &["File"]),
        ("sync", &["Mutex", "Channel", "AtomicInt", "Atomic", "MemoryOrder"]),
        ("std/thread", &["Thread"]),
        ("bounds", &["Eq", "Hash", "Order", "Clone", "Send", "Sync", "Copy"]),
    ],
    unsupported: &[
        "decimal",
        "to_decimal",
        "RoundingMode",
        "RawPtr",
        "Slice",
        "CFunctionPtr",
        "StoredCallback",
        "CpuFeature",
        "MMap",
        "Dir",
        "size_of",
        "align_of",
        "offset_of",
        "type_of",
    ],
    quote: "'",
    over_bodies: &[declarations::check, library_calls::check, generic_copies::check],
};
