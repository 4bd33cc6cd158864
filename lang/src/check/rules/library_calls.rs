//! What Beans asks of the type arguments of a call, beyond their bounds.

use super::bounds::Property;
use super::generic_copies;
use crate::check::symbols::{Code, FuncId};
use crate::check::typed::{Expr, Op};
use crate::check::types::Ty;
use crate::check::{Checker, codes};

pub(super) fn check(checker: &mut Checker, code: &[Code]) {
    for &code in code {
        checker.body(code).value.walk(&mut |call| {
            if let Op::Call(target) | Op::Start(_, target) = &call.op
                && let Some((func, args)) = target.function()
                && !args.is_empty()
            {
                match checker.is_library(Code::Function(func)) {
                    true => library_call(checker, func, args, call),
                    false => generic_copies::check_signature(checker, func, args, call),
                }
            }
        });
    }
}

fn library_call(checker: &mut Checker, func: FuncId, args: &[Ty], call: &Expr) {
    let (name, owner) = (&*checker.funcs[func].decl.name, checker.funcs[func].owner);
    let owner = owner.map_or("", |owner| &checker.type_defs[owner].decl.name);
    let held = args[args.len() - 1];
    match (owner, name) {
        ("", "print" | "println" | "eprint" | "eprintln") | ("List", "join") => {
            checker.require_printable(held, call.span);
        }
        ("List", "sort" | "min" | "max")
            if !checker.types.has_generic(held) && !checker.has(held, Property::Order) =>
        {
            let message = format!("`{name}` needs `Order`, which `{}` lacks", checker.show(held));
            checker.error(codes::UNMET_BOUND, call.span, message);
            checker.help("only numbers, bools and strings have it: try `sort_by`");
        }
        (
            "List" | "Map" | "OrderedMap" | "Entries" | "Box" | "Arena" | "Shared",
            "get" | "at" | "first" | "last" | "slice" | "clone" | "values",
        )
        | ("Entries", "index")
            if checker.is_move_only(held) =>
        {
            let what = if name == "index" { "[key]" } else { name };
            let message =
                format!("`{what}` would copy a {}, which is move-only", checker.show(held));
            checker.error(codes::BAD_MOVE, call.span, message);
            checker.help("borrow it in a loop or by a list's index, or take it out");
        }
        ("Atomic", _) => atomic_call(checker, name, held, call),
        _ => {}
    }
}

fn atomic_call(checker: &mut Checker, name: &str, held: Ty, call: &Expr) {
    let is_arithmetic = matches!(name, "fetch_add" | "fetch_sub");
    let fits = held.integer().is_some() || (held == Ty::BOOL && !is_arithmetic);
    if !fits && held != Ty::ERROR && (name == "init" || is_arithmetic) {
        let wanted = if is_arithmetic { "an integer" } else { "an integer or a bool" };
        let message = format!("this `Atomic` must hold {wanted}, not `{}`", checker.show(held));
        checker.error(codes::UNMET_BOUND, call.span, message);
    }
    let orders = call.args.iter().filter(|arg| checker.library_name(arg.ty) == Some("MemoryOrder"));
    for (position, order) in orders.collect::<Vec<_>>().into_iter().enumerate() {
        let Op::Case(case) = order.op else {
            let message = "a memory order is written literally, as in `MemoryOrder.acquire`";
            checker.error(codes::NOT_CONSTANT, order.span, message);
            continue;
        };
        let only_loads = matches!((name, position), ("load" | "wait" | "wait_timeout", _) | (_, 1));
        let message = match &*checker.variants_of(order.ty)[case].name {
            "release" | "acq_rel" if only_loads => "an atomic load cannot release",
            "acquire" | "acq_rel" if name == "store" => "an atomic store cannot acquire",
            _ => continue,
        };
        checker.error(codes::BAD_OPERAND, order.span, message);
    }
}
