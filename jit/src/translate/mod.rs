//! Turns one entry of a lowered function into Cranelift IR.

mod calls;
mod control;
mod entries;
mod flow;
mod frames;
mod heap;
mod locals;
mod natives;
mod operators;
mod selects;
mod values;

use cranelift_codegen::ir::{self, FuncRef, InstBuilder, SigRef, Signature, Value};
use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use cranelift_frontend::FunctionBuilder;
use cranelift_jit::JITModule;
use cranelift_module::{FuncId, Module};
use hotframe_lang::number::Number;
use hotframe_lang::tree::{
    BlockId, Callee, Function, FunctionId, LiteralId, LocalId, LoopId, Program, SiteId, Statement,
};
use hotframe_runtime::{Image, Routine};
use rustc_hash::FxHashMap;

use crate::convention::{signature_of, word_signature};
use crate::slow_paths::SlowPath;
use flow::Flow;
pub use flow::can_spin;
use locals::Locals;

/// A way into a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    /// In the [native convention](crate::convention). There is no frame until it suspends.
    Call,
    /// A `ResumeEntry`.
    Resume,
    /// A `LoopEntry`.
    Loop(LoopId),
}

impl Entry {
    pub fn signature(self, function: &Function) -> Signature {
        match self {
            Self::Call => signature_of(function),
            Self::Resume | Self::Loop(_) => word_signature(3),
        }
    }

    pub fn label(self, function: &Function) -> String {
        match self {
            Self::Call => function.name.clone(),
            Self::Resume => format!("{} (resume)", function.name),
            Self::Loop(id) => format!("{} ({id})", function.name),
        }
    }
}

/// The code that can be called directly.
pub struct Symbols {
    pub compiled: SecondaryMap<FunctionId, Option<FuncId>>,
    /// By whether the stub keeps floats too.
    pub slow_paths: FxHashMap<(SlowPath, bool), FuncId>,
}

/// What surrounds the function.
pub struct Unit<'a> {
    pub program: &'a Program,
    pub image: &'a Image,
    pub symbols: &'a Symbols,
    pub module: &'a mut JITModule,
}

/// The calls that an entry makes to guest code.
#[derive(Default)]
pub struct Calls {
    /// Indexed by the source location of the call's instruction.
    pub sites: Vec<SiteId>,
    /// Those that go through `Routine::native_call`.
    pub indirect: Vec<Callee>,
}

struct Translator<'a> {
    unit: Unit<'a>,
    builder: FunctionBuilder<'a>,
    function: &'a Function,
    routine: &'static Routine,
    entry: Entry,
    /// The entry's own parameters.
    params: Vec<Value>,
    /// What the pinned register held, if this entry is called from Rust and must put it back.
    borrowed_register: Option<Value>,
    flow: &'a Flow,
    locals: Locals,
    blocks: SecondaryMap<BlockId, Option<ir::Block>>,
    /// The blocks whose work a conditional move has done.
    absorbed: EntitySet<BlockId>,
    /// Whether the code being written runs rarely.
    is_cold: bool,
    /// The call that all panics with one message and count of details share.
    panics: FxHashMap<(LiteralId, usize), ir::Block>,
    imports: FxHashMap<FuncId, FuncRef>,
    signatures: FxHashMap<Signature, SigRef>,
    calls: Calls,
}

/// `builder` holds an empty function with the entry's signature.
pub fn translate<'a>(
    unit: Unit<'a>,
    mut builder: FunctionBuilder<'a>,
    id: FunctionId,
    entry: Entry,
) -> Calls {
    let function = &unit.program.functions[id];
    let flow = Flow::new(function, entry);
    let start = builder.create_block();
    builder.append_block_params_for_function_params(start);
    builder.switch_to_block(start);
    builder.seal_block(start);
    let params = builder.block_params(start).to_vec();
    let mut blocks = SecondaryMap::new();
    flow.order.iter().for_each(|&block| blocks[block] = Some(builder.create_block()));
    let mut translator = Translator {
        locals: Locals::new(&mut builder, function, &flow, entry),
        routine: &unit.image.routines[id.index()],
        borrowed_register: None,
        unit,
        builder,
        function,
        flow: &flow,
        entry,
        params,
        blocks,
        absorbed: EntitySet::new(),
        is_cold: false,
        panics: FxHashMap::default(),
        imports: FxHashMap::default(),
        signatures: FxHashMap::default(),
        calls: Calls::default(),
    };
    translator.prologue();
    translator.body();
    translator.finish()
}

impl Translator<'_> {
    fn body(&mut self) {
        // Sealing a block as soon as its last edge is written spares it needless parameters.
        let mut unwritten = self.flow.edges_into.clone();
        let mut written = |this: &mut Self, targets: &[BlockId]| {
            for &target in targets {
                unwritten[target] -= 1;
                if unwritten[target] == 0 {
                    this.builder.seal_block(this.block(target));
                }
            }
        };
        let flow = self.flow;
        written(self, &flow.roots);
        for &id in &flow.order {
            if !self.absorbed.contains(id) {
                self.write_block(id);
            }
            written(self, &flow::successors(self.function, id));
        }
    }

    fn write_block(&mut self, id: BlockId) {
        let block = &self.function.blocks[id];
        if block.cold {
            self.builder.set_cold_block(self.block(id));
        }
        self.switch_to(self.block(id));
        block.heads.inspect(|&turn| self.order_carried_locals(id, turn));
        if self.flow.contended_headers.contains(id) {
            // A compiler fence, which emits no instruction. Without it, redundant load elimination
            // reuses a load from before the loop, and never sees another task's write.
            self.builder.ins().sequence_point();
        }
        block.statements.iter().for_each(|statement| self.statement(statement));
        self.exit(id, &block.exit);
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Set(local, value) => self.assign(*local, value),
            Statement::Store(ty, address, value) => {
                let value = self.operand(value, *ty);
                let (base, offset) = self.address(address);
                self.store(value, base, offset);
            }
            Statement::Retain { object, nullable } => self.count(object, *nullable, Self::retain),
            Statement::Release { object, nullable } => self.count(object, *nullable, Self::release),
            Statement::Check(condition, panic) => self.check(condition, panic),
            Statement::Mark(site) => {
                let cx = self.cx();
                let mark = self.load_word(cx, hotframe_runtime::abi::context::MARK);
                self.store_constant(Number::U32, site.as_u32().into(), mark, 0);
            }
            Statement::New(local, shape) => {
                let instance = self.new_instance(*shape);
                self.set_word(*local, instance);
            }
            Statement::NewArray(local, shape, length) => {
                let array = self.new_array(*shape, length);
                self.set_word(*local, array);
            }
            Statement::Start(local, callee, args) => {
                let handle = self.start(*callee, args);
                self.set_word(*local, handle);
            }
            Statement::Native(local, native, args) => {
                let word = self.native(*native, args);
                local.inspect(|&local| self.set_word(local, word));
            }
        }
    }

    fn finish(mut self) -> Calls {
        self.write_shared_panics();
        self.choose_slow_paths();
        self.builder.finalize(self.unit.module.target_config());
        self.calls
    }

    fn block(&self, id: BlockId) -> ir::Block {
        self.blocks[id].expect("the flow has every block that the entry reaches")
    }

    /// A block that runs as often as the current one.
    fn new_block(&mut self) -> ir::Block {
        if self.is_cold { self.new_cold_block() } else { self.builder.create_block() }
    }

    fn new_cold_block(&mut self) -> ir::Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    fn switch_to(&mut self, block: ir::Block) {
        self.builder.switch_to_block(block);
        self.is_cold = self.builder.func.layout.is_cold(block);
    }

    /// Carries on in a block that will get no further edges.
    fn enter(&mut self, block: ir::Block) {
        self.builder.seal_block(block);
        self.switch_to(block);
    }

    fn jump(&mut self, block: ir::Block) {
        self.builder.ins().jump(block, &[]);
    }

    /// Cranelift lays out `otherwise` first.
    fn branch(&mut self, condition: Value, then: ir::Block, otherwise: ir::Block) {
        self.builder.ins().brif(condition, then, &[], otherwise, &[]);
    }

    fn type_of(&self, local: LocalId) -> Number {
        self.function.locals[local].ty
    }
}
