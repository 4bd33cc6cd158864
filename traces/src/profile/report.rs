//! A profile by function and by site, under the names that users know. It is also the `--json` file.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hotframe_runtime::clock::Nanos;
use hotframe_runtime::observe::profile::{ChainTotal, Profile, Slice};
use serde::Serialize;

use super::SourceFile;
use crate::Names;
use crate::event::Compilation;
use crate::names::FunctionId;

const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Report {
    version: u32,
    pub program: String,
    pub duration_ns: Nanos,
    /// Hottest first.
    pub functions: Vec<Row>,
    /// By time waited, longest first.
    pub await_sites: Vec<AwaitSite>,
    pub slow_steps: Vec<SlowStep>,
    /// It is larger than the list if there were very many.
    pub slow_step_count: u64,
    /// Indexed by chain, and then the plain functions. The first is the root.
    #[serde(skip)]
    pub stacks: Vec<Stack>,
    #[serde(skip)]
    pub timelines: Vec<(String, Vec<Slice>)>,
    #[serde(skip)]
    pub sources: Vec<SourceFile>,
}

#[derive(Default, Serialize)]
pub struct Row {
    #[serde(rename = "fn")]
    pub name: String,
    pub at: String,
    pub instances: u64,
    pub resumes: u64,
    pub resumes_interp: u64,
    pub resumes_jit: u64,
    /// For a coroutine, with the plain functions that it called.
    pub run_ns: Nanos,
    pub self_ns: Nanos,
    pub wait_ns: Nanos,
    pub wait_ns_by_reason: BTreeMap<&'static str, Nanos>,
    pub longest_step_ns: Nanos,
    pub frame_bytes: u32,
    /// The first time that it was.
    pub compiled: Option<Compiled>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Compiled {
    #[serde(skip)]
    routine: u32,
    /// When the code was ready.
    pub t: Nanos,
    pub trigger: &'static str,
    count: u32,
    ns: Nanos,
    bytes: u32,
}

#[derive(Serialize)]
pub struct AwaitSite {
    #[serde(rename = "fn")]
    pub name: String,
    pub at: String,
    pub reason: &'static str,
    pub count: u64,
    pub wait_ns: Nanos,
}

#[derive(Serialize)]
pub struct SlowStep {
    #[serde(rename = "fn")]
    pub name: String,
    pub t: Nanos,
    pub ns: Nanos,
    /// `None` for the coroutine's start.
    pub from: Option<String>,
    /// `None` for its end.
    pub to: Option<String>,
}

/// A box of the flame graph, without what is on top of it.
#[derive(Default, Serialize)]
pub struct Stack {
    /// The index of an earlier one.
    pub outer: usize,
    pub name: String,
    pub run_ns: Nanos,
    pub wait_ns: Nanos,
    pub is_plain: bool,
}

impl Compiled {
    pub fn new(t: Nanos, Compilation { routine, trigger, count, ns, bytes }: Compilation) -> Self {
        Self { routine, t, trigger, count, ns, bytes }
    }
}

/// Adds up chains by function and by site.
struct Totals {
    names: Names,
    rows: BTreeMap<FunctionId, Row>,
    sites: BTreeMap<(FunctionId, String, &'static str), (u64, Nanos)>,
    plain_stacks: Vec<Stack>,
}

impl Totals {
    fn name(&self, id: FunctionId) -> String {
        self.names.functions[id.0].name.clone()
    }

    fn row(&mut self, id: FunctionId) -> &mut Row {
        let (name, function) = (self.name(id), &self.names.functions[id.0]);
        let (at, frame_bytes) = (function.at.clone(), function.frame_bytes);
        self.rows.entry(id).or_insert_with(|| Row { name, at, frame_bytes, ..Row::default() })
    }

    fn add(&mut self, index: usize, chain: &ChainTotal) -> Stack {
        let Some((outer, routine)) = chain.link else { return Stack::default() };
        let id = self.names.function_of(routine);
        let self_ns = chain.run - self.add_plain_functions(index, id, chain);
        let mut wait_ns: Nanos = 0;
        for (wait, total) in &chain.waits {
            let (time, reason) = (total.time.max(0) as Nanos, wait.reason.name());
            let at = self.names.at(self.names.wait_site(routine, wait.site));
            let site = self.sites.entry((id, at, reason)).or_default();
            *site = (site.0 + total.count, site.1.saturating_add(time));
            let by_reason = self.row(id).wait_ns_by_reason.entry(reason).or_default();
            *by_reason = by_reason.saturating_add(time);
            wait_ns = wait_ns.saturating_add(time);
        }
        let ([interp, jit], row) = (chain.resumes, self.row(id));
        row.instances += chain.instances;
        row.resumes += interp + jit;
        row.resumes_interp += interp;
        row.resumes_jit += jit;
        row.run_ns += chain.run;
        row.self_ns += self_ns;
        row.wait_ns = row.wait_ns.saturating_add(wait_ns);
        row.longest_step_ns = row.longest_step_ns.max(chain.longest_step);
        let (outer, name) = (outer.0 as usize, self.name(id));
        Stack { outer, name, run_ns: self_ns, wait_ns, is_plain: false }
    }

    /// Shares out a chain's time as its samples fell, and says how much went to plain functions.
    fn add_plain_functions(&mut self, outer: usize, own: FunctionId, chain: &ChainTotal) -> Nanos {
        let mut sampled = BTreeMap::<_, u128>::new();
        for (&site, &time) in &chain.samples {
            let marked = self
                .names
                .position(site)
                .map(|it| self.names.declare(&it.function, it.to_string()));
            // Between a resume and its first mark, the mark is still that of another coroutine.
            let plain = marked.filter(|&id| id != own && self.names.functions[id.0].is_plain);
            *sampled.entry(plain).or_default() += u128::from(time);
        }
        let (whole, mut shared) = (sampled.values().sum::<u128>().max(1), 0);
        for (id, time) in sampled.into_iter().filter_map(|(id, time)| Some((id?, time))) {
            let run_ns = (u128::from(chain.run) * time / whole) as Nanos;
            let row = self.row(id);
            row.run_ns += run_ns;
            row.self_ns += run_ns;
            let name = self.name(id);
            self.plain_stacks.push(Stack { outer, name, run_ns, wait_ns: 0, is_plain: true });
            shared += run_ns;
        }
        shared
    }
}

impl Report {
    pub fn new(
        program: String,
        profile: Profile,
        names: Names,
        compiled: &[Compiled],
        sources: Vec<SourceFile>,
    ) -> Self {
        let (rows, sites, plain_stacks) = Default::default();
        let mut totals = Totals { names, rows, sites, plain_stacks };
        let chains = profile.chains.iter().enumerate();
        let mut stacks: Vec<_> = chains.map(|(index, chain)| totals.add(index, chain)).collect();
        stacks.append(&mut totals.plain_stacks);
        for &compiled in compiled.iter().filter(|it| !totals.names.is_hidden(it.routine)) {
            if let Some(row) = totals.rows.get_mut(&totals.names.function_of(compiled.routine)) {
                row.compiled.get_or_insert(compiled);
            }
        }

        let Totals { names, rows, sites, .. } = totals;
        let mut functions: Vec<_> = rows.into_values().collect();
        functions.sort_by_key(|row| Reverse((row.run_ns, row.resumes)));
        let await_site = |((id, at, reason), (count, wait_ns)): ((FunctionId, _, _), _)| {
            AwaitSite { name: names.functions[id.0].name.clone(), at, reason, count, wait_ns }
        };
        let mut await_sites: Vec<_> = sites.into_iter().map(await_site).collect();
        await_sites.sort_by_key(|site| Reverse(site.wait_ns));
        let slow_steps = profile.slow_steps.iter().map(|step| {
            let [from, to] = [step.from, step.to].map(|site| site.map(|site| names.at(site)));
            let name = stacks[step.chain.0 as usize].name.clone();
            SlowStep { name, t: step.start, ns: step.time, from, to }
        });
        Self {
            version: VERSION,
            program,
            duration_ns: profile.duration,
            functions,
            await_sites,
            slow_steps: slow_steps.collect(),
            slow_step_count: profile.slow_step_count,
            stacks,
            timelines: profile.timelines,
            sources,
        }
    }
}
