//! The HTML report: one file, with its style, its script and its data in it.

use std::io::{self, Write};

use hotframe_runtime::clock::Nanos;
use hotframe_runtime::observe::Tier;
use hotframe_runtime::observe::profile::Slice;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::SourceFile;
use super::report::{Report, Row, Stack};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 5] = [
    include_str!("data.js"),
    include_str!("tables.js"),
    include_str!("flame.js"),
    include_str!("timeline.js"),
    include_str!("source.js"),
];

#[derive(Serialize)]
struct Data<'a> {
    #[serde(flatten)]
    report: &'a Report,
    stacks: &'a [Stack],
    threads: Vec<Thread<'a>>,
    sources: &'a [SourceFile],
}

#[derive(Serialize)]
struct Thread<'a> {
    name: &'a str,
    /// For each slice: the gap before it, its length, and twice its stack plus its tier.
    slices: Vec<u64>,
}

/// A step that the interpreter began carries on in compiled code once its loop is compiled.
fn split_at_promotion(slice: Slice, promoted: Option<Nanos>) -> impl Iterator<Item = Slice> {
    let at = promoted.filter(|&t| slice.tier == Tier::Interp && slice.start < t && t < slice.end);
    let rest = at.map(|start| Slice { start, tier: Tier::Jit, ..slice });
    [Slice { end: at.unwrap_or(slice.end), ..slice }].into_iter().chain(rest)
}

/// `promotions` is indexed by chain.
fn pack(slices: &[Slice], promotions: &[Option<Nanos>]) -> Vec<u64> {
    let mut end = 0;
    let numbers = |slice: Slice| {
        let gap = slice.start.saturating_sub(std::mem::replace(&mut end, slice.end));
        [gap, slice.end - slice.start, 2 * u64::from(slice.chain.0) + slice.tier as u64]
    };
    let split = |&slice: &Slice| split_at_promotion(slice, promotions[slice.chain.0 as usize]);
    slices.iter().flat_map(split).flat_map(numbers).collect()
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let in_loop = |row: &Row| row.compiled.filter(|it| it.trigger == "loop").map(|it| it.t);
    let by_name: FxHashMap<_, _> =
        report.functions.iter().map(|row| (&row.name, in_loop(row))).collect();
    let promotions: Vec<_> = report.stacks.iter().map(|stack| *by_name.get(&stack.name)?).collect();
    let threads = report.timelines.iter().filter(|(_, slices)| !slices.is_empty());
    let threads =
        threads.map(|(name, slices)| Thread { name, slices: pack(slices, &promotions) }).collect();
    let data = Data { report, stacks: &report.stacks, threads, sources: &report.sources };
    // With no `<` in it, nothing in the data can end its element. The scripts insert it as text.
    let data = serde_json::to_string(&data)?.replace('<', "\\u003c");
    writeln!(out, "{PAGE}<style>\n{STYLE}</style>")?;
    writeln!(out, r#"<script id="data" type="application/json">{data}</script>"#)?;
    writeln!(out, "<script>\n'use strict';\n{}</script>", SCRIPTS.concat())
}
