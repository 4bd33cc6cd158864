//! The `profile` command.

use std::path::PathBuf;

use clap::Args;
use hotframe_lang::lower::Purpose;
use hotframe_traces::Error;
use hotframe_traces::profile::{self, Outputs, SourceFile};

use crate::cli::RunOptions;
use crate::engine::{Compiled, Refused};

#[derive(Args)]
pub struct ProfileOptions {
    /// Also write the profile as JSON
    #[arg(long, value_name = "OUT")]
    json: Option<PathBuf>,

    /// Also write a report that opens in a browser
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,

    /// Also write a flame graph of await chains, as SVG
    #[arg(long, value_name = "OUT")]
    flame: Option<PathBuf>,

    #[command(flatten)]
    run: RunOptions,
}

pub fn profile(ProfileOptions { json, html, flame, run }: ProfileOptions) -> Result<(), Refused> {
    let (outputs, file) = (Outputs { json, html, flame }, run.file());
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    if extension == "jsonl" {
        return Ok(profile::of_trace(file, outputs)?);
    } else if extension == "json" {
        return Err(Error::PerfettoTrace(file.into()).into());
    }
    let compiled = Compiled::new(file, Purpose::Profile)?;
    let sources = compiled.sources.iter().filter(|(_, source)| !source.is_library);
    let sources =
        sources.map(|(_, it)| SourceFile { path: it.path.clone(), text: it.text.to_string() });
    profile::start(file, compiled.names(), sources.collect(), outputs)?;
    compiled.run(run)
}
