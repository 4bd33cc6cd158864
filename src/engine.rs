//! Wires the front end, the tiers and the runtime together.

use std::io::IsTerminal;
use std::path::Path;

use hotframe_interp::Thresholds;
use hotframe_jit::{Jit, Mode};
use hotframe_lang::diagnostic::{self, Diagnostic};
use hotframe_lang::library::Library;
use hotframe_lang::lower::{Purpose, lower};
use hotframe_lang::source::Sources;
use hotframe_lang::tree::{Listing, Program};
use hotframe_runtime::{Compiler, Image, Settings, World, output, scheduler};
use hotframe_traces::Names;

use crate::cli::{RunOptions, Stage, Switch};
use crate::symbols::SourceMap;
use crate::{library, link};

/// The command could not do its work, and has said why.
pub struct Refused;

pub fn should_colour(stream: impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

fn refuse(diagnostics: &[Diagnostic], sources: &Sources) -> Refused {
    let colour = should_colour(std::io::stderr());
    output::eprint(&[diagnostic::render(diagnostics, sources, colour).as_bytes()]);
    Refused
}

pub fn check(file: &Path) -> Result<(), Refused> {
    let (library, mut sources) = (library::describe(&library::natives()), Sources::default());
    hotframe_lang::check(file, &library, &mut sources).map_err(|errors| refuse(&errors, &sources))
}

/// A program that is ready to run.
pub struct Compiled {
    pub sources: &'static Sources,
    program: &'static Program,
    image: &'static Image,
    library: Library,
    purpose: Purpose,
}

impl Compiled {
    pub fn new(file: &Path, purpose: Purpose) -> Result<Self, Refused> {
        let natives = library::natives();
        let library = library::describe(&natives);
        let mut sources = Sources::default();
        let checked = hotframe_lang::elaborate(file, &library, &mut sources)
            .map_err(|errors| refuse(&errors, &sources))?;
        let program =
            lower(checked, &library, purpose).map_err(|error| refuse(&[error], &sources))?;
        let (sources, program) = &*Box::leak(Box::new((sources, program)));
        Ok(Self { sources, program, image: link::link(program, natives), library, purpose })
    }

    pub fn dump(&self, stage: Stage) -> String {
        let Self { program, image, sources, ref library, .. } = *self;
        match stage {
            Stage::States => (program.functions.values())
                .filter(|function| !function.hidden)
                .map(|function| format!("{}\n", Listing { program, function, library, sources }))
                .collect(),
            Stage::Clif => hotframe_jit::dump(program, image, hotframe_jit::Stage::Clif),
            Stage::Asm => hotframe_jit::dump(program, image, hotframe_jit::Stage::Asm),
        }
    }

    /// What traces and profiles call its functions and sites.
    pub fn names(&self) -> Names {
        let Self { program, image, sources, .. } = *self;
        Names::of_image(image, Box::new(SourceMap { program, sources }))
    }

    /// Ends the process with the program's status.
    pub fn run(&self, options: RunOptions) -> ! {
        let Self { program, image, sources, .. } = *self;
        let compiler = self.compiler(&options);
        let thresholds = options.jit_after.map_or_else(Thresholds::usual, Thresholds::all);
        hotframe_interp::install(program, image, compiler.map(|_| thresholds));
        let settings = Settings {
            arguments: options.program,
            carriers: options.carriers,
            virtual_time: options.virtual_time,
            observed: self.purpose.is_observed(),
            audit_heap: options.audit_heap,
        };
        let symbols = Box::new(SourceMap { program, sources });
        let world = World::new(settings, image, symbols, hotframe_interp::resume, compiler);
        let entry = &image.routines[program.entry.as_u32() as usize];
        scheduler::run_main(world, entry, &image.shapes[program.statics.as_u32() as usize])
    }

    fn compiler(&self, options: &RunOptions) -> Option<&'static dyn Compiler> {
        if options.jit == Switch::Off {
            return None;
        }
        let mode = if options.jit_after.is_some() { Mode::Blocking } else { Mode::Background };
        let Some(jit) = Jit::new(self.program, self.image, mode) else {
            output::eprint(&[
                b"note: hotframe compiles only for x86-64, so this program is interpreted\n",
            ]);
            return None;
        };
        if options.jit_after == Some(0) {
            jit.compile_all();
        }
        Some(jit)
    }
}
