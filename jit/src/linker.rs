//! Puts compiled functions and stubs in executable memory, and swaps them into the routines.

use std::sync::RwLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use cranelift_codegen::ir::{Signature, UserFuncName};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{CompiledCode, Context};
use cranelift_entity::{EntityRef, SecondaryMap};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, ModuleError};
use hotframe_lang::tree::{Callee, FunctionId, LoopId, Program, SiteId};
use hotframe_runtime::{Image, Site, memory};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::convention::signature_of;
use crate::dump::Stage;
use crate::limits::{ARENA_BYTES, ARENA_PARTS_OF_CAP};
use crate::perf_map::PerfMap;
use crate::slow_paths::{self, SlowPath};
use crate::translate::{Entry, Symbols, Unit, can_spin, translate};
use crate::x64;

/// The call that each return address in compiled code belongs to.
pub type Sites = FxHashMap<usize, Site>;

/// The span of addresses after which an instruction cache uses the same sets again.
const CACHE_WAY_BYTES: usize = 4096;
const STUB_ALIGNMENT: u64 = 16;

pub struct Linker<'a> {
    program: &'a Program,
    image: &'a Image,
    module: JITModule,
    context: Context,
    scratch: FunctionBuilderContext,
    symbols: Symbols,
    /// The callees that have an entry, a stub if nothing better, in `native_call`.
    callable: FxHashSet<FunctionId>,
    callable_methods: FxHashSet<u32>,
    call_entries: FxHashMap<Signature, FuncId>,
    unpublished: Vec<Definition>,
    /// The entries to swap at the next publication, in order.
    swaps: Vec<(&'a AtomicPtr<()>, Option<FuncId>)>,
    total_bytes: usize,
    perf_map: Option<PerfMap>,
}

struct Definition {
    id: FuncId,
    name: String,
    bytes: usize,
    /// The offset of each return address, and its call.
    calls: Vec<(u32, SiteId)>,
}

impl<'a> Linker<'a> {
    /// `None` if the processor is too old, or the system refuses the address space.
    pub fn new(program: &'a Program, image: &'a Image) -> Option<Self> {
        let mut builder = JITBuilder::with_isa(host()?, cranelift_module::default_libcall_names());
        let bytes = memory::reservation(ARENA_BYTES, ARENA_PARTS_OF_CAP);
        builder.memory_provider(Box::new(ArenaMemoryProvider::new_with_size(bytes).ok()?));
        let mut linker = Self {
            program,
            image,
            module: JITModule::new(builder),
            context: Context::new(),
            scratch: FunctionBuilderContext::new(),
            symbols: Symbols { compiled: SecondaryMap::new(), slow_paths: FxHashMap::default() },
            callable: FxHashSet::default(),
            callable_methods: FxHashSet::default(),
            call_entries: FxHashMap::default(),
            unpublished: Vec::new(),
            swaps: Vec::new(),
            total_bytes: 0,
            perf_map: PerfMap::if_requested(),
        };
        for (path, floats) in
            SlowPath::ALL.into_iter().flat_map(|path| [(path, false), (path, true)])
        {
            let signature = Signature::new(CallConv::PreserveAll);
            let code = x64::call_preserving(path.address(), floats);
            let stub = linker.define_stub(format!("{path:?} (slow path)"), &signature, &code)?;
            linker.symbols.slow_paths.insert((path, floats), stub);
        }
        Some(linker)
    }

    /// Compiles a loop's entry, or else a function's others, to take effect at the next
    /// [`Linker::publish`]. Gives their size, unless they are not needed or cannot be made.
    pub fn compile(&mut self, function: FunctionId, at_loop: Option<LoopId>) -> Option<usize> {
        let is_needed = match at_loop {
            Some(id) => can_spin(&self.program.functions[function], id),
            None => self.symbols.compiled[function].is_none(),
        };
        if !is_needed {
            return None;
        }
        self.stagger()?;
        let before = self.total_bytes;
        let routine = &self.image.routines[function.index()];
        if let Some(at_loop) = at_loop {
            let entry = self.define(function, Entry::Loop(at_loop), false)?;
            self.swaps.push((&routine.loops[at_loop.index()], Some(entry)));
            return Some(self.total_bytes - before);
        }
        let native = self.define(function, Entry::Call, false)?;
        let resume = match self.program.functions[function].states.is_empty() {
            true => None,
            false => Some(self.define(function, Entry::Resume, false)?),
        };
        let call = self.call_entry(function)?;
        self.callable.insert(function);
        self.swaps.extend([
            (&routine.native_call, Some(native)),
            (&routine.call, Some(call)),
            (&routine.resume, resume),
        ]);
        Some(self.total_bytes - before)
    }

    /// Makes all that has been compiled executable, and then reachable.
    pub fn publish(&mut self, sites: &RwLock<Sites>) {
        let (Ok(()), Ok(mut sites)) = (self.module.finalize_definitions(), sites.write()) else {
            return;
        };
        for Definition { id, name, bytes, calls } in self.unpublished.drain(..) {
            let start = self.module.get_finalized_function(id).addr();
            let site =
                |(offset, site): (u32, SiteId)| (start + offset as usize, Site(site.as_u32()));
            sites.extend(calls.into_iter().map(site));
            if let Some(perf_map) = &mut self.perf_map {
                perf_map.record(start, bytes, &name);
            }
        }
        for (entry, id) in self.swaps.drain(..) {
            let unused = slow_paths::never_resumed as *const u8;
            let code = id.map_or(unused, |id| self.module.get_finalized_function(id));
            entry.store(code.cast_mut().cast(), Ordering::Release);
        }
    }

    /// Compiles one entry, and lists it with the names of what it calls directly.
    pub fn list(&mut self, function: FunctionId, entry: Entry, stage: Stage) -> Option<String> {
        self.define(function, entry, stage == Stage::Asm)?;
        let mut listing = match stage {
            Stage::Clif => self.context.func.to_string(),
            Stage::Asm => self.context.compiled_code()?.vcode.clone()?,
        };
        for (reference, callee) in self.context.func.params.user_named_funcs() {
            let id = FuncId::from_u32(callee.index);
            let name = &self.unpublished.iter().find(|defined| defined.id == id)?.name;
            listing = match stage {
                Stage::Clif => {
                    listing.replace(&format!("colocated {callee} "), &format!("{name:?} "))
                }
                Stage::Asm => listing.replace(&format!("User({reference})"), name),
            };
        }
        Some(listing)
    }

    fn define(&mut self, function: FunctionId, entry: Entry, listed: bool) -> Option<FuncId> {
        let source = &self.program.functions[function];
        let signature = entry.signature(source);
        let id = self.module.declare_anonymous_function(&signature).ok()?;
        self.context.clear();
        self.context.set_disasm(listed);
        self.context.func.signature = signature;
        self.context.func.name = UserFuncName::user(0, id.as_u32());

        // The entry calls itself directly, but nothing else may until it is known to fit.
        let compiled = self.symbols.compiled[function];
        let with_this = if entry == Entry::Call { Some(id) } else { compiled };
        self.symbols.compiled[function] = with_this;
        let builder = FunctionBuilder::new(&mut self.context.func, &mut self.scratch);
        let unit = Unit {
            program: self.program,
            image: self.image,
            symbols: &self.symbols,
            module: &mut self.module,
        };
        let calls = translate(unit, builder, function, entry);
        self.symbols.compiled[function] = compiled;

        calls.indirect.into_iter().try_for_each(|callee| self.make_callable(callee))?;
        if let Err(error) = self.module.define_function(id, &mut self.context) {
            let is_full = matches!(error, ModuleError::Allocation { .. });
            debug_assert!(is_full, "{}: {error:?}\n{}", source.name, self.context.func);
            return None;
        }
        self.symbols.compiled[function] = with_this;
        let code = self.context.compiled_code()?;
        let (bytes, calls) = (code.code_buffer().len(), return_addresses(code, &calls.sites));
        self.record(Definition { id, name: entry.label(source), bytes, calls });
        Some(id)
    }

    /// Gives each function that a call may reach a native entry, if it has none yet.
    fn make_callable(&mut self, callee: Callee) -> Option<()> {
        match callee {
            Callee::Function(function) if !self.callable.contains(&function) => {
                let routine = &self.image.routines[function.index()];
                let signature = signature_of(&self.program.functions[function]);
                let code = x64::call_into_interpreter(&signature, routine);
                let name = format!("{} (stub)", routine.name());
                let stub = self.define_stub(name, &signature, &code)?;
                self.swaps.push((&routine.native_call, Some(stub)));
                self.callable.insert(function);
            }
            Callee::Method(slot) if !self.callable_methods.contains(&slot) => {
                let shapes = self.program.shapes.values();
                for function in shapes.filter_map(|shape| *shape.methods.get(slot as usize)?) {
                    self.make_callable(Callee::Function(function))?;
                }
                self.callable_methods.insert(slot);
            }
            _ => {}
        }
        Some(())
    }

    fn call_entry(&mut self, function: FunctionId) -> Option<FuncId> {
        let signature = signature_of(&self.program.functions[function]);
        if let Some(&stub) = self.call_entries.get(&signature) {
            return Some(stub);
        }
        let code = x64::call_into_compiled(&signature);
        let stub = self.define_stub(format!("call entry {signature}"), &signature, &code)?;
        self.call_entries.insert(signature, stub);
        Some(stub)
    }

    /// Each publication starts a fresh page. Skipping to where the last one ended keeps the
    /// functions from all competing for the first few sets of the instruction cache.
    fn stagger(&mut self) -> Option<()> {
        let padding = vec![0; self.total_bytes % CACHE_WAY_BYTES];
        if self.unpublished.is_empty() && !padding.is_empty() {
            self.define_bytes(&Signature::new(x64::CONVENTION), &padding)?;
        }
        Some(())
    }

    fn define_stub(&mut self, name: String, signature: &Signature, code: &[u8]) -> Option<FuncId> {
        let id = self.define_bytes(signature, code)?;
        self.record(Definition { id, name, bytes: code.len(), calls: Vec::new() });
        Some(id)
    }

    fn define_bytes(&mut self, signature: &Signature, code: &[u8]) -> Option<FuncId> {
        let id = self.module.declare_anonymous_function(signature).ok()?;
        self.module.define_function_bytes(id, STUB_ALIGNMENT, code, &[]).ok().map(|()| id)
    }

    fn record(&mut self, definition: Definition) {
        self.total_bytes += definition.bytes;
        self.unpublished.push(definition);
    }
}

fn host() -> Option<OwnedTargetIsa> {
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", "speed"),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("preserve_frame_pointers", "true"),
        ("enable_pinned_reg", "true"),
        ("unwind_info", "false"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("log2_min_function_alignment", "6"),
    ] {
        flags.set(name, value).expect("Cranelift has this setting");
    }
    let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
    let required = isa.isa_flags().into_iter().find(|flag| flag.name == x64::REQUIRED_FEATURE);
    required?.as_bool()?.then_some(isa)
}

/// Only calls have a source location, which is an index into `sites`.
fn return_addresses(code: &CompiledCode, sites: &[SiteId]) -> Vec<(u32, SiteId)> {
    let ranges = code.buffer.get_srclocs_sorted();
    let site_of = |address: u32| {
        let range = ranges.get(ranges.partition_point(|range| range.end < address))?;
        let site =
            sites.get(range.loc.as_abs().bits() as usize).filter(|_| range.start < address)?;
        Some((address, *site))
    };
    code.buffer.call_sites().filter_map(|call| site_of(call.ret_addr)).collect()
}
