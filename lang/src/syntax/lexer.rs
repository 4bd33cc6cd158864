//! From text to tokens: strings and their interpolations, comments, and Beans' line ends.

use std::ops::Range;

use logos::Logos;

use super::code;
use super::token::{Kind, Tokens};
use crate::diagnostic::Diagnostic;
use crate::source::{Dialect, FileId, Source, Sources, Span};

#[derive(Logos, Clone, Copy)]
enum StringPart {
    #[regex(r#"[^"\\${\n]+"#)]
    #[token("$")]
    Text,
    #[regex(r"\\[^\n]")]
    #[regex(r"\\u\{[0-9A-Za-z_]*\}")]
    Escape,
    #[token("${")]
    DollarBrace,
    #[token("{")]
    Brace,
    #[token("\"")]
    Quote,
}

struct Lexer<'s> {
    tokens: Tokens,
    text: &'s str,
    is_beans: bool,
    offset: usize,
    /// The brackets, quotes and interpolations that are open.
    open: Vec<Kind>,
    /// Where each open string starts.
    strings: Vec<usize>,
}

pub fn lex(file: FileId, sources: &Sources) -> Result<Tokens, Vec<Diagnostic>> {
    let (source, Source { text, dialect, .. }) = (sources.share(file), &sources[file]);
    let mut lexer = Lexer {
        tokens: Tokens { file, source, kinds: Vec::new(), ranges: Vec::new(), unclosed_braces: 0 },
        text,
        is_beans: *dialect == Dialect::Beans,
        offset: if text.starts_with("#!") { text.find('\n').unwrap_or(text.len()) } else { 0 },
        open: Vec::new(),
        strings: Vec::new(),
    };
    let mut errors = Vec::new();
    while lexer.offset < text.len() || !lexer.strings.is_empty() {
        let in_string = lexer.open.last() == Some(&Kind::Quote);
        errors.extend(if in_string { lexer.string_part() } else { lexer.code() }.err());
    }
    if errors.is_empty() { Ok(lexer.tokens) } else { Err(errors) }
}

impl<'s> Lexer<'s> {
    /// The next match of `T`, which is `None` for a stray character and at the end of the text.
    fn next<T: Logos<'s, Source = str, Extras = ()>>(&mut self) -> (Option<T>, Range<usize>) {
        let mut lexer = T::lexer(self.text);
        lexer.bump(self.offset);
        let found = lexer.next().and_then(Result::ok);
        self.offset = lexer.span().end;
        (found, lexer.span())
    }

    fn push(&mut self, kind: Kind, range: Range<usize>) {
        self.tokens.kinds.push(kind);
        self.tokens.ranges.push(range.start as u32..range.end as u32);
    }

    /// Keeps only the first `length` bytes of a match, as `kind`.
    fn shorten(&mut self, kind: Kind, start: usize, length: usize) {
        self.offset = start + length;
        self.push(kind, start..self.offset);
    }

    fn code(&mut self) -> Result<(), Diagnostic> {
        let (kind, range) = self.next::<Kind>();
        if range.is_empty() {
            return self.end_line(range.start);
        }
        let (start, rest) = (range.start, &self.text[range.end..]);
        match kind.unwrap_or(Kind::Stray) {
            Kind::LineEnd => self.end_line(start)?,
            Kind::Stray if &self.text[range.clone()] == "'" => self.single_quote(range)?,
            Kind::OpenComment => self.comment(start)?,
            Kind::Quote => {
                self.strings.push(start);
                self.open(Kind::Quote, range);
            }
            kind @ (Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace) => {
                self.open(kind, range)
            }
            kind @ (Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace) => {
                self.close(kind, range);
            }
            Kind::Greater if rest.starts_with(['>', '=']) => self.push(Kind::JoinedGreater, range),
            // `pair.0.1` holds no fraction.
            Kind::Number if self.tokens.kinds.last() == Some(&Kind::Dot) => {
                let length = self.text[range.clone()].find('.').unwrap_or(range.len());
                self.shorten(Kind::Number, start, length);
            }
            kind if kind.is_foreign_to(self.tokens.source.dialect) => self.push(Kind::Name, range),
            kind if self.is_beans => self.beans_token(kind, range),
            kind => self.push(kind, range),
        }
        Ok(())
    }

    /// Reports text in single quotes and skips it, so that a `"` or bracket in it opens nothing.
    fn single_quote(&mut self, quote: Range<usize>) -> Result<(), Diagnostic> {
        let (rest, mut length) = (&self.text.as_bytes()[quote.end..], 0);
        let is_closed = loop {
            match rest[length..] {
                [] | [b'\n', ..] => break false,
                [b'\'', ..] => break true,
                [b'\\', b'\\' | b'\'', ..] => length += 2,
                _ => length += 1,
            }
        };
        if !is_closed && !self.strings.is_empty() {
            // More likely an apostrophe after a `{` that was not meant as an interpolation.
            self.push(Kind::Stray, quote);
            return Ok(());
        }
        self.offset = quote.end + length + usize::from(is_closed);
        let range = if is_closed { quote.start..self.offset } else { quote };
        let help = if rest[..length].contains(&b'"') {
            r#"strings are written in double quotes, and a double quote in one is escaped: `"\""`"#
        } else {
            "strings are written in double quotes"
        };
        let error = self.error(range, "single quotes do not delimit a string or a character");
        Err(Diagnostic { code: code::SYNTAX, ..error }.with_help(help))
    }

    fn beans_token(&mut self, kind: Kind, range: Range<usize>) {
        let rest = &self.text[range.end..];
        let continues_line = kind == Kind::Else
            || kind == Kind::Dot && rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        if continues_line && self.tokens.kinds.last() == Some(&Kind::LineEnd) {
            self.tokens.kinds.pop();
            self.tokens.ranges.pop();
        }
        match kind {
            Kind::MinusMinus => self.shorten(Kind::Minus, range.start, 1),
            Kind::QuestionQuestion => self.shorten(Kind::Question, range.start, 1),
            Kind::Colon if self.open.last() == Some(&Kind::OpenHole) => {
                let length = rest.find(['}', '"', '\n']).unwrap_or(rest.len());
                self.shorten(Kind::Format, range.start, 1 + length);
            }
            _ => self.push(kind, range),
        }
    }

    fn open(&mut self, kind: Kind, range: Range<usize>) {
        self.tokens.unclosed_braces +=
            isize::from(matches!(kind, Kind::OpenBrace | Kind::OpenHole));
        self.open.push(kind);
        self.push(kind, range);
    }

    /// A `}` also closes the brackets left open inside it. The grammar reports those.
    fn close(&mut self, kind: Kind, range: Range<usize>) {
        let is_bracket = |open: &mut Kind| matches!(open, Kind::OpenParen | Kind::OpenBracket);
        if kind == Kind::CloseBrace {
            while self.open.pop_if(is_bracket).is_some() {}
            self.open.pop();
            self.tokens.unclosed_braces -= 1;
        } else {
            self.open.pop_if(is_bracket);
        }
        self.push(kind, range);
    }

    fn end_line(&mut self, at: usize) -> Result<(), Diagnostic> {
        use Kind::*;
        if !self.strings.is_empty() {
            return Err(self.abandon_string());
        }
        let ends_statement = self.is_beans
            && matches!(self.open.last(), None | Some(OpenBrace))
            && matches!(
                self.tokens.kinds.last(),
                Some(Name | Number | Quote | True | False | Return | Break | Continue | SelfValue)
                    | Some(CloseParen | CloseBracket | CloseBrace | Question | Greater)
            );
        if ends_statement {
            self.push(LineEnd, at..at);
        }
        Ok(())
    }

    /// Skips a block comment. Those of Beans nest.
    fn comment(&mut self, start: usize) -> Result<(), Diagnostic> {
        let mut depth = 1;
        while depth > 0 {
            let (step, change) = match self.text.as_bytes()[self.offset..] {
                [] => return Err(self.error(start..start + 2, "this comment has no closing `*/`")),
                [b'*', b'/', ..] => (2, -1),
                [b'/', b'*', ..] if self.is_beans => (2, 1),
                _ => (1, 0),
            };
            self.offset += step;
            depth += change;
        }
        if self.text[start..self.offset].contains('\n') { self.end_line(start) } else { Ok(()) }
    }

    fn string_part(&mut self) -> Result<(), Diagnostic> {
        let (part, range) = self.next::<StringPart>();
        match (part.ok_or_else(|| self.abandon_string())?, self.is_beans) {
            (StringPart::Text, _) | (StringPart::Brace, false) => self.push(Kind::Text, range),
            (StringPart::DollarBrace, true) => self.shorten(Kind::Text, range.start, 1),
            (StringPart::DollarBrace | StringPart::Brace, _) => self.open(Kind::OpenHole, range),
            (StringPart::Escape, _) => self.push(Kind::Escape, range),
            (StringPart::Quote, _) => {
                self.strings.pop();
                self.open.pop();
                self.push(Kind::Quote, range);
            }
        }
        Ok(())
    }

    /// Leaves every open string, as the line has ended.
    fn abandon_string(&mut self) -> Diagnostic {
        let start = self.strings[0];
        let mut in_hole = false;
        while !self.strings.is_empty() {
            match self.open.pop() {
                Some(Kind::Quote) | None => _ = self.strings.pop(),
                Some(kind) => in_hole |= kind == Kind::OpenHole,
            }
        }
        let help = match (in_hole, self.is_beans) {
            (false, _) => r"a string stays on one line: write a line break as `\n`",
            (true, false) => r"`${` needs a `}`: write `\${` for the characters themselves",
            (true, true) => r"`{` needs a `}`: write `\{` for the character itself",
        };
        self.error(start..start + 1, "this string has no closing `\"`").with_help(help)
    }

    fn error(&self, range: Range<usize>, message: &str) -> Diagnostic {
        let span =
            Span { file: self.tokens.file, start: range.start as u32, end: range.end as u32 };
        Diagnostic::new(code::LITERAL, span, message)
    }
}
