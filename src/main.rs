//! The `hotframe` command.

#[cfg(not(feature = "system-allocator"))]
#[expect(unsafe_code, reason = "mimalloc is a C library")]
mod allocator;
mod cli;
mod engine;
mod library;
mod link;
mod profile;
mod symbols;
mod trace;

use std::io;

use clap::{CommandFactory, Parser};
use hotframe_lang::lower::Purpose;
use hotframe_runtime::{handlers, output, stack};

use cli::{Cli, Command};
use engine::{Compiled, Refused};

// The unwinder is linked in, since loading `libgcc_s` would add 80 µs to every start.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[link(name = "gcc_eh", kind = "static", modifiers = "+whole-archive,-bundle")]
#[expect(unsafe_code, reason = "the block declares nothing")]
unsafe extern "C" {}

fn main() {
    handlers::install();
    hotframe_runtime::membarrier::register();
    #[cfg(all(target_os = "linux", not(feature = "system-allocator")))]
    allocator::prepare_for_start_up();
    // Guest code and the compiler both recurse far deeper than the first thread's stack allows.
    let thread = stack::spawn("main".into(), || execute(parse_command()));
    output::exit(match thread.map(|thread| thread.join()) {
        Ok(Ok(Ok(()))) => 0,
        Ok(Ok(Err(Refused))) => 1,
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        Err(error) => {
            output::eprint(&[format!("error: {error}\n").as_bytes()]);
            output::FAILURE
        }
    })
}

/// Exits after help or a usage error, which clap's own printing would lose on `EAGAIN`.
fn parse_command() -> Command {
    let error = match Cli::try_parse() {
        Ok(cli) => return cli.command,
        Err(error) => error,
    };
    let (write, has_colour): (fn(&[&[u8]]), _) = match error.use_stderr() {
        true => (output::eprint, engine::should_colour(io::stderr())),
        false => (output::print, engine::should_colour(io::stdout())),
    };
    let text = error.render();
    write(&[if has_colour { text.ansi().to_string() } else { text.to_string() }.as_bytes()]);
    output::exit(error.exit_code())
}

fn execute(command: Command) -> Result<(), Refused> {
    match command {
        Command::Run(options) => Compiled::new(options.file(), Purpose::Run)?.run(options),
        Command::Trace(options) => trace::trace(options),
        Command::Profile(options) => profile::profile(options),
        Command::Check { file } => engine::check(&file),
        Command::Dump { stage, file } => {
            output::print(&[Compiled::new(&file, Purpose::Dump)?.dump(stage).as_bytes()]);
            Ok(())
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "hotframe", &mut script);
            output::print(&[&script]);
            Ok(())
        }
    }
}
