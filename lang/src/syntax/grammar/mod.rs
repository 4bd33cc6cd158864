//! What both grammars are built from.
//!
//! No rule parses an expression on a guess: where two rules start alike, [`ahead`] picks one by
//! looking at bare tokens. So parsing takes linear time.

pub mod declaration;
pub mod depth;
pub mod expression;
pub mod lookahead;
pub mod operator;
pub mod pattern;
pub mod statement;

use chumsky::input::{Checkpoint, Cursor, InputRef, MapExtra};
use chumsky::inspector::Inspector;
use chumsky::prelude::*;

use super::ast::{Block, File, Labelled, Name};
use super::code;
use super::failure::{Failure, Reason};
use super::token::{Kind, Tokens};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

type Extra<'t> = extra::Full<Failure, State<'t>, Scope>;
type Reader<'t, 'p> = InputRef<'t, 'p, &'t [Kind], Extra<'t>>;

/// What a rule's `map_with` is given.
pub type Matched<'t, 'p> = MapExtra<'t, 'p, &'t [Kind], Extra<'t>>;

/// A rule behind a pointer. All but the smallest are, which keeps builds quick.
pub type Rule<'t, T> = Boxed<'t, 't, &'t [Kind], T, Extra<'t>>;

pub trait Parses<'t, T>: Parser<'t, &'t [Kind], T, Extra<'t>> + Clone + 't {}

impl<'t, T, P: Parser<'t, &'t [Kind], T, Extra<'t>> + Clone + 't> Parses<'t, T> for P {}

/// The two rules that parsing starts from.
pub struct Grammar<'t> {
    pub file: Rule<'t, File>,
    pub block: Rule<'t, Block>,
}

/// What a rule passes down to the rules inside it.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    depth: u16,
    pub place: Place,
}

/// The places where a token may mean something else.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Place {
    #[default]
    Ordinary,
    /// Before the `{` of a body or the `=>` of an arm, which start no struct literal or lambda.
    Head,
    /// The type of a cast, which a `<` that compares may follow.
    Cast,
    /// Directly inside a block whose last expression needs no `;`.
    ValueBlock,
}

pub struct State<'t> {
    pub tokens: &'t Tokens,
    /// Errors that leave the shape of the program clear.
    pub errors: Vec<Diagnostic>,
    /// Whether the declaration being read is `async`.
    pub in_async: bool,
    /// No expression may start before this token.
    frontier: usize,
    /// At least the height of the tallest tree made so far in the innermost [`depth::nested`].
    height: usize,
}

impl<'t> State<'t> {
    pub fn new(tokens: &'t Tokens) -> Self {
        Self { tokens, errors: Vec::new(), in_async: false, frontier: 0, height: 0 }
    }

    /// The value of a literal token, or `None` once the reason is reported.
    fn decode<T>(&mut self, at: usize, read: impl Fn(&str) -> Result<T, String>) -> Option<T> {
        let invalid = |message| Diagnostic::new(code::LITERAL, self.tokens.span(at), message);
        read(self.tokens.text(at)).map_err(|message| self.errors.push(invalid(message))).ok()
    }
}

/// A rule that fails has made no tree, and so leaves the height as it was.
impl<'t> Inspector<'t, &'t [Kind]> for State<'t> {
    type Checkpoint = usize;

    fn on_token(&mut self, _: &Kind) {}

    fn on_save<'p>(&self, _: &Cursor<'t, 'p, &'t [Kind]>) -> usize {
        self.height
    }

    fn on_rewind<'p>(&mut self, saved: &Checkpoint<'t, 'p, &'t [Kind], usize>) {
        self.height = *saved.inspector();
    }
}

/// The tokens that are still to be read.
#[derive(Clone, Copy)]
pub struct Ahead<'t> {
    pub kinds: &'t [Kind],
    pub place: Place,
    pub in_async: bool,
    pub tokens: &'t Tokens,
    pub at: usize,
}

impl<'t> Ahead<'t> {
    fn of(input: &mut Reader<'t, '_>) -> Self {
        let (at, place) = (*input.cursor().inner(), input.ctx().place);
        let State { tokens, in_async, .. } = *input.state();
        Self { kinds: &tokens.kinds[at..], place, in_async, tokens, at }
    }

    pub fn kind(self, distance: usize) -> Kind {
        self.tokens.kind(self.at + distance)
    }

    /// The text of a token if it is a `Name`, or else nothing.
    pub fn word(self, distance: usize) -> &'t str {
        if self.kind(distance) == Kind::Name { self.tokens.text(self.at + distance) } else { "" }
    }
}

/// Takes as many tokens as `read` says, for the value that it gives.
pub fn scan<'t, T: 't>(
    read: impl Fn(Ahead<'t>) -> Option<(T, usize)> + Clone + 't,
) -> impl Parses<'t, T> {
    custom(move |input: &mut Reader<'t, '_>| {
        let ahead = Ahead::of(input);
        let (value, length) = read(ahead).ok_or(Failure::at(ahead.at, None))?;
        (0..length).for_each(|_| input.skip());
        Ok(value)
    })
}

/// Takes nothing, and fails unless `test` holds.
pub fn ahead<'t>(test: impl Fn(Ahead<'t>) -> bool + Clone + 't) -> impl Parses<'t, ()> {
    scan(move |ahead| test(ahead).then_some(((), 0)))
}

/// Takes nothing, and fails for `reason` if `test` holds.
pub fn refuse<'t>(reason: Reason, test: fn(Ahead<'t>) -> bool) -> impl Parses<'t, ()> {
    custom(move |input: &mut Reader<'t, '_>| {
        let ahead = Ahead::of(input);
        if test(ahead) { Err(Failure::at(ahead.at, Some(reason))) } else { Ok(()) }
    })
}

pub fn token<'t>(kind: Kind) -> impl Parses<'t, Span> {
    just(kind).map_with(|_, matched| span(matched))
}

/// A token that error messages do not offer, since it is never the one that is missing.
pub fn quiet<'t>(kind: Kind) -> impl Parses<'t, Span> {
    scan(move |ahead| (ahead.kind(0) == kind).then(|| (ahead.tokens.span(ahead.at), 1)))
}

/// A word that is special only here.
pub fn word<'t>(text: &'static str) -> impl Parses<'t, ()> {
    scan(move |ahead| (ahead.word(0) == text).then_some(((), 1)))
}

/// The next token as a name, if `test` holds.
pub fn name_if<'t>(test: impl Fn(Ahead<'t>) -> bool + Clone + 't) -> impl Parses<'t, Name> {
    scan(move |ahead| {
        let Ahead { tokens, at, .. } = ahead;
        test(ahead).then(|| (Name { text: tokens.text(at).into(), span: tokens.span(at) }, 1))
    })
}

pub fn name<'t>() -> impl Parses<'t, Name> {
    name_if(|ahead| ahead.kind(0) == Kind::Name).labelled(Kind::Name)
}

/// A name where no keyword could be meant, so that any will do.
pub fn any_name<'t>() -> impl Parses<'t, Name> {
    name_if(|ahead| ahead.kind(0).is_word()).labelled(Kind::Name)
}

/// The text that a rule matched.
pub fn span(matched: &mut Matched) -> Span {
    let indices = matched.span().into_range();
    matched.state().tokens.span_of(indices)
}

pub fn within<'t, T: 't>(place: Place, rule: impl Parses<'t, T>) -> impl Parses<'t, T> {
    map_ctx::<_, _, _, Extra<'t>, Extra<'t>, _>(move |scope| Scope { place, ..*scope }, rule)
}

/// Skips any run of the given tokens.
pub fn skip<'t>(kinds: &'static [Kind]) -> impl Parses<'t, ()> {
    scan(|ahead| Some(((), ahead.kinds.iter().take_while(|kind| kinds.contains(kind)).count())))
}

/// Most lists have one or two items, and spare room for four would double the size of the tree.
fn trimmed<T>(mut items: Vec<T>) -> Vec<T> {
    items.shrink_to_fit();
    items
}

/// Items between brackets and parted by commas. Line ends and a last comma do no harm.
pub fn list<'t, T: 't>(open: Kind, item: Rule<'t, T>, close: Kind) -> Rule<'t, Vec<T>> {
    let closes = move |ahead: Ahead| {
        let next = ahead.kind(0);
        (next == close || (next, close) == (Kind::JoinedGreater, Kind::Greater)).then_some(((), 1))
    };
    within(Place::Ordinary, item)
        .then_ignore(skip(&[Kind::LineEnd]))
        .separated_by(just(Kind::Comma))
        .allow_trailing()
        .collect()
        .map(trimmed)
        .delimited_by(just(open), scan(closes).labelled(close))
        .boxed()
}

pub fn parenthesised<'t, T: 't>(item: Rule<'t, T>) -> Rule<'t, Vec<T>> {
    list(Kind::OpenParen, item, Kind::CloseParen)
}

pub fn angled<'t, T: 't>(item: Rule<'t, T>) -> Rule<'t, Vec<T>> {
    list(Kind::Less, item, Kind::Greater)
}

/// One or more items with a token between them.
pub fn joined<'t, T: 't>(item: impl Parses<'t, T>, separator: Kind) -> Rule<'t, Vec<T>> {
    item.separated_by(quiet(separator)).at_least(1).collect().map(trimmed).boxed()
}

/// `label: value`, or just `value`.
pub fn labelled<'t, T: 't>(value: Rule<'t, T>) -> Rule<'t, Labelled<T>> {
    name_if(|ahead| matches!(ahead.kinds, [Kind::Name, Kind::Colon, ..]))
        .then_ignore(just(Kind::Colon))
        .or_not()
        .then(value)
        .map(|(label, value)| Labelled { label, value })
        .boxed()
}

/// A token and what it introduces, if the token is there.
pub fn after<'t, T: 't>(kind: Kind, rule: impl Parses<'t, T>) -> impl Parses<'t, Option<T>> {
    just(kind).ignore_then(rule).or_not()
}
