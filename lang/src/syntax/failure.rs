//! Why a rule failed, and how to say so.

use chumsky::DefaultExpected;
use chumsky::error::{Error, LabelError};
use chumsky::span::SimpleSpan;
use chumsky::util::MaybeRef;

use super::code;
use super::token::{Kind, Tokens};
use crate::diagnostic::Diagnostic;
use crate::limits::{MAX_IMPORT_NESTING, MAX_NESTING, MAX_TYPE_LOOKAHEAD};
use crate::source::{Dialect, Span};

/// Every alternative that is tried makes one of these, so it is small and allocates nothing.
#[derive(Clone, Copy)]
pub struct Failure {
    /// The index of the token that did not fit.
    at: usize,
    /// A bit for each [`Kind`] that would have.
    expected: u128,
    reason: Option<Reason>,
}

/// A mistake that the grammar knows when it sees it.
#[derive(Clone, Copy)]
pub enum Reason {
    TooDeep,
    ImportTooDeep,
    Unsupported(&'static &'static str),
    /// A message and its help.
    Mistake(&'static (&'static str, &'static str)),
}

const fn bit(kind: Kind) -> u128 {
    1 << kind as u8
}

const _: () = assert!(Kind::ALL.len() <= u128::BITS as usize);

/// What may follow nearly anything, and so says little about what is missing.
const CONTINUATIONS: u128 = bit(Kind::Dot)
    | bit(Kind::ColonColon)
    | bit(Kind::OpenBracket)
    | bit(Kind::Question)
    | bit(Kind::QuestionQuestion)
    | bit(Kind::As)
    | bit(Kind::Less)
    | bit(Kind::Bang)
    | bit(Kind::Pipe)
    | bit(Kind::EndOfFile);

impl Failure {
    pub fn at(at: usize, reason: Option<Reason>) -> Self {
        Self { at, expected: 0, reason }
    }

    pub fn explain(&self, tokens: &Tokens) -> Diagnostic {
        let span = tokens.span(self.at);
        match self.reason.or_else(|| unsupported(tokens, self.at).map(Reason::Unsupported)) {
            Some(Reason::TooDeep) => {
                let message = format!("this is nested more than {MAX_NESTING} levels deep");
                Diagnostic::new(code::LIMIT, span, message)
                    .with_help("move inner parts into variables or functions")
            }
            Some(Reason::ImportTooDeep) => {
                let message =
                    format!("this `use` has more than {MAX_IMPORT_NESTING} levels of braces");
                Diagnostic::new(code::LIMIT, span, message).with_help("split it into several")
            }
            Some(Reason::Unsupported(what)) => {
                Diagnostic::new(code::UNSUPPORTED, span, format!("{what} not supported"))
            }
            Some(Reason::Mistake(&(message, help))) => {
                Diagnostic::new(code::SYNTAX, span, message).with_help(help)
            }
            None => self.unexpected(tokens),
        }
    }

    fn unexpected(&self, tokens: &Tokens) -> Diagnostic {
        let found = match tokens.kind(self.at) {
            Kind::LineEnd => "the end of the line".to_owned(),
            Kind::Quote => "a string".to_owned(),
            Kind::Name | Kind::Number => format!("`{:.60}`", tokens.text(self.at)),
            Kind::Stray => format!("`{}`", tokens.text(self.at).escape_debug()).replace("\\'", "'"),
            kind => kind.describe().to_owned(),
        };
        let wanted = self.wanted(tokens);
        let message = match wanted.split_last() {
            None => format!("unexpected {found}"),
            Some((only, [])) => format!("expected {only}, found {found}"),
            Some((last, rest)) => format!("expected {} or {last}, found {found}", rest.join(", ")),
        };

        // A missing `;` belongs to the line that lacks it.
        let mut span = tokens.span(self.at);
        if self.expected & bit(Kind::Semicolon) != 0 && self.at > 0 && tokens.starts_line(self.at) {
            let before = tokens.span(self.at - 1);
            span = Span { start: before.end, ..before };
        }
        let is_assignment =
            tokens.kind(self.at) == Kind::Equals && self.expected & bit(Kind::CloseParen) != 0;
        let assigning = is_assignment.then_some("`=` assigns, in a statement: `==` compares");
        let help = advice(tokens, self.at).or(assigning).map(str::to_owned);
        Diagnostic { help, ..Diagnostic::new(code::SYNTAX, span, message) }
    }

    fn wanted(&self, tokens: &Tokens) -> Vec<&'static str> {
        let is_leftover = tokens.source.dialect == Dialect::Beans
            && (tokens.kind(self.at) == Kind::Stray && self.expected & bit(Kind::Statement) != 0
                || matches!(words_around(tokens, self.at), ("async", "fn")));
        if is_leftover || self.expected & bit(Kind::LineEnd) != 0 {
            return vec![Kind::LineEnd.describe()];
        }
        let telling = self.expected & !CONTINUATIONS;
        let shown = if telling == 0 { self.expected } else { telling };
        Kind::ALL
            .iter()
            .filter(|&&kind| shown & bit(kind) != 0)
            .map(|kind| kind.describe())
            .collect()
    }
}

/// The text of the token before `at`, and of the one at it.
fn words_around(tokens: &Tokens, at: usize) -> (&str, &str) {
    (at.checked_sub(1).map_or("", |before| tokens.text(before)), tokens.text(at))
}

/// The feature that a token belongs to, if no rule accepts it.
fn unsupported(tokens: &Tokens, at: usize) -> Option<&'static &'static str> {
    // Their argument is a type, which stops the grammar a few tokens in.
    let is_layout_query = |name: usize| {
        matches!(tokens.text(name), "size_of" | "align_of")
            && tokens.kind(name + 1) == Kind::OpenParen
    };
    let mut line =
        (0..at).rev().take(MAX_TYPE_LOOKAHEAD).take_while(|&it| tokens.kind(it) != Kind::LineEnd);
    if tokens.source.dialect == Dialect::Beans && line.any(is_layout_query) {
        return Some(&"`size_of` and `align_of` are");
    }
    Some(match (tokens.kind(at), tokens.kind(at + 1)) {
        (Kind::Extern, _) => &"`extern \"C\"` and C interop are",
        (Kind::Unsafe, _) => &"`unsafe` is",
        (Kind::Union, _) => &"`union` is",
        (Kind::At, _) | (Kind::Hash, Kind::OpenBracket) => &"annotations are",
        (Kind::Name, Kind::Quote) if tokens.text(at) == "feature" => &"`feature` gates are",
        (Kind::Name, Kind::Name) if tokens.text(at) == "annotation" => &"annotations are",
        (Kind::Name, Kind::Struct) if tokens.text(at) == "packed" => &"`packed` layouts are",
        _ => return None,
    })
}

/// A fix for the slips that people bring from other languages.
fn advice(tokens: &Tokens, at: usize) -> Option<&'static str> {
    use Dialect::{Axle, Beans};
    let (before, found) = words_around(tokens, at);
    Some(match (tokens.source.dialect, before, found) {
        _ if tokens.unclosed_braces > 0 => "a `}` is missing somewhere in this file",
        _ if tokens.unclosed_braces < 0 => "this file has more `}` than `{`",
        (_, _, "'") => "strings are written in double quotes",
        (Axle, ")", "->") => "a result type follows `:`, as in `fn f() : i32`",
        (Axle, _, "in") => "a loop is written `for (x of xs) { .. }`",
        (Axle, "var", _) => "a variable is declared with `let`",
        (Axle, _, "import") => "a module is imported with `use`, as in `use std::io::stdin;`",
        (Axle, "if" | "while" | "for", _) if tokens.kind(at) != Kind::OpenParen => {
            "the head goes in brackets, as in `if (n > 0) { .. }`"
        }
        (Axle, "loop", "{") => "an endless loop is written `while (true) { .. }`",
        (Axle, _, "++" | "--") => "`n++;` and `n--;` are statements, and have no value",
        (Axle, "println" | "print" | "assert", "!") => "this is a function: leave out the `!`",
        (Axle, "i32" | "i64" | "f64" | "bool" | "string" | "int", _)
            if tokens.kind(at) == Kind::Name && !tokens.starts_line(at) =>
        {
            "the type follows the name, as in `let n : i32 = 0;`"
        }
        (Beans, _, "use") => "a package is imported with `import`, as in `import std.io`",
        (Beans, _, "of") => "a loop is written `for x: int in xs { .. }`",
        (Beans, ")", ":") => "a result type follows `->`, as in `fn f() -> int`",
        (Beans, "{", _) if tokens.kind(at - 1) == Kind::OpenHole => {
            r"in a string `{` starts an interpolation: write `\{` for the character itself"
        }
        (Beans, "await", _) => "`await` works only inside an `async fn`",
        (Beans, "async", "let") => "`async let` works only inside an `async fn`",
        (Beans, "async", "fn") => "a closure cannot be async: declare an `async fn`",
        (Beans, "while", _) => "a loop is written `for condition { .. }`",
        (Beans, _, "++") => "write `+= 1`",
        (Beans, _, "take") => "`take` is reserved: a value is handed over with `move`",
        (Beans, "(", "self") => "a method has `self` without declaring it",
        _ => return None,
    })
}

impl<'t> Error<'t, &'t [Kind]> for Failure {
    fn merge(self, other: Self) -> Self {
        Self {
            expected: self.expected | other.expected,
            reason: self.reason.or(other.reason),
            ..self
        }
    }
}

/// What a failed rule can say that it wanted.
pub trait Expectation {
    fn bits(self) -> u128;
}

impl Expectation for Kind {
    fn bits(self) -> u128 {
        bit(self)
    }
}

impl Expectation for DefaultExpected<'_, Kind> {
    fn bits(self) -> u128 {
        if let DefaultExpected::Token(kind) = self { bit(*kind) } else { 0 }
    }
}

impl<'t, L: Expectation> LabelError<'t, &'t [Kind], L> for Failure {
    fn expected_found<E: IntoIterator<Item = L>>(
        expected: E,
        _found: Option<MaybeRef<'t, Kind>>,
        span: SimpleSpan,
    ) -> Self {
        let expected = expected.into_iter().fold(0, |bits, next| bits | next.bits());
        Self { at: span.start, expected, reason: None }
    }

    fn label_with(&mut self, label: L) {
        self.expected = label.bits();
    }
}
