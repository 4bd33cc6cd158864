//! The `trace` command.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use hotframe_lang::lower::Purpose;
use hotframe_traces::trace::{self, Destination, Selection};

use crate::cli::RunOptions;
use crate::engine::{Compiled, Refused};

#[derive(Args)]
pub struct TraceOptions {
    /// Where to write: a .jsonl file, or a .json file for Perfetto [default: a readable log on
    /// standard error]
    #[arg(short, long, value_name = "OUT", value_parser = PathBufValueParser::new().try_map(destination))]
    output: Option<Destination>,

    /// Keep only the events of this function; may be given several times
    #[arg(long, value_name = "FUNCTION", value_delimiter = ',')]
    only: Vec<String>,

    /// Keep only the last N events, and write them when the program ends
    #[arg(long, value_name = "N")]
    last: Option<NonZeroUsize>,

    #[command(flatten)]
    run: RunOptions,
}

fn destination(path: PathBuf) -> Result<Destination, &'static str> {
    match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "jsonl" => Ok(Destination::Lines(path)),
        Some(extension) if extension == "json" => Ok(Destination::Perfetto(path)),
        _ => Err("the name must end in .jsonl, or in .json for Perfetto"),
    }
}

pub fn trace(TraceOptions { output, only, last, run }: TraceOptions) -> Result<(), Refused> {
    let compiled = Compiled::new(run.file(), Purpose::Trace)?;
    let destination = output.unwrap_or(Destination::Log);
    trace::start(run.file(), compiled.names(), destination, Selection { only, last })?;
    compiled.run(run)
}

impl From<hotframe_traces::Error> for Refused {
    fn from(error: hotframe_traces::Error) -> Self {
        error.report();
        Self
    }
}
