//! The command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand, ValueEnum};

/// Runs async programs in Axle (.axle) and Beans (.b): at once in an interpreter, and in machine
/// code as soon as they are hot.
#[derive(Parser)]
#[command(version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Check and run a program
    Run(RunOptions),
    /// Run a program, and record every resume, suspend and wake
    Trace(crate::trace::TraceOptions),
    /// Run a program, or read a .jsonl trace, and show where coroutines run and wait
    Profile(crate::profile::ProfileOptions),
    /// Check a file, which needs no `main`, and run nothing
    Check { file: PathBuf },
    /// Print what each function is compiled to
    Dump {
        #[arg(long)]
        stage: Stage,
        file: PathBuf,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct RunOptions {
    /// Whether hot code is compiled
    #[arg(long, default_value = "on")]
    pub jit: Switch,

    /// Compile each function once it has been resumed, called or looped N times, and wait for the
    /// code; 0 compiles before the first entry
    #[arg(long, value_name = "N")]
    pub jit_after: Option<u32>,

    /// How many threads run spawned tasks [default: one for each core]
    #[arg(long, value_name = "N", value_parser = carriers)]
    pub carriers: Option<NonZeroUsize>,

    /// When everything waits, jump the clock to the next timer
    #[arg(long)]
    pub virtual_time: bool,

    /// Count every heap block, and fail if any is still allocated at the end
    #[arg(long)]
    pub audit_heap: bool,

    /// The program, and then its own arguments
    #[arg(required = true, trailing_var_arg = true, value_names = ["FILE", "ARG"], num_args = 1..)]
    pub program: Vec<OsString>,
}

fn carriers(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse()
        .map_err(|_| "spawned tasks need a thread to run on: give a whole number, 1 or more")
}

impl RunOptions {
    pub fn file(&self) -> &Path {
        Path::new(&self.program[0])
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Stage {
    /// Frames, states and the lowered tree
    States,
    /// Cranelift IR
    Clif,
    /// Machine code
    Asm,
}
