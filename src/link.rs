//! Turns a lowered program into the descriptors that the runtime works with. They live for the
//! rest of the process, since compiled code holds their addresses.

use std::sync::atomic::AtomicPtr;

use hotframe_lang::tree::{self, FunctionId, Literal, Program};
use hotframe_runtime::abi::frame::SLOTS;
use hotframe_runtime::heap::{Kind, Methods, Object, PAYLOAD, Shape, Text};
use hotframe_runtime::native::Native;
use hotframe_runtime::{CallEntry, Image, ResumeEntry, Routine, Site, State, StateKind};

// Compiled code writes results unchecked, so lowering's limit must fit the runtime's buffer.
const _: () =
    assert!(hotframe_lang::limits::MAX_RESULT_WORDS <= hotframe_runtime::limits::MAX_RESULT_WORDS);

const WORD: u32 = size_of::<u64>() as u32;

/// Every routine starts in the interpreter.
pub fn link(program: &'static Program, natives: Vec<Native>) -> &'static Image {
    let routines = &*Vec::leak(program.functions.iter().map(routine).collect());
    let shapes = program.shapes.iter().map(|(id, source)| shape(id, source, routines));
    let shapes = &*Vec::leak(shapes.collect());
    let literals = program.literals.values().map(|literal| match literal {
        Literal::Text(bytes) => Text::literal(bytes),
        Literal::Instance(shape) => {
            Object::literal(&shapes[shape.as_u32() as usize], PAYLOAD, 0).word()
        }
    });
    Box::leak(Box::new(Image { routines, shapes, literals: literals.collect(), natives }))
}

fn routine((id, function): (FunctionId, &'static tree::Function)) -> Routine {
    let references = function.result_references.iter().map(|&word| word as u32 * WORD);
    let references = &*Vec::leak(references.collect());
    let result_words = function.results.len() as u32;
    let with_slots = |kind, slots: u32| Shape {
        result_words,
        references,
        ..Shape::plain(kind, SLOTS as u32 + slots * WORD, &function.name)
    };
    Routine {
        frame: with_slots(Kind::Frame, function.frame_slots),
        ticket: with_slots(Kind::Ticket, result_words),
        resume: AtomicPtr::new(hotframe_interp::resume as ResumeEntry as *mut ()),
        call: AtomicPtr::new(hotframe_interp::call as CallEntry as *mut ()),
        native_call: AtomicPtr::default(),
        loops: function.loops.keys().map(|_| AtomicPtr::default()).collect(),
        id: id.as_u32(),
        is_async: function.is_async,
        hidden: function.hidden,
        site: Site(function.site.as_u32()),
        states: function.states.values().map(state).collect(),
    }
}

fn state(state: &tree::State) -> State {
    let kind = match state.kind {
        tree::StateKind::Unstarted => StateKind::Unstarted,
        tree::StateKind::Call => StateKind::Call,
        tree::StateKind::Yield => StateKind::Yield,
        tree::StateKind::Bounce => StateKind::Bounce,
        tree::StateKind::Starting => StateKind::Starting,
        tree::StateKind::Wait => StateKind::Wait,
    };
    State { kind, site: Site(state.site.as_u32()), in_clean_up: state.in_clean_up }
}

fn shape(id: tree::ShapeId, shape: &'static tree::Shape, routines: &'static [Routine]) -> Shape {
    let routine =
        |function: &Option<FunctionId>| function.map(|id| &routines[id.as_u32() as usize]);
    let (kind, header) =
        if shape.is_array { (Kind::Array, 0) } else { (Kind::Instance, PAYLOAD as u32) };
    Shape {
        class: id.as_u32(),
        methods: Some(Methods::of(Vec::leak(shape.methods.iter().map(routine).collect()))),
        references: &shape.references,
        destructor: routine(&shape.destructor),
        always_finalised: shape.always_finalised,
        weak_cell: shape.weak_cell,
        is_cyclic: shape.is_cyclic,
        is_watched: shape.is_watched,
        may_be_shared: shape.may_be_shared,
        ..Shape::plain(kind, header + shape.bytes, &shape.name)
    }
}
