//! The tokens of both dialects.

use std::ops::Range;
use std::sync::Arc;

use logos::Logos;

use crate::source::{Dialect, FileId, Source, Span};

/// Declares [`Kind`], so that a token's spelling serves both the lexer and the error messages.
macro_rules! kinds {
    (
        keywords { $($keyword:ident $word:literal in $($dialect:ident)|+,)* }
        symbols { $($symbol:ident $spelling:literal,)* }
        described { $($(#[$attribute:meta])* $other:ident $description:literal,)* }
    ) => {
        #[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
        #[logos(skip r"[ \t\r\f]+")]
        #[logos(skip(r"//[^\n]*", allow_greedy = true))]
        pub enum Kind {
            $(#[token($word)] $keyword,)*
            $(#[token($spelling)] $symbol,)*
            $($(#[$attribute])* $other,)*
        }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Self::$keyword,)* $(Self::$symbol,)* $(Self::$other,)*];

            /// A name or a keyword.
            pub fn is_word(self) -> bool {
                matches!(self, Self::Name $(| Self::$keyword)*)
            }

            /// Whether only the other dialect reserves this word.
            pub fn is_foreign_to(self, dialect: Dialect) -> bool {
                match self {
                    $(Self::$keyword => !matches!(dialect, $(Dialect::$dialect)|+),)*
                    _ => false,
                }
            }

            pub fn describe(self) -> &'static str {
                match self {
                    $(Self::$keyword => concat!("`", $word, "`"),)*
                    $(Self::$symbol => concat!("`", $spelling, "`"),)*
                    $(Self::$other => $description,)*
                }
            }
        }
    };
}

// A word that is special only in some positions is a `Name`, which the grammar knows by its text.
kinds! {
    keywords {
        As "as" in Axle | Beans,
        Async "async" in Axle,
        Await "await" in Axle,
        Break "break" in Axle | Beans,
        Catch "catch" in Axle,
        Class "class" in Axle | Beans,
        Const "const" in Axle,
        Continue "continue" in Axle | Beans,
        Defer "defer" in Axle | Beans,
        Do "do" in Axle,
        Else "else" in Axle | Beans,
        Enum "enum" in Axle | Beans,
        Extends "extends" in Beans,
        Extern "extern" in Axle | Beans,
        False "false" in Axle | Beans,
        Finally "finally" in Axle,
        Fn "fn" in Axle | Beans,
        For "for" in Axle | Beans,
        If "if" in Axle | Beans,
        Implements "implements" in Beans,
        Import "import" in Beans,
        In "in" in Beans,
        InOut "inout" in Beans,
        Interface "interface" in Beans,
        Let "let" in Axle | Beans,
        Match "match" in Axle | Beans,
        Move "move" in Beans,
        New "new" in Axle | Beans,
        Null "null" in Axle,
        Override "override" in Beans,
        Pub "pub" in Axle | Beans,
        Return "return" in Axle | Beans,
        SelfValue "self" in Axle | Beans,
        Spawn "spawn" in Axle,
        Static "static" in Axle | Beans,
        Struct "struct" in Axle | Beans,
        Synchronized "synchronized" in Axle,
        Take "take" in Beans,
        Throw "throw" in Axle,
        Trait "trait" in Axle,
        True "true" in Axle | Beans,
        Try "try" in Axle,
        Union "union" in Beans,
        Unsafe "unsafe" in Axle | Beans,
        Use "use" in Axle,
        Var "var" in Beans,
        While "while" in Axle,
    }
    symbols {
        Colon ":",
        Equals "=",
        Comma ",",
        Semicolon ";",
        OpenParen "(",
        CloseParen ")",
        OpenBracket "[",
        CloseBracket "]",
        OpenBrace "{",
        CloseBrace "}",
        Quote "\"",
        Dot ".",
        DotDot "..",
        DotDotEquals "..=",
        ColonColon "::",
        Arrow "->",
        FatArrow "=>",
        Question "?",
        QuestionQuestion "??",
        At "@",
        Hash "#",
        Bang "!",
        Tilde "~",
        Plus "+",
        Minus "-",
        Star "*",
        Slash "/",
        Percent "%",
        Amp "&",
        Pipe "|",
        Caret "^",
        LessLess "<<",
        AmpAmp "&&",
        PipePipe "||",
        EqualsEquals "==",
        BangEquals "!=",
        Less "<",
        LessEquals "<=",
        Greater ">",
        PlusPlus "++",
        MinusMinus "--",
        PlusEquals "+=",
        MinusEquals "-=",
        StarEquals "*=",
        SlashEquals "/=",
        PercentEquals "%=",
        AmpEquals "&=",
        PipeEquals "|=",
        CaretEquals "^=",
        LessLessEquals "<<=",
        OpenComment "/*",
    }
    described {
        #[regex("[A-Za-z_][0-9A-Za-z_]*", priority = 1)]
        Name "a name",
        /// Takes in any letters that follow, so that a suffix gets a message of its own.
        #[regex(r"[0-9][0-9A-Za-z_]*")]
        #[regex(r"[0-9][0-9_]*\.[0-9][0-9A-Za-z_]*")]
        #[regex(r"[0-9][0-9_]*(\.[0-9][0-9_]*)?[eE][+-][0-9][0-9A-Za-z_]*")]
        Number "a number",
        /// A line end. The lexer keeps only those that end a Beans statement.
        #[token("\n")]
        LineEnd "end of statement",
        /// A `>` with `>` or `=` directly after it. The grammar joins them, unless it is closing a
        /// list of type arguments.
        JoinedGreater "`>`",
        /// The plain characters of a string.
        Text "text",
        Escape "an escape",
        /// The `${` or `{` that starts an interpolation. A `CloseBrace` ends it.
        OpenHole "an interpolation",
        /// The `:8.2` of a Beans interpolation.
        Format "a format",
        Stray "a stray character",
        /// Never a token, like the rest: these name what an error expected.
        Expression "an expression",
        Type "a type",
        Pattern "a pattern",
        Statement "a statement",
        Declaration "a declaration",
        Member "a field or method",
        EndOfFile "the end of the file",
    }
}

/// A file's tokens. The grammars read `kinds`, and look the rest up by index.
pub struct Tokens {
    pub file: FileId,
    pub source: Arc<Source>,
    pub kinds: Vec<Kind>,
    pub ranges: Vec<Range<u32>>,
    /// How many more `{` there are than `}`.
    pub unclosed_braces: isize,
}

impl Tokens {
    /// Some whole blocks, as if they were all of the file.
    pub fn part(&self, indices: Range<usize>) -> Self {
        let (kinds, ranges) = (self.kinds[indices.clone()].into(), self.ranges[indices].into());
        Self { file: self.file, source: self.source.clone(), kinds, ranges, unclosed_braces: 0 }
    }

    pub fn kind(&self, index: usize) -> Kind {
        self.kinds.get(index).copied().unwrap_or(Kind::EndOfFile)
    }

    /// Past the last token, the empty span that follows it.
    pub fn span(&self, index: usize) -> Span {
        let Range { start, end } = self.ranges.get(index).cloned().unwrap_or_else(|| {
            let end = self.ranges.last().map_or(0, |last| last.end);
            end..end
        });
        Span { file: self.file, start, end }
    }

    pub fn span_of(&self, indices: Range<usize>) -> Span {
        self.span(indices.start).to(self.span(indices.end.saturating_sub(1).max(indices.start)))
    }

    pub fn text(&self, index: usize) -> &str {
        &self.source.text[self.span(index).range()]
    }

    /// Whether a line ends between this token and the one before.
    pub fn starts_line(&self, index: usize) -> bool {
        let gap_start = index.checked_sub(1).map_or(0, |before| self.span(before).end);
        self.source.text[gap_start as usize..self.span(index).start as usize].contains('\n')
    }
}
