//! The `.jsonl` format: one object a line.

use std::path::Path;

use hotframe_runtime::clock::Nanos;

use super::Format;
use super::json::{Hex, Quoted, append, quote};
use super::recorder::thread_name;
use crate::Names;
use crate::event::{Change, Compilation, Event, Kind, reason_name};

/// Rises only when a reader of the last version would misread a trace.
pub const VERSION: u32 = 1;

pub struct Lines {
    quoted: Quoted,
    /// By function.
    is_declared: Vec<bool>,
    threads: u32,
}

impl Lines {
    pub fn new(names: &'static Names) -> Self {
        let is_declared = vec![false; names.functions.len()];
        Self { quoted: Quoted::new(names), is_declared, threads: 0 }
    }

    fn declare(&mut self, out: &mut Vec<u8>, event: &Event, routine: u32) {
        let id = self.quoted.names.function_of(routine);
        if !std::mem::replace(&mut self.is_declared[id.0], true) {
            let function = &self.quoted.names.functions[id.0];
            open(out, event, "function");
            append!(out, r#","fn":"#, self.quoted.function(routine));
            append!(out, r#","at":"#, &*quote(&function.at));
            append!(out, r#","frame_bytes":"#, function.frame_bytes, "}\n");
        }
    }
}

#[inline(always)]
fn open(out: &mut Vec<u8>, event: &Event, name: &str) {
    append!(out, r#"{"t":"#, event.t, r#","event":""#, name);
    append!(out, r#"","thread":"#, event.thread, r#","task":"#, event.task);
}

impl Format for Lines {
    fn begin(&mut self, out: &mut Vec<u8>, program: &Path) {
        append!(out, r#"{"event":"header","version":"#, VERSION);
        append!(out, r#","hotframe":"#, &*quote(env!("CARGO_PKG_VERSION")));
        append!(out, r#","program":"#, &*quote(&program.to_string_lossy()), "}\n");
    }

    fn event(&mut self, out: &mut Vec<u8>, event: &Event) {
        self.threads = self.threads.max(event.thread);
        let (id, routine, change) = match event.kind {
            Kind::Coroutine { id, routine, change } => (id.get(), routine, change),
            Kind::Compile(Compilation { routine, trigger, count, ns, bytes }) => {
                self.declare(out, event, routine);
                open(out, event, "compile");
                append!(out, r#","fn":"#, self.quoted.function(routine));
                append!(out, r#","trigger":""#, trigger, r#"","count":"#, count);
                return append!(out, r#","ns":"#, ns, r#","bytes":"#, bytes, "}\n");
            }
            Kind::Park { ns } => {
                open(out, event, "park");
                return append!(out, r#","ns":"#, ns, "}\n");
            }
        };
        match change {
            Change::Create { parent, is_task, is_direct, at } => {
                self.declare(out, event, routine);
                open(out, event, "create");
                append!(out, r#","id":"#, id, r#","fn":"#, self.quoted.function(routine));
                let kind = if is_task { "task" } else { "coroutine" };
                append!(out, r#","parent":"#, parent, r#","kind":""#, kind);
                append!(out, r#"","direct":"#, if is_direct { "true" } else { "false" });
                append!(out, r#","at":"#, self.quoted.at(at), "}\n");
            }
            Change::Resume { state, tier, frame } => {
                open(out, event, "resume");
                append!(out, r#","id":"#, id, r#","state":"#, state, r#","tier":""#, tier.name());
                append!(out, r#"","frame":"#, Hex(frame), "}\n");
            }
            Change::Suspend { state, at, reason } => {
                open(out, event, "suspend");
                append!(out, r#","id":"#, id, r#","state":"#, state);
                append!(out, r#","at":"#, self.quoted.at(at));
                append!(out, r#","reason":""#, reason_name(reason), "\"}\n");
            }
            Change::Wake { by } => {
                open(out, event, "wake");
                append!(out, r#","id":"#, id, r#","by":"#, by, "}\n");
            }
            Change::Finish { outcome } => {
                open(out, event, "finish");
                append!(out, r#","id":"#, id, r#","outcome":""#, outcome, "\"}\n");
            }
        }
    }

    fn end(&mut self, out: &mut Vec<u8>, t: Nanos, status: i32) {
        let threads: serde_json::Value = (1..=self.threads).map(thread_name).collect();
        append!(out, r#"{"event":"end","t":"#, t, r#","status":"#, status);
        append!(out, r#","threads":"#, &*threads.to_string(), "}\n");
    }
}
