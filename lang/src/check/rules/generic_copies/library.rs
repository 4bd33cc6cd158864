//! What the methods of Beans' built-in types do with the values that they hold.

use crate::check::Checker;
use crate::check::typed::{Expr, Op};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    /// Reads no element that could be move-only.
    Inspect,
    /// Returns an element without removing it.
    Element(Selector),
    /// Drops an element, or replaces it with the `move` argument.
    Overwrite(Selector),
    /// Adds an element, and neither reads nor shifts the others.
    Append,
    Clear,
    /// The result contains the receiver's value of the type argument with this index.
    PassThrough(usize),
    Clone,
    /// Only borrows the receiver.
    Borrow,
}

/// Which element a method uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Selector {
    /// The first argument is its index or key.
    Argument,
    First,
    Unknown,
}

/// The names of the built-in type and method that `call` calls.
fn get_names<'a>(checker: &Checker<'a>, call: &Expr) -> Option<(&'a str, &'a str)> {
    let (name, Op::Call(target)) = (checker.library_callee(call)?, &call.op) else { return None };
    let owner = checker.funcs[target.function()?.0].owner;
    Some((owner.map_or("", |owner| &checker.type_defs[owner].decl.name), name))
}

/// `None` unless `call` calls the library.
pub(super) fn get_effect(checker: &Checker, call: &Expr) -> Option<Effect> {
    use Selector::{Argument, First, Unknown};
    Some(match get_names(checker, call)? {
        ("List" | "Entries" | "Arena", "len" | "is_empty" | "contains_key")
        | ("Entries", "version" | "next_entry" | "key_at") => Effect::Inspect,
        ("List" | "Entries" | "Arena", "index" | "get" | "at" | "value_at") => {
            Effect::Element(Argument)
        }
        ("List", "first") | ("Box" | "Shared", "get") => Effect::Element(First),
        ("List", "last" | "min" | "max") => Effect::Element(Unknown),
        ("List", "set_index") | ("Entries", "set" | "set_index" | "remove") => {
            Effect::Overwrite(Argument)
        }
        ("List", "push") => Effect::Append,
        ("Box", "set") => Effect::Overwrite(First),
        ("List" | "Entries" | "Arena", "clear") => Effect::Clear,
        ("Entries", "values") => Effect::PassThrough(1),
        ("List" | "Map" | "OrderedMap", "clone" | "slice") => Effect::Clone,
        (owner, name) => {
            get_passed_payload(owner, name).map_or(Effect::Borrow, Effect::PassThrough)
        }
    })
}

/// The index of the type argument whose payload a method of `Option` or `Result` returns.
pub(in crate::check) fn get_passed_payload(owner: &str, method: &str) -> Option<usize> {
    match (owner, method) {
        ("Option", "or" | "expect" | "filter") | ("Result", "or" | "expect" | "recover") => Some(0),
        ("Result", "map" | "and_then") => Some(1),
        _ => None,
    }
}

pub(super) fn returns_element(checker: &Checker, call: &Expr) -> bool {
    matches!(get_effect(checker, call), Some(Effect::Element(_)))
}

/// Whether `call` stores a copy of a key in a map.
pub(super) fn copies_key(checker: &Checker, call: &Expr) -> bool {
    matches!(get_names(checker, call), Some(("Entries", "set" | "set_index" | "insert")))
}
