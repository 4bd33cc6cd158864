//! Profiles a run, or a recorded trace.

mod flame;
mod page;
mod replay;
mod report;
mod table;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use hotframe_runtime::clock::Clock;
use hotframe_runtime::observe::profile as counters;
use hotframe_runtime::sync::lock;
use hotframe_runtime::{descriptor, memory, output};

use report::{Compiled, Report};

use crate::event::Kind;
use crate::layer::EventLayer;
use crate::{Error, Names, destination, error, subscriber};

/// The files to write besides the table on standard error.
pub struct Outputs {
    pub json: Option<PathBuf>,
    pub html: Option<PathBuf>,
    pub flame: Option<PathBuf>,
}

#[derive(serde::Serialize)]
pub struct SourceFile {
    pub path: String,
    pub text: String,
}

type Render = fn(&Report, &mut dyn Write) -> io::Result<()>;

struct Files(Vec<(PathBuf, File, Render)>);

impl Files {
    fn create(Outputs { json, html, flame }: Outputs, input: &Path) -> Result<Self, Error> {
        let wanted = [(json, write_json as Render), (html, page::write), (flame, flame::write)];
        let wanted = wanted.into_iter().filter_map(|(path, render)| Some((path?, render)));
        let wanted: Vec<_> = wanted.collect();
        let paths: Vec<_> = wanted.iter().map(|(path, _)| path.as_path()).collect();
        let files = destination::create(&paths, input)?.into_iter().zip(wanted);
        Ok(Self(files.map(|(file, (path, render))| (path, file, render)).collect()))
    }

    /// Writes every file that it can, and gives the first failure.
    fn write(self, report: &Report) -> Result<(), Error> {
        let write = |(path, file, render): (PathBuf, File, Render)| {
            let mut file = BufWriter::new(file);
            let written = render(report, &mut file).and_then(|()| Ok(file.into_inner()?));
            written.and_then(descriptor::close).map_err(Error::writing(&path))
        };
        let results: Vec<_> = self.0.into_iter().map(write).collect();
        // Last, since a closed or stalled standard error is no reason to lose the files.
        let _ = output::Stderr.write_all(table::Table(report).to_string().as_bytes());
        results.into_iter().collect()
    }
}

fn write_json(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, report)?;
    writeln!(out)
}

/// Profiles the run that is about to start, and reports on every way out of the process.
pub fn start(
    program: &Path,
    names: Names,
    sources: Vec<SourceFile>,
    outputs: Outputs,
) -> Result<(), Error> {
    static COMPILED: Mutex<Vec<Compiled>> = Mutex::new(Vec::new());

    let keeps_timeline = outputs.html.is_some();
    let files = Files::create(outputs, program)?;
    let (clock, stop) =
        (Clock::new(false), counters::start(keeps_timeline).map_err(Error::Thread)?);
    subscriber::install(EventLayer(move |_, kind| {
        if let Kind::Compile(compilation) = kind {
            lock(&COMPILED).push(Compiled::new(clock.real(), compilation));
        }
    }));
    let program = program.to_string_lossy().into_owned();
    memory::keep_spare();
    output::on_exit(move |status| {
        let report = Report::new(program, stop(), names, &lock(&COMPILED), sources);
        files.write(&report).inspect_err(Error::report).map_or(error::failing(status), |()| status)
    });
    Ok(())
}

pub fn of_trace(trace: &Path, outputs: Outputs) -> Result<(), Error> {
    let report = replay::read(trace, outputs.html.is_some())?;
    Files::create(outputs, trace)?.write(&report)
}
