//! Shows what the compiler makes of a program.

use std::fmt::Write;

use hotframe_lang::tree::Program;
use hotframe_runtime::Image;

use crate::linker::Linker;
use crate::translate::Entry;
use crate::x64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Cranelift's IR, once optimised.
    Clif,
    /// The machine instructions, once registers are allocated.
    Asm,
}

/// Lists the entries for calls and resumes of each of the user's functions. Nothing is installed.
pub fn dump(program: &Program, image: &Image, stage: Stage) -> String {
    let Some(mut linker) = x64::IS_HOST.then(|| Linker::new(program, image)).flatten() else {
        return "; this host cannot run compiled code\n".into();
    };
    let mut text = String::new();
    for (id, function) in program.functions.iter().filter(|(_, function)| !function.hidden) {
        let resume = (!function.states.is_empty()).then_some(Entry::Resume);
        for entry in std::iter::once(Entry::Call).chain(resume) {
            let listing = linker.list(id, entry, stage);
            let listing = listing.as_deref().unwrap_or("; too large to compile\n");
            let _ = writeln!(text, "; {}\n{listing}", entry.label(function));
        }
    }
    text
}
