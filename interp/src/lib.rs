//! The first tier: walks the lowered tree, and counts what is hot.
//!
//! A running activation keeps its locals on the native stack, as compiled code keeps them in
//! registers. Both write the same live ones to the same frame when they suspend, which is why
//! either can resume what the other left.
//!
//! Everything here trusts the tree: lowering has put a check before each access that needs one,
//! and a retain and release around each reference.

#[expect(unsafe_code, reason = "locals are words on the native stack")]
mod activation;
mod blocks;
#[expect(unsafe_code, reason = "arguments are bare words")]
mod calls;
mod effects;
mod exits;
mod expressions;
mod fusion;
mod heat;
#[expect(unsafe_code, reason = "the tree vouches for each reference and address")]
mod memory;
#[expect(unsafe_code, reason = "a closure is one thin pointer")]
mod node;
mod operands;
mod stand_ins;
mod statements;
mod uses;
mod words;

use std::sync::OnceLock;

use hotframe_lang::tree::{Function, FunctionId, Program};
use hotframe_runtime::{Image, Routine};

use blocks::Blocks;
pub use calls::{call, resume};
use exits::Sequel;
use heat::Heat;
pub use heat::Thresholds;
use stand_ins::StandIns;

struct Interpreter {
    program: &'static Program,
    image: &'static Image,
    thresholds: Option<Thresholds>,
    /// By function, once it has been entered.
    functions: Box<[OnceLock<Box<Interpreted>>]>,
}

/// A function that has been entered, and the closures made of it so far.
struct Interpreted {
    function: &'static Function,
    routine: &'static Routine,
    image: &'static Image,
    locals: usize,
    stand_ins: StandIns,
    blocks: Blocks,
    /// By state, once it has been resumed.
    sequels: Box<[OnceLock<Sequel>]>,
    heat: Option<Heat>,
}

/// Entries are bare function pointers, so they find the program here.
static INTERPRETER: OnceLock<Interpreter> = OnceLock::new();

/// Sets the one program that this process runs. Call it before either entry. With no `thresholds`,
/// nothing is counted.
pub fn install(program: &'static Program, image: &'static Image, thresholds: Option<Thresholds>) {
    let functions = program.functions.keys().map(|_| OnceLock::new()).collect();
    let is_first = INTERPRETER.set(Interpreter { program, image, thresholds, functions }).is_ok();
    assert!(is_first, "a process runs one program");
}

#[inline(always)]
fn find(routine: &'static Routine) -> &'static Interpreted {
    match INTERPRETER.get().and_then(|it| it.functions[routine.id as usize].get()) {
        Some(known) => known,
        None => meet(routine),
    }
}

#[cold]
#[inline(never)]
fn meet(routine: &'static Routine) -> &'static Interpreted {
    let Interpreter { program, image, thresholds, functions } =
        INTERPRETER.get().expect("the program is installed");
    functions[routine.id as usize].get_or_init(|| {
        let function = &program.functions[FunctionId::from_u32(routine.id)];
        Box::new(Interpreted {
            function,
            routine,
            image,
            locals: function.locals.len(),
            stand_ins: StandIns::new(function),
            blocks: Blocks::new(function),
            sequels: function.states.keys().map(|_| OnceLock::new()).collect(),
            heat: thresholds.as_ref().map(|thresholds| Heat::new(routine, thresholds)),
        })
    })
}
