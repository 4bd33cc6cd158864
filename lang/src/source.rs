//! Source files, and positions in them.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Index, Range};
use std::sync::{Arc, OnceLock};

use cranelift_entity::{PrimaryMap, entity_impl};

/// The language that a file is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialect {
    Axle,
    Beans,
}

impl Dialect {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Axle => "axle",
            Self::Beans => "b",
        }
    }

    /// What stands between the names of a module's path.
    pub fn path_separator(self) -> &'static str {
        match self {
            Self::Axle => "::",
            Self::Beans => ".",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);
entity_impl!(FileId, "file");

/// A half-open range of bytes in one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub struct Source {
    /// As the user wrote it, or for library source such as `std/collections.axle`.
    pub path: String,
    /// Without a byte order mark.
    pub text: Cow<'static, str>,
    pub dialect: Dialect,
    pub is_library: bool,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(path: String, text: Cow<'static, str>, dialect: Dialect, is_library: bool) -> Self {
        Self { path, text, dialect, is_library, line_starts: OnceLock::new() }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let rest = self.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
            std::iter::once(0).chain(rest).collect()
        })
    }

    /// The text of a 1-based line, without its line end.
    pub fn line(&self, line: u32) -> &str {
        let starts = self.line_starts();
        let end = starts.get(line as usize).map_or(self.text.len(), |&next| next as usize);
        self.text[starts[line as usize - 1] as usize..end].trim_end_matches(['\n', '\r'])
    }

    pub fn position(&self, offset: u32) -> Position<'_> {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset);
        Position { path: &self.path, line: line as u32, column: offset - starts[line - 1] + 1 }
    }
}

/// Prints as `file:line:column`. Both count from 1, and columns count bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<'a> {
    pub path: &'a str,
    pub line: u32,
    pub column: u32,
}

impl fmt::Display for Position<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path, self.line, self.column)
    }
}

/// Every file of a program.
#[derive(Default)]
pub struct Sources {
    files: PrimaryMap<FileId, Arc<Source>>,
}

impl Sources {
    pub fn add(&mut self, source: Source) -> FileId {
        self.files.push(source.into())
    }

    /// A file that stays readable while more are added.
    pub fn share(&self, file: FileId) -> Arc<Source> {
        self.files[file].clone()
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Source)> {
        self.files.iter().map(|(file, source)| (file, &**source))
    }

    /// Where a span starts.
    pub fn position(&self, span: Span) -> Position<'_> {
        self[span.file].position(span.start)
    }

    pub fn text(&self, span: Span) -> &str {
        &self[span.file].text[span.range()]
    }
}

impl Index<FileId> for Sources {
    type Output = Source;

    fn index(&self, file: FileId) -> &Source {
        &self.files[file]
    }
}
