//! Virtual methods. A body is made once its class is instantiated and its method is called,
//! whichever happens last.

use cranelift_entity::PrimaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::representation::ClassKey;
use super::{Heading, Instantiator, Item, node};
use crate::check::hierarchy::Method;
use crate::check::symbols::Code;
use crate::check::types::{Args, Ty};
use crate::mono::{self, Callee, ClassId, ExprKind, FunctionId, MethodId, ParamMode, Type, TypeId};
use crate::source::Span;

#[derive(Default)]
pub struct Tables {
    instantiated: FxHashSet<ClassId>,
    /// The instantiated classes that belong to each class or trait, with their types.
    instances: FxHashMap<Ty, Vec<(ClassId, Ty)>>,
    /// The methods that each class or trait declares and the program calls.
    called: FxHashMap<Ty, Vec<(MethodId, Method)>>,
    method_ids: FxHashMap<Method, MethodId>,
    /// The one method of each function type.
    call_ids: FxHashMap<Ty, MethodId>,
}

impl Instantiator<'_, '_> {
    /// The class for new instances of `ty`, which is a box if `ty` is a struct or enum.
    pub(super) fn instantiate(&mut self, ty: Ty, origin: Span) -> ClassId {
        let is_class = self.cx.is_class(ty);
        let class =
            self.class(if is_class { ClassKey::Object(ty) } else { ClassKey::Boxed(ty) }, origin);
        if !self.tables.instantiated.insert(class) {
            return class;
        }
        if self
            .cx
            .class_chain(ty)
            .iter()
            .any(|&(def, _)| self.cx.type_defs[def].destructor.is_some())
        {
            self.classes[class].destructor = Some(self.function(Item::Destruct(ty), origin));
        }
        for &ancestor in self.cx.ancestors(ty).iter() {
            self.tables.instances.entry(ancestor).or_default().push((class, ty));
            for (id, method) in self.tables.called.get(&ancestor).cloned().unwrap_or_default() {
                self.fill_slot(class, ty, id, &method, origin);
            }
        }
        class
    }

    pub(super) fn method(&mut self, method: Method, origin: Span) -> MethodId {
        if let Some(&id) = self.tables.method_ids.get(&method) {
            return id;
        }
        let (signature, args) = (self.cx.signature(method.0), &method.1);
        let types = signature
            .receiver
            .iter()
            .map(|&(this, _)| this)
            .chain(signature.params.iter().copied());
        let types = self.cx.types.substitute_all(&types.collect::<Vec<_>>(), args);
        let modes = self.cx.modes_of(method.0, args);
        let params = types.iter().map(|&ty| self.type_id(ty, origin)).zip(modes).collect();
        let result = self.cx.types.substitute(signature.result, args);
        let result = self.type_id(result, origin);
        let id = self.methods.push(mono::Method { params, result, is_async: signature.is_async });
        self.tables.method_ids.insert(method.clone(), id);
        self.tables.called.entry(types[0]).or_default().push((id, method.clone()));
        for (class, ty) in self.tables.instances.get(&types[0]).cloned().unwrap_or_default() {
            self.fill_slot(class, ty, id, &method, origin);
        }
        id
    }

    /// The method that calls a closure of type `ty`.
    pub(super) fn call_method(&mut self, ty: Ty, origin: Span) -> MethodId {
        let ty = self.cx.types.without_send(ty);
        if let Some(&id) = self.tables.call_ids.get(&ty) {
            return id;
        }
        let (params, result) = self.cx.types.signature(ty).expect("a closure has a function type");
        let params =
            [ty].into_iter().chain(params).map(|ty| (self.type_id(ty, origin), ParamMode::Lent));
        let method = mono::Method {
            params: params.collect(),
            result: self.type_id(result, origin),
            is_async: false,
        };
        *self.tables.call_ids.entry(ty).or_insert(self.methods.push(method))
    }

    /// What runs when `method` is called on a value of exactly the type `ty`.
    pub(super) fn implementation(&mut self, ty: Ty, (func, args): &Method) -> Method {
        let decl = self.cx.funcs[*func].decl;
        let (found, inherited) = self.cx.overrider(ty, *func).expect("its supertype has it");
        (found, Args::from([&inherited[..], &args[args.len() - decl.generics.len()..]].concat()))
    }

    fn fill_slot(&mut self, class: ClassId, ty: Ty, id: MethodId, method: &Method, origin: Span) {
        let found = self.implementation(ty, method);
        let mut body = self.function(Item::Code(Code::Function(found.0), found.1.clone()), origin);
        if !self.cx.takes_object(found.0) {
            let mut params = self.methods[id].params.clone();
            params[0].0 = self.types.intern(Type::Class(class));
            let heading =
                Heading { hidden: true, ..self.heading(Code::Function(found.0), &found.1) };
            let (contents, result) = (self.type_id(ty, origin), self.methods[id].result);
            body = self.forwarder(heading, Callee::Function(body), &params, Some(contents), result);
        }
        self.add_body(class, id, body);
    }

    pub(super) fn add_body(&mut self, class: ClassId, method: MethodId, body: FunctionId) {
        self.classes[class].methods.push((method, body));
        self.graph.add_body(method, body);
    }

    /// A function that only calls `callee`. With `unboxed`, the first argument is a box of that.
    pub(super) fn forwarder(
        &mut self,
        heading: Heading,
        callee: Callee,
        params: &[(TypeId, ParamMode)],
        unboxed: Option<TypeId>,
        result: TypeId,
    ) -> FunctionId {
        let (mut locals, at) = (PrimaryMap::new(), heading.span);
        let mut declare = |ty| {
            node(ExprKind::Local(locals.push(mono::Local { name: String::new(), ty })), ty, at)
        };
        let mut args: Vec<_> = params.iter().map(|&(ty, _)| declare(ty)).collect();
        if let Some(contents) = unboxed {
            args[0] = node(ExprKind::Field(args[0].clone().into(), 0), contents, at);
        }
        let (modes, body) =
            (params.iter().map(|&(_, mode)| mode), node(ExprKind::Call(callee, args), result, at));
        let id = self.functions.push(Some(heading.of(modes.collect(), locals, result, body)));
        self.graph.add_call(id, callee, at);
        id
    }
}
