//! A handle belongs to the loop that made it, so nothing that holds one may reach another task.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::symbols::Code;
use crate::check::typed::{Expr, Op, Target};
use crate::check::types::{Head, Ty};
use crate::check::{Checker, codes};
use crate::limits::MAX_TYPE_SIZE;
use crate::mono::Backing;
use crate::source::Span;

pub(super) fn check(checker: &mut Checker, code: &[Code]) {
    let mut holders = FxHashMap::default();
    for &code in code {
        let body = checker.body(code);
        let mut crossings: Vec<(Ty, Span)> = Vec::new();
        let note_value = |value: &Expr, crossings: &mut Vec<_>| match &value.op {
            Op::Closure(closure) => {
                crossings
                    .extend(closure.captures.iter().map(|&it| (body.locals[it].ty, value.span)));
            }
            _ => crossings.push((value.ty, value.span)),
        };
        body.value.walk(&mut |expr| {
            let owner = |target: &Target| checker.funcs[target.function()?.0].owner;
            let payloads: &[Ty] = match &expr.op {
                Op::Start(Backing::Task, _) => &checker.types.args(expr.ty),
                Op::Call(target) if starts_thread(checker, target) => &checker.types.args(expr.ty),
                Op::Call(target) | Op::Start(_, target)
                    if checker.is_library_type(owner(target), "BoundedChannel") =>
                {
                    let payloads = target.function().map_or(&[][..], |(_, args)| args);
                    return crossings.extend(payloads.iter().map(|&ty| (ty, expr.span)));
                }
                _ => return,
            };
            crossings.extend(payloads.iter().map(|&ty| (ty, expr.span)));
            expr.args.iter().for_each(|arg| note_value(arg, &mut crossings));
        });
        for (ty, at) in crossings {
            if *holders.entry(ty).or_insert_with(|| holds_future(checker, ty)) {
                let ty = checker.show(ty);
                let message = format!(
                    "`{ty}` is a non-portable handle payload: it cannot cross to another task"
                );
                checker.error(codes::HANDLE_CROSSES, at, message);
                checker.help(
                    "a `Future` stays with the task that made it: await it, and pass its value",
                );
            }
        }
    }
}

/// Whether this is the call that `Thread::run` becomes.
pub fn starts_thread(checker: &Checker, target: &Target) -> bool {
    target.function().map(|(func, _)| &checker.funcs[func]).is_some_and(|func| {
        *func.decl.name == *"start" && checker.is_library_type(func.owner, "Thread")
    })
}

fn holds_future(checker: &mut Checker, ty: Ty) -> bool {
    let (mut seen, mut pending) = (FxHashSet::default(), vec![ty]);
    while let Some(ty) = pending.pop() {
        // A type that keeps growing is refused when it is instantiated.
        if checker.types.size(ty) > MAX_TYPE_SIZE {
            break;
        }
        match checker.types.head(ty) {
            Head::Future => return true,
            _ if !seen.insert(ty) => {}
            Head::Function => {}
            Head::Named(_) => {
                pending.extend(checker.cases(ty).concat());
                for (def, class) in checker.class_chain(ty) {
                    // The library's own handles are its business.
                    let is_library = checker.loader[checker.type_defs[def].site.module].is_library;
                    let held = if is_library {
                        checker.types.args(class)
                    } else {
                        checker.fields_of(class)
                    };
                    pending.extend(held.iter());
                }
            }
            _ => pending.extend(checker.types.args(ty).iter()),
        }
    }
    false
}
