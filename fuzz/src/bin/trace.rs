//! Reads a trace, and writes every kind of report.

#![no_main]

use hotframe_traces::profile::{Outputs, of_trace};
use libfuzzer_sys::Corpus;

/// The page shows the source files that a trace names, and these could name one in another folder.
const WAYS_OUT: [&str; 4] = ["\"/", "..", "\\/", "\\u002"];

fn profile(trace: &[u8]) -> Corpus {
    let text = String::from_utf8_lossy(trace);
    if WAYS_OUT.iter().any(|way| text.contains(way)) {
        return Corpus::Reject;
    }
    std::fs::write("trace.jsonl", trace).unwrap();
    let [json, html, flame] = ["out.json", "out.html", "out.svg"].map(|name| Some(name.into()));
    hotframe_fuzz::without_hanging(|| {
        if let Err(error) = of_trace("trace.jsonl".as_ref(), Outputs { json, html, flame }) {
            assert!(!matches!(error, hotframe_traces::Error::Write { .. }), "{error}");
        }
    });
    Corpus::Keep
}

hotframe_fuzz::target!(|trace| profile(trace));
