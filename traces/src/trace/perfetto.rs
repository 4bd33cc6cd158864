//! The `.json` format: Chrome's trace events, as Perfetto imports them.

use std::path::Path;

use hotframe_runtime::Reason;
use hotframe_runtime::clock::Nanos;
use hotframe_runtime::observe::Tier;
use rustc_hash::FxHashMap;

use super::Format;
use super::json::{Hex, Part, Quoted, append, quote};
use super::recorder::thread_name;
use crate::Names;
use crate::event::{Change, Compilation, CoroutineId, Event, Kind, reason_name};
use crate::limits::{COUNTER_PERIOD_NANOS, FINISHED_REMEMBERED};

struct Micros(Nanos);

impl Part for Micros {
    fn append_to(self, out: &mut Vec<u8>) {
        let mut fraction = itoa::Buffer::new();
        append!(out, self.0 / 1000, ".", &fraction.format(1000 + self.0 % 1000)[1..]);
    }
}

/// An instant on a track.
#[derive(Clone, Copy)]
struct Moment {
    tid: u32,
    t: Nanos,
}

#[derive(Default)]
struct Coroutine {
    routine: u32,
    step: Option<Step>,
    /// Just inside the end of its last step.
    last_seen: Option<Moment>,
    /// The name of the wait that has begun.
    wait: Option<&'static str>,
    /// Where the arrow to its next step starts.
    woken_from: Option<Moment>,
    is_ready: bool,
}

#[derive(Clone, Copy)]
struct Step {
    start: Moment,
    state: u16,
    tier: Tier,
    frame: u64,
}

pub struct Perfetto {
    quoted: Quoted,
    /// By thread. The compiler's track is at zero, whichever thread compiles.
    tids: FxHashMap<u32, u32>,
    live: FxHashMap<CoroutineId, Coroutine>,
    /// The last steps of recently finished coroutines: the newer, then the older.
    finished: [FxHashMap<CoroutineId, Moment>; 2],
    ready: u64,
    counted_at: Option<Nanos>,
    /// The last change that the counters do not show yet.
    changed_at: Option<Nanos>,
    /// When the last compilation ended.
    compiled_until: Nanos,
    flows: u64,
}

/// Starts an object, with the comma that parts it from the last. So a trace that is cut off
/// between writes lacks only its closing bracket, which importers forgive.
#[inline(always)]
fn open(out: &mut Vec<u8>, phase: &str, at: Moment) {
    append!(out, ",\n{\"ph\":\"", phase, r#"","pid":1,"tid":"#, at.tid, r#","ts":"#, Micros(at.t));
}

fn wait_edge(
    out: &mut Vec<u8>,
    phase: &str,
    at: Moment,
    id: CoroutineId,
    function: &str,
    why: &str,
) {
    open(out, phase, at);
    let unclosed_name = &function[..function.len() - 1];
    append!(out, r#","cat":"wait","id":"#, id.get(), r#","name":"#, unclosed_name, ": ", why, "\"");
}

impl Perfetto {
    pub fn new(names: &'static Names) -> Self {
        let (tids, live, finished, ready, counted_at, changed_at, compiled_until, flows) =
            Default::default();
        let quoted = Quoted::new(names);
        Self { quoted, tids, live, finished, ready, counted_at, changed_at, compiled_until, flows }
    }

    fn track(&mut self, out: &mut Vec<u8>, thread: u32) -> u32 {
        let next = self.tids.len() as u32 + 1;
        *self.tids.entry(thread).or_insert_with(|| {
            let name = if thread == 0 { "compiler".into() } else { thread_name(thread) };
            open(out, "M", Moment { tid: next, t: 0 });
            append!(out, r#","name":"thread_name","args":{"name":"#, &*quote(&name), "}}");
            next
        })
    }

    fn count(&mut self, out: &mut Vec<u8>, at: Moment) {
        self.counted_at = Some(at.t);
        for (name, value) in [("live", self.live.len() as u64), ("ready", self.ready)] {
            open(out, "C", at);
            append!(out, r#","name":""#, name, r#"","args":{"coroutines":"#, value, "}}");
        }
    }

    /// An instant in the waker's step, or failing that in its last one.
    fn origin(&self, waker: CoroutineId, t: Nanos) -> Option<Moment> {
        match self.live.get(&waker) {
            Some(live) => live.step.map(|step| Moment { t, ..step.start }).or(live.last_seen),
            None => self.finished.iter().find_map(|ended| ended.get(&waker).copied()),
        }
    }

    fn change(
        &mut self,
        out: &mut Vec<u8>,
        at: Moment,
        id: CoroutineId,
        routine: u32,
        change: Change,
    ) {
        let origin = match change {
            Change::Wake { by: Some(waker) } => self.origin(waker, at.t),
            _ => None,
        };
        let it = self.live.entry(id).or_insert_with(|| Coroutine { routine, ..Default::default() });
        let was_ready = std::mem::take(&mut it.is_ready);
        let function = self.quoted.function(routine);
        match change {
            Change::Create { .. } => it.is_ready = true,
            Change::Wake { .. } => (it.is_ready, it.woken_from) = (true, origin),
            Change::Resume { state, tier, frame } => {
                it.step = Some(Step { start: at, state, tier, frame });
                if let Some(why) = it.wait.take() {
                    wait_edge(out, "e", at, id, function, why);
                    append!(out, "}");
                }
            }
            Change::Suspend { at: site, reason, .. } => {
                it.end_step(out, at, id, function, &mut self.flows);
                it.is_ready = reason == Some(Reason::Yield);
                it.wait = reason.map(|_| reason_name(reason));
                if let Some(why) = it.wait {
                    wait_edge(out, "b", at, id, function, why);
                    append!(out, r#","args":{"at":"#, self.quoted.at(site), "}}");
                }
            }
            Change::Finish { .. } => it.end_step(out, at, id, function, &mut self.flows),
        }
        self.ready = self.ready + u64::from(it.is_ready) - u64::from(was_ready);
        if let Change::Finish { .. } = change {
            self.retire(id);
        }
    }

    fn retire(&mut self, id: CoroutineId) {
        if self.finished[0].len() == FINISHED_REMEMBERED {
            self.finished.swap(0, 1);
            self.finished[0].clear();
        }
        self.finished[0].extend(self.live.remove(&id).and_then(|it| Some((id, it.last_seen?))));
    }

    fn compiled(&mut self, out: &mut Vec<u8>, end: Nanos, compilation: Compilation) {
        let Compilation { routine, trigger, count, ns, bytes } = compilation;
        let start = end.saturating_sub(ns).max(std::mem::replace(&mut self.compiled_until, end));
        let at = Moment { tid: self.track(out, 0), t: start };
        open(out, "X", at);
        append!(out, r#","dur":"#, Micros(end - start), r#","cat":"compile","name":"#);
        append!(out, &*quote(&format!("compile {}", self.quoted.names.name_of(routine))));
        append!(out, r#","args":{"trigger":""#, trigger, r#"","count":"#, count);
        append!(out, r#","bytes":"#, bytes, "}}");
    }
}

impl Coroutine {
    fn end_step(
        &mut self,
        out: &mut Vec<u8>,
        end: Moment,
        id: CoroutineId,
        name: &str,
        flows: &mut u64,
    ) {
        let Some(Step { start, state, tier, frame }) = self.step.take() else { return };
        open(out, "X", start);
        append!(out, r#","dur":"#, Micros(end.t - start.t), r#","cat":"resume","name":"#, name);
        append!(out, r#","args":{"id":"#, id.get(), r#","state":"#, state);
        append!(out, r#","tier":""#, tier.name(), r#"","frame":"#, Hex(frame), "}}");
        self.last_seen = Some(Moment { t: start.t.max(end.t - 1), ..end });
        if let Some(origin) = self.woken_from.take() {
            *flows += 1;
            open(out, "s", origin);
            append!(out, r#","cat":"wake","name":"wake","id":"#, *flows, "}");
            open(out, "f", start);
            append!(out, r#","cat":"wake","name":"wake","bp":"e","id":"#, *flows, "}");
        }
    }
}

impl Format for Perfetto {
    fn begin(&mut self, out: &mut Vec<u8>, program: &Path) {
        append!(out, r#"[{"ph":"M","pid":1,"tid":1,"ts":0,"name":"process_name","args":{"name":"#);
        append!(out, &*quote(&program.to_string_lossy()), "}}");
        // `main` comes first, even if its code is compiled before it starts.
        self.track(out, super::recorder::this_thread());
    }

    fn event(&mut self, out: &mut Vec<u8>, event: &Event) {
        if let Kind::Compile(compilation) = event.kind {
            return self.compiled(out, event.t, compilation);
        }
        let at = Moment { tid: self.track(out, event.thread), t: event.t };
        let is_due = self.counted_at.is_none_or(|last| at.t - last >= COUNTER_PERIOD_NANOS);
        // What the counters have missed is told before a quiet spell, not after it.
        if is_due && let Some(t) = self.changed_at.take() {
            self.count(out, Moment { t, ..at });
        }
        match event.kind {
            Kind::Coroutine { id, routine, change } => {
                self.change(out, at, id, routine, change);
                self.changed_at = Some(at.t);
            }
            Kind::Park { ns } => {
                open(out, "X", Moment { t: at.t.saturating_sub(ns), ..at });
                append!(out, r#","dur":"#, Micros(ns.min(at.t)), r#","cat":"poll","name":"poll"}"#);
            }
            Kind::Compile(_) => {}
        }
    }

    fn end(&mut self, out: &mut Vec<u8>, t: Nanos, _: i32) {
        let at = Moment { tid: 1, t };
        if let Some(t) = self.changed_at {
            self.count(out, Moment { t, ..at });
        }
        for (&id, coroutine) in &self.live {
            if let Some(why) = coroutine.wait {
                wait_edge(out, "e", at, id, self.quoted.function(coroutine.routine), why);
                append!(out, "}");
            }
        }
        append!(out, "]\n");
    }
}
