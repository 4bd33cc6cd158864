//! Records a run.
//!
//! ```text
//! spans -> layer -> recorder -> selection -> format -> file
//!          (any thread)       (the writing thread, unless it is the log)
//! ```

mod file;
mod json;
mod lines;
mod log;
mod perfetto;
mod recorder;
mod selection;

use std::path::{Path, PathBuf};

use hotframe_runtime::clock::Nanos;
use hotframe_runtime::{memory, output};

use file::TraceFile;
use lines::Lines;
use log::Log;
use perfetto::Perfetto;
use recorder::{Recorder, Writer};
use selection::Selector;

pub(crate) use lines::VERSION;
pub use selection::Selection;

use crate::event::{Change, Event, Kind};
use crate::layer::EventLayer;
use crate::{Error, Names, error, subscriber};

#[derive(Clone)]
pub enum Destination {
    /// Readable lines, on standard error.
    Log,
    Lines(PathBuf),
    Perfetto(PathBuf),
}

/// Turns events into text. Each `resume` that it is given is closed before `end`.
trait Format: Send {
    fn begin(&mut self, _out: &mut Vec<u8>, _program: &Path) {}

    fn event(&mut self, out: &mut Vec<u8>, event: &Event);

    fn end(&mut self, _out: &mut Vec<u8>, _t: Nanos, _status: i32) {}
}

/// Records the run that is about to start, and completes the trace on every way out of the process.
pub fn start(
    program: &Path,
    names: Names,
    destination: Destination,
    selection: Selection,
) -> Result<(), Error> {
    let names = &*Box::leak(Box::new(names));
    let selector = Selector::new(selection, names)?;
    let (format, path): (Box<dyn Format>, _) = match destination {
        Destination::Log => (Box::new(Log::new(names)), None),
        Destination::Lines(path) => (Box::new(Lines::new(names)), Some(path)),
        Destination::Perfetto(path) => (Box::new(Perfetto::new(names)), Some(path)),
    };
    let recorder = match path {
        Some(path) => {
            let file = TraceFile::new(crate::destination::create(&[&path], program)?.remove(0));
            Recorder::in_background(Writer::begin(selector, format, file, path, program)?)?
        }
        None => {
            let path = "the log".into();
            Recorder::in_step(Writer::begin(selector, format, output::Stderr, path, program)?)
        }
    };
    subscriber::install(EventLayer(
        #[inline(always)]
        |task, mut kind| {
            if let Kind::Coroutine { routine, change: Change::Suspend { at, .. }, .. } = &mut kind {
                *at = names.wait_site(*routine, *at);
            }
            recorder.record(task, kind);
        },
    ));
    memory::keep_spare();
    output::on_exit(|status| if recorder.end(status) { status } else { error::failing(status) });
    Ok(())
}
