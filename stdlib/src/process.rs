//! Child processes. Each has a thread that reaps it and, if its output is captured, one that drains
//! that. So no child is left a zombie or stuck on a full pipe, whatever guest code does.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock};

use hotframe_runtime::heap::{NewResource, Resource, Str, Text};
use hotframe_runtime::native::{Native, TicketRef};
use hotframe_runtime::offload::Promise;
use hotframe_runtime::sync::lock;
use hotframe_runtime::{Context, Reason, Ticket, children, natives, output};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use crate::failure::record;
use crate::limits::{MAX_WHOLE_BYTES, MINDER_STACK_BYTES, READ_BYTES};
use crate::system::os_text;

pub fn natives() -> Vec<Native> {
    natives![
        command_new,
        command_add_argument,
        command_capture_output,
        command_start,
        process_ended,
        process_status,
        process_output_ended,
        process_output,
        process_cancel_wait,
        process_kill,
        process_close,
    ]
    .into()
}

/// The status of a child that something else has reaped.
const UNKNOWN_STATUS: i32 = -1;

struct CommandBuilder(Mutex<CommandOptions>);

impl Resource for CommandBuilder {}

#[derive(Clone)]
struct CommandOptions {
    program: OsString,
    arguments: Vec<OsString>,
    captures_output: bool,
}

#[derive(Default)]
struct Process {
    child: Option<Arc<Mutex<Child>>>,
    shared: Arc<SharedState>,
}

impl Resource for Process {}

/// What the threads that serve a child share with guest code.
#[derive(Default)]
struct SharedState {
    status: OnceLock<i32>,
    exited: Event,
    /// `None` if the output is not captured, or is discarded.
    output: Mutex<Option<Vec<u8>>>,
    output_ended: Event,
}

impl Process {
    fn start(options: CommandOptions) -> io::Result<Self> {
        let mut command = Command::new(options.program);
        command.args(options.arguments);
        // What the child writes to the streams that it inherits must follow what has been printed.
        if options.captures_output {
            command.stdout(Stdio::piped());
            output::flush_before_stderr();
        } else {
            output::flush_blocking();
        }
        let mut child = children::spawn(command)?;
        let pipe = child.stdout.take();
        let child = Arc::new(Mutex::new(child));
        let process = Self { child: Some(child.clone()), shared: Arc::default() };
        if let Err(error) = process.spawn_monitors(child.clone(), pipe) {
            let mut child = lock(&child);
            let _ = child.kill().and_then(|()| child.wait());
            return Err(error);
        }
        Ok(process)
    }

    /// A child may run for ever, so waiting for it takes no offload worker.
    fn spawn_monitors(
        &self,
        child: Arc<Mutex<Child>>,
        pipe: Option<ChildStdout>,
    ) -> io::Result<()> {
        let thread =
            || std::thread::Builder::new().name("child".into()).stack_size(MINDER_STACK_BYTES);
        let shared = self.shared.clone();
        if let Some(pipe) = pipe {
            *lock(&shared.output) = Some(Vec::new());
            thread().spawn(move || shared.drain_output(pipe))?;
        } else {
            shared.output_ended.set();
        }
        let shared = self.shared.clone();
        thread().spawn(move || shared.reap_child(&child)).map(drop)
    }

    fn discard_output(&self) {
        *lock(&self.shared.output) = None;
        self.shared.output_ended.set();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.discard_output();
    }
}

impl SharedState {
    fn reap_child(&self, child: &Mutex<Child>) {
        let pid = Pid::from_child(&lock(child));
        // The child is only reaped under the lock, so `kill` never meets a reused number.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let _ = retry_on_intr(|| waitid(WaitId::Pid(pid), options));
        let status = lock(child).wait().ok();
        let code = status.and_then(|status| status.code().or(status.signal().map(|it| 128 + it)));
        self.status.get_or_init(|| code.unwrap_or(UNKNOWN_STATUS));
        self.exited.set();
    }

    /// Reads to the end if the output is discarded. Otherwise it stops past the limit, which closes
    /// the pipe on the child.
    fn drain_output(&self, pipe: ChildStdout) {
        let mut chunk = vec![0; READ_BYTES];
        loop {
            // Reading a pipe fails only by being interrupted.
            let count = retry_on_intr(|| rustix::io::read(&pipe, &mut chunk[..])).unwrap_or(0);
            let length = lock(&self.output).as_mut().map_or(0, |output| {
                let room = MAX_WHOLE_BYTES + 1 - output.len();
                output.extend_from_slice(&chunk[..count.min(room)]);
                output.len()
            });
            if count == 0 || length > MAX_WHOLE_BYTES {
                break;
            }
        }
        self.output_ended.set();
    }
}

/// A flag that is set once, and the waits for it.
#[derive(Default)]
struct Event(Mutex<EventState>);

#[derive(Default)]
struct EventState {
    is_set: bool,
    /// By the promise's id. Each has a sequence number, so that they wake in order.
    waiters: HashMap<i64, (u64, Promise)>,
    next_sequence_number: u64,
}

impl Event {
    /// The ticket settles once the flag is set.
    fn add_waiter(&self, cx: &Context) -> Ticket {
        let mut state = lock(&self.0);
        if state.is_set {
            return Ticket::settled(cx, Reason::Process, 0);
        }
        let (ticket, promise) = Promise::new(cx, Reason::Process);
        let sequence_number = state.next_sequence_number;
        state.next_sequence_number += 1;
        state.waiters.insert(promise.get_id(), (sequence_number, promise));
        ticket
    }

    fn remove_waiter(&self, promise_id: i64) {
        lock(&self.0).waiters.remove(&promise_id);
    }

    fn set(&self) {
        // The lock is held throughout, so once a woken task has removed its wait, no hold is left.
        let mut state = lock(&self.0);
        state.is_set = true;
        let mut waiters: Vec<_> = std::mem::take(&mut state.waiters).into_values().collect();
        waiters.sort_unstable_by_key(|&(sequence_number, _)| sequence_number);
        waiters.into_iter().for_each(|(_, promise)| promise.keep(0));
    }
}

fn command_new(_: &Context, program: Str) -> NewResource<CommandBuilder> {
    let program = os_text(&program).into();
    let options = CommandOptions { program, arguments: Vec::new(), captures_output: false };
    NewResource(CommandBuilder(Mutex::new(options)))
}

fn command_add_argument(_: &Context, builder: &CommandBuilder, argument: Str) {
    lock(&builder.0).arguments.push(os_text(&argument).into());
}

fn command_capture_output(_: &Context, builder: &CommandBuilder) {
    lock(&builder.0).captures_output = true;
}

/// Can fail.
fn command_start(_: &Context, builder: &CommandBuilder) -> NewResource<Process> {
    let options = lock(&builder.0).clone();
    NewResource(record(Process::start(options)).unwrap_or_default())
}

fn process_ended(cx: &Context, process: &Process) -> Ticket {
    process.shared.exited.add_waiter(cx)
}

/// The exit status of a child that has ended, or 128 more than the signal that ended it.
fn process_status(_: &Context, process: &Process) -> i32 {
    process.shared.status.get().copied().unwrap_or(UNKNOWN_STATUS)
}

fn process_output_ended(cx: &Context, process: &Process) -> Ticket {
    process.shared.output_ended.add_waiter(cx)
}

/// All of the output, once it has ended. Can fail.
fn process_output(cx: &Context, process: &Process) -> Text {
    let output = match &*lock(&process.shared.output) {
        Some(output) if output.len() <= MAX_WHOLE_BYTES => Ok(Text::new(cx, output)),
        Some(_) => Err(io::Error::other(format!("it is longer than {MAX_WHOLE_BYTES} bytes"))),
        None => Err(io::Error::other("it was not captured, or the process is closed")),
    };
    record(output).unwrap_or(Text::EMPTY)
}

/// Follows each `process_ended` and `process_output_ended`, whether the wait ended or was cancelled.
fn process_cancel_wait(_: &Context, process: &Process, ticket: TicketRef) {
    let promise_id = Promise::get_id_for(ticket);
    process.shared.exited.remove_waiter(promise_id);
    process.shared.output_ended.remove_waiter(promise_id);
}

fn process_kill(_: &Context, process: &Process) {
    // A child that has already ended needs no killing.
    let _ = process.child.as_ref().map(|child| lock(child).kill());
}

/// Discards the output so far, and all that follows. The child runs on.
fn process_close(_: &Context, process: &Process) {
    process.discard_output();
}
