//! Compile errors, and how they are shown.

use std::fmt::Write;
use std::ops::Range;

use ariadne::{Color, Config, Label, Report, ReportKind};

use crate::limits::{EXCERPT_BYTES, MAX_ERRORS_SHOWN};
use crate::source::{Sources, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Stable across releases, such as `E0005`.
    pub code: &'static str,
    pub message: String,
    /// `None` when there is no text to point at, as for a file that cannot be read.
    pub span: Option<Span>,
    /// Other places that explain it.
    pub labels: Vec<(Span, String)>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(
        code: &'static str,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
    ) -> Self {
        Self { code, message: message.into(), span: span.into(), labels: Vec::new(), help: None }
    }

    pub fn with_label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push((span, text.into()));
        self
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }
}

/// The text of a run's errors, for standard error.
pub fn render(diagnostics: &[Diagnostic], sources: &Sources, colour: bool) -> String {
    let (shown, rest) = diagnostics.split_at(diagnostics.len().min(MAX_ERRORS_SHOWN));
    let mut text: String = shown.iter().map(|error| error.render(sources, colour)).collect();
    if !rest.is_empty() {
        _ = writeln!(text, "and {} more errors", rest.len());
    }
    text
}

impl Diagnostic {
    fn render(&self, sources: &Sources, colour: bool) -> String {
        let primary = self.span.map(|span| (Excerpt::new(span, sources), "here", Color::Red));
        let others = self
            .labels
            .iter()
            .map(|(span, text)| (Excerpt::new(*span, sources), &**text, Color::Blue));
        let excerpts: Vec<_> = primary.into_iter().chain(others).collect();

        let mut report = Report::build(ReportKind::Error, (String::new(), 0..0))
            .with_config(Config::new().with_color(colour))
            .with_code(self.code)
            .with_message(&self.message);
        for ((excerpt, text, color), order) in excerpts.iter().zip(0..) {
            let label = Label::new((excerpt.position.clone(), excerpt.marked.clone()));
            report.add_label(label.with_message(text).with_color(*color).with_order(order));
        }
        report.with_helps(&self.help);

        let texts = excerpts.iter().map(|(excerpt, ..)| (excerpt.position.clone(), &excerpt.text));
        let mut bytes = Vec::new();
        _ = report.finish().write(ariadne::sources(texts), &mut bytes);

        let mut text = String::from_utf8_lossy(&bytes).into_owned();
        // Ariadne follows each name with a position in the excerpt, but the name has the true one.
        for (Excerpt { position, relative, .. }, ..) in &excerpts {
            text = text.replacen(&format!("{position}:{relative}"), position, 1);
        }
        if let (Some(help), []) = (&self.help, &excerpts[..]) {
            _ = writeln!(text, "Help: {help}");
        }
        text
    }
}

/// The part of one line around the start of a span. Ariadne is given only this, so that a huge
/// line floods neither it nor the terminal.
struct Excerpt {
    /// `file:line:column`.
    position: String,
    /// The `line:column` of the span in `text`.
    relative: String,
    /// After as many empty lines as give it its true number.
    text: String,
    /// In characters of `text`.
    marked: Range<usize>,
}

impl Excerpt {
    fn new(span: Span, sources: &Sources) -> Self {
        let position = sources.position(span);
        let line = sources[span.file].line(position.line);
        let start = line.floor_char_boundary(position.column as usize - 1);
        let from = line.floor_char_boundary(start.saturating_sub(EXCERPT_BYTES));
        let to = line.floor_char_boundary(start + EXCERPT_BYTES);
        let end = line.floor_char_boundary(to.min(start + span.range().len()));

        let before = format!("{}{}", if from > 0 { "…" } else { "" }, &line[from..start]);
        let text =
            format!("{before}{}{} ", &line[start..to], if to < line.len() { "…" } else { "" });
        let first = before.chars().count();
        // A terminal would act on these, and ariadne would break the line at some.
        let is_unprintable =
            |c: char| c != '\t' && c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
        let above = position.line as usize - 1;
        Self {
            position: position.to_string(),
            relative: format!("{}:{}", position.line, first + 1),
            text: "\n".repeat(above) + &text.replace(is_unprintable, "\u{fffd}"),
            marked: above + first..above + first + line[start..end].chars().count().max(1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::{Dialect, Source};

    fn shown(text: String, marked: &str, copies: usize) -> String {
        let start = text.rfind(marked).unwrap() as u32;
        let mut sources = Sources::default();
        let file = sources.add(Source::new("a.axle".into(), text.into(), Dialect::Axle, false));
        let span = Span { file, start, end: start + marked.len() as u32 };
        let error = Diagnostic::new("E0001", span, "wrong")
            .with_label(Span { file, start: 0, end: 2 }, "because of this")
            .with_help("mend it");
        render(&vec![error; copies], &sources, false)
    }

    #[test]
    fn shows_the_code_position_line_and_help() {
        insta::assert_snapshot!(shown("fn f() {\r\n\r\n\tg(\"é\", oops);\r\n}".into(), "oops", 1), @r#"
        [E0001] Error: wrong
           ╭─[ a.axle:3:10 ]
           │
         3 │     g("é", oops);
           │            ──┬─  
           │              ╰─── here
           │
           ├─[ a.axle:1:1 ]
           │
         1 │ fn f() {
           │ ─┬  
           │  ╰── because of this
           │ 
           │ Help: mend it
        ───╯
        "#);
    }

    #[test]
    fn clips_a_long_line_and_keeps_its_column() {
        let text = shown(format!("fn {0}oops{0}", "é".repeat(500_000)), "oops", 1);
        assert!(text.contains("[ a.axle:1:1000004 ]") && text.contains("éoopsé"), "{text}");
        assert!(text.len() < 2000);
    }

    #[test]
    fn passes_no_control_character_to_the_terminal() {
        assert!(!shown("fn \u{1b}[2J oops".into(), "oops", 1).contains('\u{1b}'));
    }

    #[test]
    fn counts_the_errors_past_the_limit() {
        let text = shown("fn oops".into(), "oops", MAX_ERRORS_SHOWN + 7);
        assert_eq!(text.matches("[E0001]").count(), MAX_ERRORS_SHOWN);
        assert!(text.ends_with("and 7 more errors\n"));
    }
}
