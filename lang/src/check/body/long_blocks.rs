//! Ends the lives of strings early in a very long block.
//!
//! A string is live until its block ends and releases it, so every later wait and loop would have to
//! list it, and a generated function would take quadratic time to lower. Nothing can see a string go.

use rustc_hash::FxHashMap;

use super::Typer;
use crate::check::typed::{Expr, Op};
use crate::check::types::Ty;
use crate::mono::LocalId;

/// Blocks of fewer statements are left as they are.
const LONG_BLOCK: usize = 256;

/// The most statements in one new scope, which bounds the search for its end.
const LONGEST_SCOPE: usize = 64;

impl Typer<'_, '_> {
    /// Puts a scope around each short run of statements that holds all uses of the strings it declares.
    pub(super) fn narrow_scopes(&self, statements: Vec<Expr>, value: &Expr) -> Vec<Expr> {
        if statements.len() < LONG_BLOCK {
            return statements;
        }
        let needs = self.needs(&statements, value);
        let (mut rest, mut scoped) = (statements.into_iter(), Vec::new());
        while let Some(first) = rest.as_slice().first() {
            let (start, at) = (needs.len() - rest.len(), first.at);
            let starts_scope =
                matches!(first.op, Op::Let(local) if self.plain_type(local) == Some(Ty::STR));
            let mut needed = start;
            let end =
                (start..needs.len()).take(LONGEST_SCOPE).take_while(|_| starts_scope).find(|&it| {
                    needed = needed.max(needs[it]);
                    needed == it
                });
            scoped.extend(match end {
                Some(end) => {
                    Some(Expr::block(rest.by_ref().take(end + 1 - start).collect(), Expr::void(at)))
                }
                None => rest.next(),
            });
        }
        scoped
    }

    /// For each statement, the last one that has to be in the same scope.
    fn needs(&self, statements: &[Expr], value: &Expr) -> Vec<usize> {
        let mut last_uses = FxHashMap::default();
        for (index, statement) in statements.iter().chain([value]).enumerate() {
            statement.walk(&mut |expr| {
                if let Op::Local(local) = expr.op {
                    last_uses.insert(local, index);
                }
            });
        }
        let needs = statements.iter().enumerate().map(|(index, statement)| match statement.op {
            Op::Let(local) if self.plain_type(local).is_some() => {
                last_uses.get(&local).copied().unwrap_or(index)
            }
            Op::Let(_) | Op::Defer | Op::DeferFirst => statements.len(),
            _ => index,
        });
        needs.collect()
    }

    /// The number, bool or string that `local` holds, unless a closure shares it.
    fn plain_type(&self, local: LocalId) -> Option<Ty> {
        let local = &self.builder.locals[local];
        Some(self.cx.types.without_null(local.ty))
            .filter(|ty| ty.is_primitive() && !local.is_captured)
    }
}
