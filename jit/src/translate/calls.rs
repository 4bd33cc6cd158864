//! Calls to guest code, to natives and to the runtime.

use cranelift_codegen::ir::{FuncRef, Inst, InstBuilder, Signature, SourceLoc, Value};
use cranelift_entity::EntityRef;
use cranelift_module::{FuncId, Module};
use hotframe_lang::library::NativeId;
use hotframe_lang::number::Number;
use hotframe_lang::tree::{BlockId, Call, Callee, Expr, StateId};
use hotframe_runtime::abi::{self, object, shape};

use super::Translator;
use super::values::result_offset;
use crate::convention::{self, WORD_BYTES, carrier, word_signature};
use crate::slow_paths::SlowPath;

impl Translator<'_> {
    pub(super) fn call(&mut self, block: BlockId, call: &Call) {
        let inst = self.invoke(call);
        let returned = self.builder.inst_results(inst);
        let (status, first) = (returned[0], returned.get(1).copied());
        let Some(state) = call.state else {
            self.take_results(&call.then, first);
            return self.follow(&call.then, status);
        };
        // One test covers both ways of not returning.
        let (normal, other) = (self.new_block(), self.new_cold_block());
        self.branch(status, other, normal);
        self.enter(other);
        if call.then.raised.is_some() {
            let (suspended, raised) = (self.new_block(), self.new_block());
            let is_suspended = self.builder.ins().band_imm_u(status, 1);
            self.branch(is_suspended, suspended, raised);
            self.enter(suspended);
            self.suspend_under(block, state, status);
            self.enter(raised);
            self.take_results(&call.then, first);
            self.raise(&call.then, status);
        } else {
            self.suspend_under(block, state, status);
        }
        self.enter(normal);
        self.take_results(&call.then, first);
        self.jump(self.block(call.then.returned));
    }

    fn suspend_under(&mut self, block: BlockId, state: StateId, callee_status: Value) {
        let frame = self.suspend(block, state);
        self.wait_for(frame, callee_status);
        self.return_suspended(frame);
    }

    fn invoke(&mut self, call: &Call) -> Inst {
        let mut args = Vec::new();
        let (signature, routine) = match call.callee {
            Callee::Function(id) => {
                let callee = &self.unit.program.functions[id];
                for (arg, ty) in call.args.iter().zip(convention::params_of(callee)) {
                    args.push(self.operand(arg, carrier(ty)));
                }
                if let Some(compiled) = self.unit.symbols.compiled[id] {
                    let callee = self.import(compiled);
                    return self.at_site(call, |this| this.builder.ins().call(callee, &args));
                }
                let routine = self.pointer(&self.unit.image.routines[id.index()]);
                (convention::signature_of(callee), routine)
            }
            Callee::Method(slot) => {
                let typed: Vec<(Value, Number)> =
                    call.args.iter().map(|arg| self.expr(arg)).collect();
                args.extend(
                    typed.iter().map(|&(value, ty)| self.reinterpret(value, ty, carrier(ty))),
                );
                let result = call.then.results.first().map(|&local| self.type_of(local));
                let signature = convention::signature(typed.iter().map(|&(_, ty)| ty), result);
                (signature, self.method(args[0], slot))
            }
        };
        self.calls.indirect.push(call.callee);
        let entry = self.load_word(routine, abi::NATIVE_CALL);
        self.at_site(call, |this| this.call_address(entry, signature, &args))
    }

    fn at_site(&mut self, call: &Call, write: impl FnOnce(&mut Self) -> Inst) -> Inst {
        self.builder.set_srcloc(SourceLoc::new(self.calls.sites.len() as u32));
        self.calls.sites.push(call.site);
        let inst = write(self);
        self.builder.set_srcloc(SourceLoc::default());
        inst
    }

    /// The routine in a slot of an instance's class.
    pub(super) fn method(&mut self, instance: Value, slot: u32) -> Value {
        let shape = self.load_word(instance, object::SHAPE);
        let methods = self.load_word(shape, shape::METHODS);
        self.load_word(methods, slot as usize * WORD_BYTES)
    }

    pub(super) fn call_native(
        &mut self,
        id: NativeId,
        frame: Option<Value>,
        args: &[Expr],
    ) -> Value {
        let mut words = vec![self.cx()];
        words.extend(frame);
        words.extend(args.iter().map(|arg| self.word(arg)));
        let address = self.unit.image.natives[id.index()].address;
        self.call_rust(std::ptr::without_provenance(address), &words)
    }

    /// Calls an `extern "C"` function of words. The result means nothing if it has none.
    pub(super) fn call_rust(&mut self, function: *const (), args: &[Value]) -> Value {
        let address = self.size(function.addr());
        let inst = self.call_address(address, word_signature(args.len()), args);
        self.builder.inst_results(inst)[0]
    }

    fn call_address(&mut self, address: Value, signature: Signature, args: &[Value]) -> Inst {
        let import = |signature: &Signature| self.builder.import_signature(signature.clone());
        let signature = *self.signatures.entry(signature).or_insert_with_key(import);
        self.builder.ins().call_indirect(signature, address, args)
    }

    /// Sets a slow path's arguments, from the one at index `first` on.
    pub(super) fn pass_to_slow_path(&mut self, first: usize, args: &[Value]) {
        let cx = self.cx();
        (first..).zip(args).for_each(|(index, &arg)| self.store(arg, cx, result_offset(index)));
    }

    pub(super) fn call_slow_path(&mut self, path: SlowPath, args: &[Value]) {
        self.pass_to_slow_path(0, args);
        let stub = self.import(self.unit.symbols.slow_paths[&(path, false)]);
        self.builder.ins().call(stub, &[]);
    }

    /// Switches to the stubs that keep floats too, if the function turned out to have any.
    pub(super) fn choose_slow_paths(&mut self) {
        let graph = &self.builder.func.dfg;
        if !graph.values().any(|value| graph.value_type(value).is_float()) {
            return;
        }
        let stubs = &self.unit.symbols.slow_paths;
        for path in SlowPath::ALL {
            if let Some(&used) = self.imports.get(&stubs[&(path, false)]) {
                let wanted = self.import(stubs[&(path, true)]);
                let callees = &mut self.builder.func.dfg.ext_funcs;
                callees[used] = callees[wanted].clone();
            }
        }
    }

    fn import(&mut self, id: FuncId) -> FuncRef {
        let import = || self.unit.module.declare_func_in_func(id, self.builder.func);
        *self.imports.entry(id).or_insert_with(import)
    }
}
