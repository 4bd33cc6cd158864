//! The readable log: a line an event, with nested steps indented.

use std::io::Write;

use rustc_hash::FxHashMap;

use super::Format;
use super::recorder::thread_name;
use crate::Names;
use crate::duration::Brief;
use crate::event::{Change, Compilation, CoroutineId, Event, Kind, reason_name};
use crate::limits::MAX_LOG_INDENT;
use crate::names::printable;

pub struct Log {
    names: &'static Names,
    /// Of the unfinished coroutines.
    routines: FxHashMap<CoroutineId, u32>,
    /// How many steps are open on each thread.
    depths: FxHashMap<u32, usize>,
    /// A waker has often just finished.
    last_finished: Option<(CoroutineId, u32)>,
}

impl Log {
    pub fn new(names: &'static Names) -> Self {
        let (routines, depths, last_finished) = Default::default();
        Self { names, routines, depths, last_finished }
    }

    fn label(&self, id: CoroutineId) -> String {
        let finished = self.last_finished.filter(|&(last, _)| last == id).map(|(_, it)| it);
        let routine = self.routines.get(&id).copied().or(finished);
        format!("{}#{id}", routine.map_or("", |routine| self.names.name_of(routine)))
    }

    fn describe(&mut self, id: CoroutineId, routine: u32, change: Change) -> (&str, String) {
        self.routines.insert(id, routine);
        let (names, who) = (self.names, self.label(id));
        match change {
            Change::Create { is_task, at, .. } => {
                let kind = if is_task { ", a task," } else { "" };
                ("create", format!("{who}{kind} at {}", names.at(at)))
            }
            Change::Resume { state, tier, frame } => {
                ("resume", format!("{who} [{}] in state {state}, frame {frame:#x}", tier.name()))
            }
            Change::Suspend { at, reason, .. } => {
                ("suspend", format!("{who} for {} at {}", reason_name(reason), names.at(at)))
            }
            Change::Wake { by: Some(by) } => ("wake", format!("{who} by {}", self.label(by))),
            Change::Wake { by: None } => ("wake", who),
            Change::Finish { outcome } => {
                self.last_finished = self.routines.remove_entry(&id);
                ("finish", format!("{who}: {outcome}"))
            }
        }
    }

    fn indent(&mut self, event: &Event) -> usize {
        let depth = self.depths.entry(event.thread).or_default();
        let before = *depth;
        match event.kind {
            Kind::Coroutine { change: Change::Resume { .. }, .. } => *depth += 1,
            Kind::Coroutine { change: Change::Suspend { .. } | Change::Finish { .. }, .. } => {
                *depth -= 1;
            }
            _ => {}
        }
        2 * before.min(*depth).min(MAX_LOG_INDENT)
    }
}

impl Format for Log {
    fn event(&mut self, out: &mut Vec<u8>, event: &Event) {
        let (millis, thread) = (event.t as f64 / 1e6, thread_name(event.thread));
        let indent = self.indent(event);
        let (verb, rest) = match event.kind {
            Kind::Coroutine { id, routine, change } => self.describe(id, routine, change),
            Kind::Compile(Compilation { routine, trigger, count, ns, bytes }) => {
                let (name, time) = (self.names.name_of(routine), Brief(ns));
                let unit = if trigger == "loop" { "turns of a loop" } else { trigger };
                ("compile", format!("{name} after {count} {unit}: {bytes} bytes in {time}"))
            }
            Kind::Park { ns } => ("park", format!("for {}", Brief(ns))),
        };
        let rest = printable(&rest);
        writeln!(out, "{millis:>10.3} ms  {thread:<10} {:indent$}{verb} {rest}", "")
            .expect("a vector takes any text");
    }
}
