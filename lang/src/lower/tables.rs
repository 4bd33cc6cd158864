//! The program-wide tables that lowering fills as it goes.

use std::rc::Rc;
use std::sync::Arc;

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;

use super::crossing::Crossing;
use super::cycles::{Cycles, Role};
use super::facts::Subject;
use super::layout::Placement;
use crate::library::NativeId;
use crate::mono::{self, ClassId, TypeId};
use crate::source::Span;
use crate::tree::{FunctionId, Literal, LiteralId, Shape, ShapeId, Site, SiteId};

pub struct Tables<'a> {
    subject: Subject<'a>,
    cycles: &'a Cycles,
    crossing: &'a Crossing,
    /// The functions that something calls without inlining, and that must thus be lowered.
    pub wanted: PrimaryMap<FunctionId, mono::FunctionId>,
    pub shapes: PrimaryMap<ShapeId, Shape>,
    pub literals: PrimaryMap<LiteralId, Literal>,
    pub sites: PrimaryMap<SiteId, Site>,
    /// For each copy that [`Self::function_for_call`] has made, its call.
    pub copied_for: SecondaryMap<FunctionId, Option<SiteId>>,
    functions: SecondaryMap<mono::FunctionId, Option<FunctionId>>,
    copies: FxHashMap<(mono::FunctionId, Span), FunctionId>,
    summaries: SecondaryMap<mono::FunctionId, Option<Rc<Summary>>>,
    class_shapes: SecondaryMap<ClassId, Option<ShapeId>>,
    only_instances: SecondaryMap<ClassId, Option<LiteralId>>,
    value_shapes: FxHashMap<(TypeId, bool), ShapeId>,
    literal_ids: FxHashMap<&'a [u8], LiteralId>,
    services: FxHashMap<&'static str, NativeId>,
}

/// What is needed of a function each time that its body is lowered.
pub struct Summary {
    /// `None` if it is hidden.
    pub name: Option<Arc<str>>,
    pub variables: EntitySet<mono::LocalId>,
}

impl<'a> Tables<'a> {
    pub fn new(subject: Subject<'a>, cycles: &'a Cycles, crossing: &'a Crossing) -> Self {
        let mut tables = Self {
            subject,
            cycles,
            crossing,
            wanted: PrimaryMap::new(),
            shapes: PrimaryMap::new(),
            literals: PrimaryMap::new(),
            sites: PrimaryMap::new(),
            copied_for: SecondaryMap::new(),
            functions: SecondaryMap::new(),
            copies: FxHashMap::default(),
            summaries: SecondaryMap::new(),
            class_shapes: SecondaryMap::new(),
            only_instances: SecondaryMap::new(),
            value_shapes: FxHashMap::default(),
            literal_ids: FxHashMap::default(),
            services: FxHashMap::default(),
        };
        for &id in &subject.hierarchy.instantiated {
            let (class, instance) = (&subject.program.classes[id], subject.layouts.instance(id));
            let methods = subject.hierarchy.table(id).iter();
            let Role { is_cyclic, is_watched } = cycles.role_of_instance(id);
            let mut placement = instance.placement.clone();
            let weak_cell = cycles.is_weakly_held(id).then(|| placement.add_word());
            is_watched.then(|| placement.add_word());
            let shape = Shape {
                always_finalised: class
                    .destructor
                    .is_some_and(|id| calls_only_library(subject.program, id)),
                weak_cell,
                is_cyclic,
                is_watched,
                may_be_shared: crossing.exact_class_may_be_shared(id),
                name: class.name.clone(),
                is_array: false,
                bytes: placement.bytes,
                references: instance.placement.references(&instance.leaves),
                methods: methods.map(|body| body.map(|body| tables.function(body))).collect(),
                destructor: class.destructor.map(|destructor| tables.function(destructor)),
            };
            tables.class_shapes[id] = Some(tables.shapes.push(shape));
        }
        tables
    }

    pub fn function(&mut self, source: mono::FunctionId) -> FunctionId {
        *self.functions[source].get_or_insert_with(|| self.wanted.push(source))
    }

    /// A copy of a library function for the user's call that led to `site`, and placed at that call.
    pub fn function_for_call(&mut self, source: mono::FunctionId, site: SiteId) -> FunctionId {
        let mut calls = std::iter::successors(Some(site), |&site| self.sites[site].inlined_at);
        let Some(call) = calls.find(|&call| self.sites[call].function.is_some()) else {
            return self.function(source);
        };
        *self.copies.entry((source, self.sites[call].span)).or_insert_with(|| {
            let copy = self.wanted.push(source);
            self.copied_for[copy] = Some(call);
            copy
        })
    }

    pub fn summary(&mut self, id: mono::FunctionId) -> Rc<Summary> {
        let function = &self.subject.program.functions[id];
        let summary = self.summaries[id].get_or_insert_with(|| {
            let is_shown = !function.hidden && !function.is_task_body;
            let name = is_shown.then(|| function.name.as_str().into());
            Rc::new(Summary { name, variables: self.subject.variables(id) })
        });
        summary.clone()
    }

    pub fn class_shape(&self, class: ClassId) -> ShapeId {
        self.class_shapes[class].expect("every instantiated class has a shape")
    }

    /// The offset of the cycle collector's word, if every instance of this type has it in one place.
    pub fn watch_word(&self, ty: TypeId) -> Option<u32> {
        let mono::Type::Class(class) = self.subject.program.types[ty] else { return None };
        let mut words = self.subject.hierarchy.members(class).iter().map(|&member| {
            let shape = &self.shapes[self.class_shape(member)];
            shape.is_watched.then(|| shape.bytes - 8)
        });
        words.next()?.filter(|&first| words.all(|word| word == Some(first)))
    }

    /// The shape of an array of `ty`, or else of a box that holds one.
    pub fn value_shape(&mut self, ty: TypeId, array: Option<TypeId>) -> ShapeId {
        *self.value_shapes.entry((ty, array.is_some())).or_insert_with(|| {
            let leaves = self.subject.layouts.leaves(ty);
            let placement = Placement::of(leaves);
            let role = array.map(|array| self.cycles.role_of_array(array));
            self.shapes.push(Shape {
                name: if array.is_some() { "array" } else { "box" }.into(),
                is_array: array.is_some(),
                bytes: placement.bytes,
                references: placement.references(leaves),
                methods: Vec::new(),
                destructor: None,
                always_finalised: false,
                weak_cell: None,
                is_cyclic: role.is_some_and(|role| role.is_cyclic),
                is_watched: role.is_some_and(|role| role.is_watched),
                // A box exists only to carry a value to another task.
                may_be_shared: array.is_none_or(|array| self.crossing.array_may_be_shared(array)),
            })
        })
    }

    pub fn literal(&mut self, bytes: &'a [u8]) -> LiteralId {
        *self
            .literal_ids
            .entry(bytes)
            .or_insert_with(|| self.literals.push(Literal::Text(bytes.into())))
    }

    pub fn only_instance(&mut self, class: ClassId) -> LiteralId {
        let shape = self.class_shape(class);
        *self.only_instances[class]
            .get_or_insert_with(|| self.literals.push(Literal::Instance(shape)))
    }

    /// A native that lowered code calls without the source having asked for it.
    pub fn service(&mut self, name: &'static str) -> NativeId {
        *self.services.entry(name).or_insert_with(|| {
            self.subject.library.native(name).unwrap_or_else(|| panic!("no native is named {name}"))
        })
    }
}

/// A class's destructor is glue, which calls each one that the class and its ancestors declare.
fn calls_only_library(program: &mono::Program, destructor: mono::FunctionId) -> bool {
    let mut only_library = true;
    program.functions[destructor].body.walk(&mut |expr| {
        if let mono::ExprKind::Call(mono::Callee::Function(declared), _) = expr.kind {
            only_library &= program.functions[declared].hidden;
        }
    });
    only_library
}
