//! A destructor runs wherever the last reference goes, which is no place to wait.

use std::collections::VecDeque;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use crate::check::instantiate::CallGraph;
use crate::check::{Checker, codes};
use crate::mono::{Function, FunctionId};
use crate::source::Span;

/// Reports each of `destructors` that may wait, with the shortest chain of calls that does.
pub(in crate::check) fn check(
    checker: &mut Checker,
    functions: &PrimaryMap<FunctionId, Function>,
    graph: &CallGraph,
    destructors: &[FunctionId],
) {
    let mut callers: FxHashMap<FunctionId, Vec<(FunctionId, Span)>> = FxHashMap::default();
    // The call that takes each function nearest to a wait, or none if it waits itself.
    let mut next_call: FxHashMap<FunctionId, Option<(FunctionId, Span)>> = FxHashMap::default();
    let mut pending = VecDeque::new();
    for (id, function) in functions.iter() {
        for (callee, at) in graph.calls(id) {
            callers.entry(callee).or_default().push((id, at));
        }
        if function.is_async || graph.waits(id) {
            next_call.insert(id, None);
            pending.push_back(id);
        }
    }
    while let Some(callee) = pending.pop_front() {
        for (caller, at) in callers.remove(&callee).unwrap_or_default() {
            next_call.entry(caller).or_insert_with(|| {
                pending.push_back(caller);
                Some((callee, at))
            });
        }
    }
    for &destructor in destructors.iter().filter(|it| next_call.contains_key(it)) {
        let function = &functions[destructor];
        checker.error(codes::WAITING_DROP, function.span, format!("`{}` may wait", function.name));
        let (mut chain, mut caller) = (vec![function.name.as_str()], destructor);
        while let Some((callee, at)) = next_call[&caller] {
            if !functions[caller].hidden {
                chain.push(&functions[callee].name);
                checker.label(at, format!("calls `{}`", functions[callee].name));
            }
            caller = callee;
        }
        let chain = chain.join(" -> ");
        checker.help(format!(
            "a drop cannot wait, but {chain} does: wait in a method such as `close`"
        ));
    }
}
