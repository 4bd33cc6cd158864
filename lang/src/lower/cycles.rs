//! Which objects the cycle collector must know about.
//!
//! Every cycle was closed by a store into an object that something else could already see. So the
//! collector watches only objects that get such a store, of a type that can lead back to them.
//! Data that never changes once it is built costs nothing, however recursive its type.

use cranelift_entity::{EntityRef, EntitySet};

use super::components::components;
use super::facts::Subject;
use super::fields::Fields;
use crate::mono::{ClassId, Expr, ExprKind, FunctionId, Intrinsic, Type, TypeId};

/// The nodes of the graph are the types, and then the instances of each class.
pub struct Cycles {
    first_instance: usize,
    component: Vec<usize>,
    /// By component: some store can close a cycle in it.
    can_close: Vec<bool>,
    /// By node.
    is_watched: Vec<bool>,
    weakly_held: EntitySet<ClassId>,
}

/// What the collector needs of one shape.
#[derive(Clone, Copy)]
pub struct Role {
    pub is_cyclic: bool,
    pub is_watched: bool,
}

impl Cycles {
    pub fn new(subject: Subject, fields: &Fields) -> Self {
        let program = subject.program;
        let first_instance = program.types.iter().count();
        let nodes = |types: &[TypeId]| types.iter().map(|ty| ty.index()).collect::<Vec<_>>();
        let types = program.types.iter().map(|(_, ty)| match ty {
            Type::Record(fields) => nodes(fields),
            Type::Union(cases) => nodes(&cases.concat()),
            Type::Array(element) => vec![element.index()],
            Type::Class(class) => subject
                .hierarchy
                .members(*class)
                .iter()
                .map(|member| first_instance + member.index())
                .collect(),
            Type::Bool | Type::Number(_) | Type::Str | Type::Future(_) | Type::Resource => {
                Vec::new()
            }
        });
        let edges: Vec<_> =
            types.chain(program.classes.values().map(|class| nodes(&class.fields))).collect();

        let components = components(&edges);
        let mut cycles = Self {
            first_instance,
            component: vec![0; edges.len()],
            can_close: vec![false; components.len()],
            is_watched: vec![false; edges.len()],
            weakly_held: EntitySet::new(),
        };
        for (number, component) in components.iter().enumerate() {
            component.iter().for_each(|&node| cycles.component[node] = number);
        }
        for (id, function) in program.functions.iter() {
            function.body.walk(&mut |expr| cycles.note(subject, fields, id, expr));
        }
        cycles
    }

    fn note<'a>(
        &mut self,
        subject: Subject<'a>,
        fields: &Fields,
        function: FunctionId,
        expr: &'a Expr,
    ) {
        if let ExprKind::Intrinsic(Intrinsic::Downgrade, args) = &expr.kind
            && let Type::Class(class) = subject.program.types[args[0].ty]
        {
            subject
                .hierarchy
                .members(class)
                .iter()
                .for_each(|&member| _ = self.weakly_held.insert(member));
        }
        subject.for_each_write(expr, |place| {
            if !matches!(expr.kind, ExprKind::Move(_)) && !fields.is_initialising(function, place) {
                for container in self.containers_on_cycle(subject, place) {
                    self.is_watched[container] = true;
                    self.can_close[self.component[container]] = true;
                }
            }
        });
    }

    /// The kinds of object that a place may be in, and that its value may lead back to.
    fn containers_on_cycle(&self, subject: Subject, place: &Expr) -> Vec<usize> {
        let mut containers = match &place.place_root().kind {
            _ if !subject.layouts.has_references(place.ty) => Vec::new(),
            ExprKind::Element(array, _) => vec![array.ty.index()],
            ExprKind::Field(object, _)
                if let Type::Class(class) = subject.program.types[object.ty] =>
            {
                subject
                    .hierarchy
                    .members(class)
                    .iter()
                    .map(|member| self.first_instance + member.index())
                    .collect()
            }
            _ => Vec::new(),
        };
        containers
            .retain(|&container| self.component[container] == self.component[place.ty.index()]);
        containers
    }

    /// For a store that is not initialising.
    pub fn may_close_one(&self, subject: Subject, place: &Expr) -> bool {
        !self.containers_on_cycle(subject, place).is_empty()
    }

    fn role(&self, node: usize) -> Role {
        Role { is_cyclic: self.can_close[self.component[node]], is_watched: self.is_watched[node] }
    }

    pub fn role_of_instance(&self, class: ClassId) -> Role {
        self.role(self.first_instance + class.index())
    }

    pub fn role_of_array(&self, array: TypeId) -> Role {
        self.role(array.index())
    }

    pub fn is_weakly_held(&self, class: ClassId) -> bool {
        self.weakly_held.contains(class)
    }
}
