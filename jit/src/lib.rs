//! The upper tier: compiles the lowered tree to machine code with Cranelift.
//!
//! A function has up to three kinds of entry, each compiled as a function of its own from the
//! blocks that it reaches: one for calls, one for resumes, and one for each loop that an
//! interpreted activation is stuck in. Stubs adapt calls that cross between the tiers.

mod convention;
mod dump;
mod limits;
mod linker;
mod perf_map;
mod queue;
#[expect(unsafe_code, reason = "compiled code passes raw pointers")]
mod slow_paths;
mod translate;
mod x64;

use std::sync::{Mutex, Once, OnceLock, RwLock};
use std::time::Instant;

use cranelift_entity::EntityRef;
use dynasmrt::mmap::ExecutableBuffer;
use hotframe_lang::tree::{FunctionId, LoopId, Program};
use hotframe_runtime::{Compiler, Image, Routine, Site, Trigger, output, stack};

pub use dump::{Stage, dump};
use linker::{Linker, Sites};
use queue::{Job, Queue};

/// Where promotions are compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// On a thread of their own, while the program carries on.
    Background,
    /// On the thread that asks, so that a run repeats.
    Blocking,
}

pub struct Jit {
    program: &'static Program,
    image: &'static Image,
    mode: Mode,
    /// Made at the first promotion. `None` if the system has no room for code, or refuses it.
    linker: OnceLock<Option<Mutex<Linker<'static>>>>,
    sites: RwLock<Sites>,
    queue: Queue,
    thread: Once,
    /// For the compiler's thread, since [`Compiler::promote`] only lends `self`.
    this: OnceLock<&'static Self>,
}

impl Jit {
    /// Does no work until the first promotion. `None` on a host that there are no stubs for.
    pub fn new(
        program: &'static Program,
        image: &'static Image,
        mode: Mode,
    ) -> Option<&'static Self> {
        if !x64::IS_HOST {
            return None;
        }
        let jit = &*Box::leak(Box::new(Self {
            program,
            image,
            mode,
            linker: OnceLock::new(),
            sites: RwLock::default(),
            queue: Queue::default(),
            thread: Once::new(),
            this: OnceLock::new(),
        }));
        Some(jit.this.get_or_init(|| jit))
    }

    /// Compiles every function before it returns.
    pub fn compile_all(&self) {
        // Callees tend to have later ids, and a call to one that is already compiled is direct.
        for function in self.program.functions.keys().rev() {
            self.compile(Job { function, at_loop: None, trigger: Trigger::Calls, count: 0 });
        }
    }

    fn create_linker(&self) -> Option<Linker<'static>> {
        // cranelift-jit panics if it cannot make a written page executable, so try that first.
        if let Err(error) = ExecutableBuffer::new(1) {
            let note = format!(
                "note: cannot map executable memory, so this program is interpreted: {error}\n"
            );
            output::eprint_nonblocking(&[note.as_bytes()]);
            return None;
        }
        Linker::new(self.program, self.image)
    }

    /// What cannot be compiled, for want of room, stays interpreted.
    fn compile(&self, job: Job) {
        let start = || self.create_linker().map(Mutex::new);
        let Some(Ok(mut linker)) = self.linker.get_or_init(start).as_ref().map(Mutex::lock) else {
            return;
        };
        let started = Instant::now();
        let Some(bytes) = linker.compile(job.function, job.at_loop) else { return };
        let trigger = match job.trigger {
            Trigger::Resumes => "resumes",
            Trigger::Calls => "calls",
            Trigger::Turns | Trigger::Loop(_) => "loop",
        };
        // Before the code can run, so that no trace shows it running first.
        tracing::info!(
            name: "compile",
            target: "hotframe",
            {
                routine = job.function.as_u32(),
                function = self.program.functions[job.function].name,
                trigger,
                count = job.count,
                ns = started.elapsed().as_nanos() as u64,
                bytes,
            },
            ""
        );
        linker.publish(&self.sites);
    }

    fn submit(&self, job: Job) {
        if self.mode == Mode::Blocking {
            return self.compile(job);
        }
        self.queue.push(job, self.program.functions[job.function].blocks.len());
        self.thread.call_once(|| {
            let jit = *self.this.wait();
            // With no thread to be had, the program stays interpreted.
            let _ = stack::spawn("compiler".into(), move || {
                loop {
                    jit.compile(jit.queue.pop());
                }
            });
        });
    }
}

impl Compiler for Jit {
    fn promote(&self, routine: &'static Routine, trigger: Trigger, count: u32) {
        let function = FunctionId::new(routine.id as usize);
        let job = Job { function, at_loop: None, trigger, count };
        if let Trigger::Loop(index) = trigger {
            self.submit(Job { at_loop: Some(LoopId::from_u32(index)), ..job });
        }
        self.submit(job);
    }

    fn site_at(&self, return_address: usize) -> Option<Site> {
        self.sites.read().ok()?.get(&return_address).copied()
    }
}
