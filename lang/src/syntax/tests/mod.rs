//! Tables of text, each with the shape that it parses to or the errors that it gives.

mod axle;
mod beans;
mod limits;
mod shape;

use super::ast::{File, Item};
use crate::source::{Dialect, Source, Sources};

/// Each error is `line:column message`.
fn parse(dialect: Dialect, text: &str) -> Result<File, Vec<String>> {
    let mut sources = Sources::default();
    let id = sources.add(Source::new(String::new(), text.to_owned().into(), dialect, false));
    let store = super::Store::default();
    super::Parser::new(&store).file(id, &sources).map_err(|errors| {
        let describe = |error: &crate::diagnostic::Diagnostic| {
            let at = sources.position(error.span.unwrap());
            format!("{}:{} {}", at.line, at.column, error.message)
        };
        errors.iter().map(describe).collect()
    })
}

/// Parses each text as the body of an `async fn`.
#[track_caller]
fn check_shapes(dialect: Dialect, table: &[(&str, &str)]) {
    for (body, expected) in table {
        let file = parse(dialect, &format!("async fn f() {{\n{body}\n}}"));
        let file = file.unwrap_or_else(|errors| panic!("{body}: {errors:?}"));
        let [Item::Function(function)] = &file.items[..] else {
            panic!("{body}: not one function")
        };
        assert_eq!(
            shape::statements(function.body.as_ref().unwrap().parsed().unwrap()),
            *expected,
            "{body}"
        );
    }
}

#[track_caller]
fn check_errors(dialect: Dialect, table: &[(&str, &str)]) {
    let actual = |text| parse(dialect, text).err().unwrap_or_default().join("; ");
    let wrong: Vec<_> = table
        .iter()
        .filter(|(text, expected)| actual(text) != *expected)
        .map(|(text, expected)| format!("{text:?}\n  wanted {expected}\n     got {}", actual(text)))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
