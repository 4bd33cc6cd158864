//! Takes source through the whole front end. It is never run.

use std::path::Path;
use std::sync::{LazyLock, Mutex};

use hotframe_lang::diagnostic::{Diagnostic, render};
use hotframe_lang::library::Library;
use hotframe_lang::lower::{Purpose, lower};
use hotframe_lang::source::Sources;
use hotframe_lang::tree::Listing;
use libfuzzer_sys::Corpus;

use crate::library;

static LIBRARY: LazyLock<Library> = LazyLock::new(|| library::describe(&library::natives()));

/// Longer inputs that do not parse are not bred from, or they would crowd out those that do.
const MAX_UNPARSED_BYTES: usize = 300;

/// Where an input's way ended.
#[derive(Clone, Copy)]
enum Stage {
    Parser,
    Checker,
    Lowering,
}

pub fn compile(file_name: &str, text: &[u8]) -> Corpus {
    std::fs::write(file_name, text).unwrap();
    let purposes = [Purpose::Run, Purpose::Trace, Purpose::Profile, Purpose::Dump];
    let purpose = purposes[text.len() % purposes.len()];
    let stage = crate::without_hanging(|| go_through(Path::new(file_name), purpose));
    tally(stage);
    match stage {
        Stage::Parser if text.len() > MAX_UNPARSED_BYTES => Corpus::Reject,
        _ => Corpus::Keep,
    }
}

fn go_through(file: &Path, purpose: Purpose) -> Stage {
    let (library, sources) = (&*LIBRARY, &mut Sources::default());
    let checked = match hotframe_lang::elaborate(file, library, sources) {
        Ok(checked) => checked,
        Err(errors) => {
            show(&errors, sources);
            let is_syntax = errors.iter().any(|error| error.code.starts_with("E010"));
            return if is_syntax || sources.iter().count() < 2 {
                Stage::Parser
            } else {
                Stage::Checker
            };
        }
    };
    match lower(checked, library, purpose) {
        Ok(ref program) if purpose == Purpose::Dump => {
            for function in program.functions.values().filter(|function| !function.hidden) {
                assert!(!Listing { program, function, library, sources }.to_string().is_empty());
            }
            // Unlike a run, `check` also instantiates what `main` does not reach.
            let sources = &mut Sources::default();
            if let Err(errors) = hotframe_lang::check(file, library, sources) {
                show(&errors, sources);
            }
        }
        Ok(_) => {}
        Err(error) => show(&[error], sources),
    }
    Stage::Lowering
}

fn show(errors: &[Diagnostic], sources: &Sources) {
    assert!(!render(errors, sources, false).is_empty(), "refused with no message");
}

/// Prints now and then how far the inputs get, which shows whether the mutator does its job.
fn tally(stage: Stage) {
    static COUNTS: Mutex<[u64; 3]> = Mutex::new([0; 3]);
    let mut counts = COUNTS.lock().unwrap();
    counts[stage as usize] += 1;
    if counts.iter().sum::<u64>().is_multiple_of(1000) {
        let [parser, checker, lowering] = *counts;
        println!("ended in: parser {parser}, checker {checker}, lowering {lowering}");
    }
}
