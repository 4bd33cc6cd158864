//! From text to the one syntax tree, by one grammar for each dialect.
//!
//! `lexer` turns text into tokens. `axle` and `beans` are the grammars, and `grammar` holds the
//! rules that they share.

pub mod ast;
mod axle;
mod beans;
mod failure;
mod grammar;
mod lexer;
mod literal;
#[cfg(test)]
mod tests;
mod token;

use std::cell::OnceCell;

use chumsky::Parser as _;
use rustc_hash::FxHashMap;
use typed_arena::Arena;

use crate::diagnostic::Diagnostic;
use crate::source::{Dialect, FileId, Sources};
use grammar::{Grammar, Rule, State};
use token::Tokens;

/// The codes of errors found before any name is resolved.
pub(crate) mod code {
    pub const SYNTAX: &str = "E0100";
    pub const LITERAL: &str = "E0101";
    pub const UNSUPPORTED: &str = "E0102";
    pub const LIMIT: &str = "E0103";
    pub const UNREADABLE: &str = "E0110";
    pub const NO_MODULE: &str = "E0111";
    pub const MANIFEST: &str = "E0112";
    pub const PACKAGE: &str = "E0113";
    pub const IMPORT_CYCLE: &str = "E0114";
    pub const PARTS: &str = "E0115";
}

/// Owns the tokens that a [`Parser`] reads, and the bodies that it makes late.
#[derive(Default)]
pub struct Store {
    tokens: Arena<Tokens>,
    blocks: Arena<ast::Block>,
}

/// Builds each grammar once, when it is first needed.
pub struct Parser<'t> {
    store: &'t Store,
    axle: OnceCell<Grammar<'t>>,
    beans: OnceCell<Grammar<'t>>,
    files: FxHashMap<FileId, &'t Tokens>,
}

/// Errors are in the order of the text.
type Parsed<T> = Result<T, Vec<Diagnostic>>;

impl<'t> Parser<'t> {
    pub fn new(store: &'t Store) -> Self {
        Self { store, axle: OnceCell::new(), beans: OnceCell::new(), files: FxHashMap::default() }
    }

    pub fn file(&mut self, id: FileId, sources: &Sources) -> Parsed<ast::File> {
        let tokens = &*self.store.tokens.alloc(lexer::lex(id, sources)?);
        self.files.insert(id, tokens);
        apply(&self.grammar(tokens).file, State::new(tokens))
    }

    pub fn body(&self, body: &'t ast::Body) -> Parsed<&'t ast::Block> {
        match body {
            ast::Body::Parsed(block) => Ok(block),
            ast::Body::Skipped { file, tokens, is_async } => {
                let tokens = &*self.store.tokens.alloc(self.files[file].part(tokens.clone()));
                let mut state = State::new(tokens);
                state.in_async = *is_async;
                Ok(self.store.blocks.alloc(apply(&self.grammar(tokens).block, state)?))
            }
        }
    }

    fn grammar(&self, tokens: &Tokens) -> &Grammar<'t> {
        match tokens.source.dialect {
            Dialect::Axle => self.axle.get_or_init(axle::grammar),
            Dialect::Beans => self.beans.get_or_init(beans::grammar),
        }
    }
}

fn apply<'t, T>(rule: &Rule<'t, T>, mut state: State<'t>) -> Parsed<T> {
    let tokens = state.tokens;
    let (tree, failures) = rule.parse_with_state(&tokens.kinds, &mut state).into_output_errors();
    let mut errors = state.errors;
    errors.extend(failures.iter().map(|failure| failure.explain(tokens)));
    errors.sort_by_key(|error| error.span);
    errors.dedup();
    tree.filter(|_| errors.is_empty()).ok_or(errors)
}
