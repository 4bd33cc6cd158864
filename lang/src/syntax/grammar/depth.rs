//! Bounds on the depth of the parser's recursion, and of the tree that later passes recurse over.

use chumsky::prelude::*;

use super::{Extra, Matched, Parses, Reader, Rule, Scope, State, span};
use crate::diagnostic::Diagnostic;
use crate::limits::{MAX_CHAIN, MAX_NESTING};
use crate::syntax::code;
use crate::syntax::failure::{Failure, Reason};

/// Wraps a rule that can contain itself.
pub fn nested<'t, T: 't>(rule: Rule<'t, T>) -> Rule<'t, T> {
    let enter = custom(|input: &mut Reader<'t, '_>| {
        if input.ctx().depth >= MAX_NESTING {
            return Err(Failure::at(*input.cursor().inner(), Some(Reason::TooDeep)));
        }
        Ok(std::mem::take(&mut input.state().height))
    });
    let deeper = |scope: &Scope| Scope { depth: scope.depth + 1, ..*scope };
    let rule = map_ctx::<_, _, _, Extra<'t>, Extra<'t>, _>(deeper, rule);
    enter
        .then(rule)
        .map_with(|(outer_height, value), matched| {
            let State { height, .. } = matched.state();
            *height = outer_height.max(*height);
            value
        })
        .boxed()
}

/// Makes `inner` the child of a new node, as each operator of a chain or `else if` does. Those are
/// read in a loop, which [`nested`] does not see. Past the limit the tree stops growing.
pub fn link<T>(matched: &mut Matched, inner: T, wrap: impl FnOnce(T) -> T) -> T {
    matched.state().height += 1;
    match matched.state().height {
        ..=MAX_CHAIN => return wrap(inner),
        height if height == MAX_CHAIN + 1 => {
            let message = format!("this chain has more than {MAX_CHAIN} operators or branches");
            let error = Diagnostic::new(code::LIMIT, span(matched), message)
                .with_help("split it into several statements");
            matched.state().errors.push(error);
        }
        _ => {}
    }
    inner
}

/// Lets an expression start at each token only once. After an error, the rules around it would
/// otherwise each try the same text again, in time that doubles with every level.
pub fn first_attempt<'t>() -> impl Parses<'t, ()> {
    custom(|input: &mut Reader<'t, '_>| {
        let at = *input.cursor().inner();
        if at < input.state().frontier {
            return Err(Failure::at(at, None));
        }
        input.state().frontier = at + 1;
        Ok(())
    })
}
