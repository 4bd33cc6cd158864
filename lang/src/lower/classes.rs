//! What the whole program shows about its classes: which have instances, and where a virtual
//! call can land.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::mono::{self, Callee, ClassId, ExprKind, FunctionId, MethodId};

pub struct Hierarchy {
    pub instantiated: Vec<ClassId>,
    /// The instantiated classes whose instances belong to each class.
    members: SecondaryMap<ClassId, Vec<ClassId>>,
    bodies: SecondaryMap<MethodId, Vec<FunctionId>>,
    /// In order of class.
    implementers: SecondaryMap<MethodId, Vec<(ClassId, FunctionId)>>,
    slots: SecondaryMap<MethodId, u32>,
    tables: SecondaryMap<ClassId, Vec<Option<FunctionId>>>,
}

impl Hierarchy {
    pub fn new(program: &mono::Program) -> Self {
        let mut made = EntitySet::new();
        made.insert(program.statics);
        for function in program.functions.values() {
            function.body.walk(&mut |expr| {
                if let ExprKind::New(class) = expr.kind {
                    made.insert(class);
                }
            });
        }
        let mut hierarchy = Self {
            instantiated: program.classes.keys().filter(|&class| made.contains(class)).collect(),
            members: SecondaryMap::new(),
            bodies: SecondaryMap::new(),
            implementers: SecondaryMap::new(),
            slots: SecondaryMap::new(),
            tables: SecondaryMap::new(),
        };
        let mut implementers = SecondaryMap::<MethodId, Vec<(ClassId, FunctionId)>>::new();
        for &id in &hierarchy.instantiated {
            let class = &program.classes[id];
            class
                .supertypes
                .iter()
                .chain([&id])
                .for_each(|&wider| hierarchy.members[wider].push(id));
            class.methods.iter().for_each(|&(method, body)| implementers[method].push((id, body)));
        }
        for (method, implementers) in implementers.iter() {
            hierarchy.assign_slot(method, implementers);
        }
        Self { implementers, ..hierarchy }
    }

    /// Methods that no class has both of may share a slot.
    fn assign_slot(&mut self, method: MethodId, implementers: &[(ClassId, FunctionId)]) {
        let bodies = &mut self.bodies[method];
        bodies.extend(implementers.iter().map(|(_, body)| *body));
        bodies.sort_unstable();
        bodies.dedup();
        if bodies.len() > 1 {
            let slot =
                implementers.iter().map(|(class, _)| self.tables[*class].len()).max().unwrap_or(0);
            self.slots[method] = slot as u32;
            for &(class, body) in implementers {
                self.tables[class].resize(slot, None);
                self.tables[class].push(Some(body));
            }
        }
    }

    /// A method with one body is that function.
    pub fn resolve(&self, callee: Callee) -> Callee {
        match callee {
            Callee::Method(method) if let [only] = self.bodies[method][..] => {
                Callee::Function(only)
            }
            _ => callee,
        }
    }

    pub fn members(&self, class: ClassId) -> &[ClassId] {
        &self.members[class]
    }

    pub fn bodies(&self, method: MethodId) -> &[FunctionId] {
        &self.bodies[method]
    }

    pub fn implementers(&self, method: MethodId) -> &[(ClassId, FunctionId)] {
        &self.implementers[method]
    }

    pub fn slot(&self, method: MethodId) -> u32 {
        self.slots[method]
    }

    pub fn table(&self, class: ClassId) -> &[Option<FunctionId>] {
        &self.tables[class]
    }
}
