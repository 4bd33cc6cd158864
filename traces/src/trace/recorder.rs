//! Puts the events of all threads in one order, and has them written.

use std::cell::Cell;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::{self, JoinHandle};

use hotframe_runtime::clock::{Clock, Nanos};
use hotframe_runtime::output;
use hotframe_runtime::sync::lock;

use super::{Format, Selector};
use crate::Error;
use crate::event::{Event, Kind};
use crate::limits::{BATCH_EVENTS, MAX_QUEUED_BATCHES, MAX_WRITE_DELAY};

static THREAD_NAMES: Mutex<Vec<String>> = Mutex::new(Vec::new());

thread_local! {
    static THREAD: Cell<u32> = const { Cell::new(0) };
}

pub fn this_thread() -> u32 {
    if THREAD.get() == 0 {
        let mut names = lock(&THREAD_NAMES);
        names.push(thread::current().name().unwrap_or("thread").into());
        THREAD.set(names.len() as u32);
    }
    THREAD.get()
}

pub fn thread_name(thread: u32) -> String {
    lock(&THREAD_NAMES)[thread as usize - 1].clone()
}

/// Where a trace is written.
pub trait TraceOutput: Write + Send {
    fn close(self: Box<Self>) -> io::Result<()>;
}

impl TraceOutput for output::Stderr {
    fn close(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}

pub struct Writer {
    selector: Selector,
    format: Box<dyn Format>,
    text: Vec<u8>,
    file: Box<dyn TraceOutput>,
    path: PathBuf,
    failure: Option<io::ErrorKind>,
}

impl Writer {
    pub(super) fn begin(
        selector: Selector,
        mut format: Box<dyn Format>,
        mut file: impl TraceOutput + 'static,
        path: PathBuf,
        program: &Path,
    ) -> Result<Self, Error> {
        let mut text = Vec::new();
        format.begin(&mut text, program);
        file.write_all(&text).map_err(Error::writing(&path))?;
        text.clear();
        Ok(Self { selector, format, text, file: Box::new(file), path, failure: None })
    }

    fn write(&mut self, events: &[Event]) {
        if self.failure.is_none() {
            let Self { selector, format, text, .. } = self;
            for event in events {
                selector.offer(event, |event| format.event(text, event));
            }
            self.flush();
        }
    }

    /// After a failure the program runs on untraced.
    fn flush(&mut self) {
        if self.failure.is_none()
            && let Err(error) = self.file.write_all(&self.text)
        {
            self.failure = Some(error.kind());
            Error::writing(&self.path)(error).report();
        }
        self.text.clear();
    }

    /// Whether all was written, or at least all that the reader wanted.
    fn end(mut self, t: Nanos, status: i32) -> bool {
        for (count, event) in self.selector.remainder(t).enumerate() {
            self.format.event(&mut self.text, &event);
            if count.is_multiple_of(BATCH_EVENTS) {
                self.flush();
            }
        }
        self.format.end(&mut self.text, t, status);
        self.flush();
        if self.failure.is_none()
            && let Err(error) = self.file.close()
        {
            Error::writing(&self.path)(error).report();
            return false;
        }
        matches!(self.failure, None | Some(io::ErrorKind::BrokenPipe))
    }
}

pub struct Recorder {
    clock: Clock,
    is_in_step: bool,
    stream: Mutex<Stream>,
}

struct Stream {
    /// The time of the last event. No two have the same, so slices nest without ties.
    t: Nanos,
    outlet: Outlet,
}

enum Outlet {
    InStep(Box<Writer>),
    Background { batch: Vec<Event>, queue: SyncSender<Vec<Event>>, thread: JoinHandle<Writer> },
    Closed,
}

impl Recorder {
    fn new(outlet: Outlet) -> &'static Self {
        let is_in_step = matches!(outlet, Outlet::InStep(_));
        let stream = Mutex::new(Stream { t: 0, outlet });
        Box::leak(Box::new(Self { clock: Clock::new(false), is_in_step, stream }))
    }

    /// Writes each event as it happens, in its place among the program's own output.
    pub fn in_step(writer: Writer) -> &'static Self {
        Self::new(Outlet::InStep(writer.into()))
    }

    pub fn in_background(writer: Writer) -> Result<&'static Self, Error> {
        let recorder = Self::new(Outlet::Closed);
        let (queue, batches) = mpsc::sync_channel(MAX_QUEUED_BATCHES);
        let thread = thread::Builder::new().name("trace".into());
        let thread = thread.spawn(|| recorder.serve(batches, writer)).map_err(Error::Thread)?;
        lock(&recorder.stream).outlet = Outlet::Background { batch: Vec::new(), queue, thread };
        Ok(recorder)
    }

    fn now(&self, stream: &mut Stream) -> Nanos {
        stream.t = (stream.t + 1).max(self.clock.real());
        stream.t
    }

    #[inline(always)]
    pub fn record(&self, task: u64, kind: Kind) {
        if self.is_in_step {
            output::flush_before_stderr();
        }
        let mut stream = lock(&self.stream);
        let event = Event { t: self.now(&mut stream), thread: this_thread(), task, kind };
        match &mut stream.outlet {
            Outlet::InStep(writer) => writer.write(&[event]),
            Outlet::Background { batch, queue, .. } => {
                batch.push(event);
                if batch.len() == BATCH_EVENTS {
                    // Filling the next batch once fetches it from the writer's core in one sweep.
                    let next = vec![batch[0]; BATCH_EVENTS];
                    // If the thread has died, `end` finds out.
                    let _ = queue.send(std::mem::replace(batch, next));
                    batch.clear();
                }
            }
            Outlet::Closed => {}
        }
    }

    fn serve(&self, batches: Receiver<Vec<Event>>, mut writer: Writer) -> Writer {
        loop {
            match batches.recv_timeout(MAX_WRITE_DELAY) {
                Ok(batch) => writer.write(&batch),
                Err(RecvTimeoutError::Timeout) => self.hurry(),
                Err(RecvTimeoutError::Disconnected) => return writer,
            }
        }
    }

    /// Queues a batch that is not full. It never waits, since the lock's holder may be waiting too.
    fn hurry(&self) {
        if let Ok(mut stream) = self.stream.try_lock()
            && let Outlet::Background { batch, queue, .. } = &mut stream.outlet
            && !batch.is_empty()
            && queue.try_send(batch.clone()).is_ok()
        {
            batch.clear();
        }
    }

    /// Completes the trace, and says whether it is whole. Later events are ignored.
    pub fn end(&self, status: i32) -> bool {
        // The lock stays held, so that threads which are still running stop at their next event.
        let mut stream = lock(&self.stream);
        let t = self.now(&mut stream);
        let outlet = std::mem::replace(&mut stream.outlet, Outlet::Closed);
        std::mem::forget(stream);
        match outlet {
            Outlet::InStep(writer) => writer.end(t, status),
            Outlet::Background { batch, queue, thread } => {
                let _ = queue.send(batch);
                drop(queue);
                thread.join().is_ok_and(|writer| writer.end(t, status))
            }
            Outlet::Closed => true,
        }
    }
}
