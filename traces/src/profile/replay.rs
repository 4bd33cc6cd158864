//! Reads a `.jsonl` trace, and counts it as a live run is counted.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use hotframe_runtime::clock::Nanos;
use hotframe_runtime::observe::Wait;
use hotframe_runtime::observe::profile::{ChainId, Ledger, PlaceId, Running, Tally};
use hotframe_runtime::{Position, Reason, Site, Symbols};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::SourceFile;
use super::report::{Compiled, Report};
use crate::destination::is_program;
use crate::event::{self, Compilation, TRIGGERS};
use crate::limits::{MAX_LINE_BYTES, MAX_TRACE_NANOS};
use crate::names::Function;
use crate::trace::VERSION;
use crate::{Error, Names};

/// The fields of every kind of line. Unknown ones are skipped, so later releases may add some.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Line<'a> {
    #[serde(borrow)]
    event: Cow<'a, str>,
    t: Nanos,
    thread: u64,
    id: u64,
    #[serde(borrow, rename = "fn")]
    function: Cow<'a, str>,
    #[serde(borrow)]
    at: Cow<'a, str>,
    frame_bytes: u32,
    parent: Option<u64>,
    direct: bool,
    /// No line has two of these.
    #[serde(borrow, alias = "tier", alias = "reason", alias = "trigger")]
    kind: Cow<'a, str>,
    count: u32,
    ns: Nanos,
    bytes: u32,
    threads: Vec<String>,
}

#[derive(Deserialize)]
struct Header {
    event: String,
    version: u64,
    #[serde(default)]
    program: String,
}

struct Coroutine {
    /// `None` while it runs.
    place: Option<PlaceId>,
    chain: Option<ChainId>,
    /// The coroutine that awaits it directly.
    caller: Option<u64>,
}

struct Thread {
    tally: Tally,
    open: Vec<(u64, Running)>,
}

struct Replay {
    ledger: &'static Ledger,
    threads: FxHashMap<u64, Thread>,
    live: FxHashMap<u64, Coroutine>,
    functions: Vec<Function>,
    function_ids: FxHashMap<String, u32>,
    sites: Sites,
    compiled: Vec<Compiled>,
    now: Nanos,
    /// The last line gives them.
    thread_names: Option<Vec<String>>,
}

#[derive(Default)]
struct Sites {
    positions: Vec<Position>,
    ids: FxHashMap<String, Site>,
}

impl Sites {
    fn intern(&mut self, at: &str) -> Option<Site> {
        if let Some(&site) = self.ids.get(at) {
            return Some(site);
        }
        let (rest, column) = at.rsplit_once(':')?;
        let (file, line) = rest.rsplit_once(':')?;
        let (line, column) = (line.parse().ok()?, column.parse().ok()?);
        let site = Site(self.positions.len() as u32);
        self.positions.push(Position { function: String::new(), file: file.into(), line, column });
        self.ids.insert(at.into(), site);
        Some(site)
    }

    /// A trace holds no source, so this is what the files say now. It may name any path, and only
    /// programs belong in a report.
    fn read_sources(&self) -> Vec<SourceFile> {
        let paths: BTreeSet<_> = self.positions.iter().map(|position| &position.file).collect();
        let read = |path: &String| {
            Some(SourceFile { path: path.clone(), text: fs::read_to_string(path).ok()? })
        };
        paths.into_iter().filter(|path| is_program(path.as_ref())).filter_map(read).collect()
    }
}

impl Symbols for Sites {
    fn positions(&self, site: Site) -> Vec<Position> {
        vec![self.positions[site.0 as usize].clone()]
    }

    fn panic_heading(&self, _: Option<&Position>, message: &str) -> String {
        message.into()
    }
}

impl Replay {
    /// `None` if the line does not fit what came before it.
    fn apply(&mut self, line: Line) -> Option<()> {
        self.now = self.now.max(Some(line.t).filter(|&t| t <= MAX_TRACE_NANOS)?);
        match &*line.event {
            "function" => {
                self.sites.intern(&line.at)?;
                let (name, at) = (line.function.into_owned(), line.at.into_owned());
                self.function_ids.insert(name.clone(), self.functions.len() as u32);
                let frame_bytes = line.frame_bytes;
                self.functions.push(Function {
                    name,
                    at,
                    frame_bytes,
                    is_async: true,
                    is_plain: false,
                });
            }
            "compile" => {
                let Line { t, count, ns, bytes, .. } = line;
                let routine = *self.function_ids.get(&*line.function)?;
                let trigger = event::word_among(TRIGGERS, &line.kind).unwrap_or("other");
                self.compiled
                    .push(Compiled::new(t, Compilation { routine, trigger, count, ns, bytes }));
            }
            "create" | "resume" | "suspend" | "finish" => return self.step(&line),
            "end" => self.thread_names = Some(line.threads),
            "" => return None,
            _ => {}
        }
        Some(())
    }

    fn step(&mut self, line: &Line) -> Option<()> {
        let Thread { tally, open } = self.threads.entry(line.thread).or_insert_with(|| Thread {
            tally: self.ledger.tally(line.thread.to_string()),
            open: Vec::new(),
        });
        tally.advance(line.t, open.last_mut().map(|(_, running)| running));
        if line.event == "create" {
            let function = *self.function_ids.get(&*line.function)?;
            let maker = line.parent.filter(|_| line.kind != "task");
            let chain = maker.and_then(|maker| self.live.get(&maker)?.chain);
            let (place, caller) =
                (tally.create(Some(function), chain), maker.filter(|_| line.direct));
            self.live.insert(line.id, Coroutine { place: Some(place), chain: None, caller });
            return Some(());
        }
        let coroutine = self.live.get_mut(&line.id)?;
        if line.event == "resume" {
            let tier = event::tier_named(&line.kind)?;
            let running = tally.resume(coroutine.place.take()?, tier);
            coroutine.chain = Some(running.chain());
            open.push((line.id, running));
            return Some(());
        }
        let (_, running) = open.pop_if(|(id, _)| *id == line.id)?;
        let outer = open.last_mut().map(|(id, outer)| (outer, coroutine.caller == Some(*id)));
        if line.event == "finish" || line.kind == event::reason_name(None) {
            tally.finish(running, outer);
            self.live.remove(&line.id);
        } else {
            let reason = event::reason_named(&line.kind).unwrap_or(Reason::Await);
            let wait = Wait { site: self.sites.intern(&line.at)?, reason };
            coroutine.place = Some(tally.suspend(running, wait, outer));
        }
        Some(())
    }

    fn into_report(self, program: String, wants_sources: bool) -> Report {
        let mut profile = self.ledger.close(self.now);
        let thread_names = self.thread_names.unwrap_or_default();
        for (number, _) in &mut profile.timelines {
            let name =
                number.parse().ok().and_then(|it: usize| thread_names.get(it.checked_sub(1)?));
            *number = name.cloned().unwrap_or_else(|| format!("thread {number}"));
        }
        let sources = if wants_sources { self.sites.read_sources() } else { Vec::new() };
        let names = Names::of_trace(self.functions, Box::new(self.sites));
        Report::new(program, profile, names, &self.compiled, sources)
    }
}

/// Whether there was one.
fn next_line(file: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    Ok(file.take(MAX_LINE_BYTES).read_until(b'\n', line)? > 0)
}

/// Reads up to the first damage, and warns of it.
pub fn read(path: &Path, for_page: bool) -> Result<Report, Error> {
    let unreadable = |source| Error::Read { path: path.into(), source };
    let (mut file, mut text) = (BufReader::new(File::open(path).map_err(unreadable)?), Vec::new());
    next_line(&mut file, &mut text).map_err(unreadable)?;
    let header = serde_json::from_slice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text));
    let header = header.ok().filter(|header: &Header| header.event == "header");
    let Header { version, program, .. } = header.ok_or_else(|| Error::NotATrace(path.into()))?;
    if version > VERSION.into() {
        return Err(Error::NewerTrace { path: path.into(), version });
    }

    let (threads, live, functions, function_ids, sites, compiled) = Default::default();
    let (ledger, now, thread_names) = (Ledger::new(for_page), 0, None);
    let mut replay = Replay {
        ledger,
        threads,
        live,
        functions,
        function_ids,
        sites,
        compiled,
        now,
        thread_names,
    };
    let mut whole_lines = 1;
    let flaw = loop {
        if !next_line(&mut file, &mut text).map_err(unreadable)? {
            break replay.thread_names.is_none().then_some("is truncated: it has no `end` line");
        }
        let is_whole = text.trim_ascii().is_empty()
            || serde_json::from_slice(&text).ok().and_then(|line| replay.apply(line)).is_some();
        match file.fill_buf().map_err(unreadable)? {
            _ if is_whole => whole_lines += 1,
            [] => break Some("is truncated: its last line is torn"),
            _ => break Some("is damaged"),
        }
    };
    if let Some(flaw) = flaw {
        let path = path.display();
        let warning =
            format!("warning: {path} {flaw}; this profile stops after line {whole_lines}\n");
        hotframe_runtime::output::eprint(&[warning.as_bytes()]);
    }
    Ok(replay.into_report(program, for_page))
}
