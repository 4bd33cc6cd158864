//! Which types can ever be reached by two tasks. The rest pay nothing for threads.
//!
//! This escape analysis must start from every value that the runtime's `share` is given, and follow
//! every edge that it follows. `--audit-heap` fails a run in which the two disagree.

use cranelift_entity::EntitySet;

use super::classes::Hierarchy;
use crate::mono::{self, Backing, ClassId, ExprKind, Intrinsic, Type, TypeId};

#[derive(Default)]
pub struct Crossing {
    pub has_threads: bool,
    types: EntitySet<TypeId>,
    /// The instantiated classes whose own instances may be shared.
    classes: EntitySet<ClassId>,
    /// Every class that a shared instance may be seen as.
    views: EntitySet<ClassId>,
}

impl Crossing {
    pub fn new(program: &mono::Program, hierarchy: &Hierarchy) -> Self {
        let mut crossing = Self::default();
        let mut pending = Vec::new();
        for function in program.functions.values() {
            function.body.walk(&mut |expr| match &expr.kind {
                ExprKind::Start(Backing::Task | Backing::Thread, _, args) => {
                    crossing.has_threads = true;
                    pending.extend(args.iter().map(|arg| arg.ty));
                    if let Type::Future(result) = program.types[expr.ty] {
                        pending.push(result);
                    }
                }
                ExprKind::Intrinsic(Intrinsic::Pack, args) => pending.push(args[0].ty),
                ExprKind::Throw(exception) => pending.push(exception.ty),
                _ => {}
            });
        }
        if !crossing.has_threads {
            return crossing;
        }

        let mut shared = EntitySet::new();
        let mut share = |class: ClassId,
                         views: &mut EntitySet<ClassId>,
                         pending: &mut Vec<TypeId>| {
            for &member in hierarchy.members(class).iter().filter(|&&member| shared.insert(member))
            {
                pending.extend(&program.classes[member].fields);
                pending.extend(&program.classes[member].weak_targets);
                for &view in program.classes[member].supertypes.iter().chain([&member]) {
                    views.insert(view);
                }
            }
        };
        share(program.statics, &mut crossing.views, &mut pending);
        while let Some(ty) = pending.pop() {
            match &program.types[ty] {
                _ if !crossing.types.insert(ty) => {}
                Type::Record(fields) => pending.extend(fields),
                Type::Union(cases) => pending.extend(cases.iter().flatten()),
                Type::Array(element) => pending.push(*element),
                Type::Class(class) => share(*class, &mut crossing.views, &mut pending),
                Type::Bool | Type::Number(_) | Type::Str | Type::Future(_) | Type::Resource => {}
            }
        }
        Self { classes: shared, ..crossing }
    }

    /// As `instance_may_be_shared`, but ignoring the subclasses of `class`.
    pub fn exact_class_may_be_shared(&self, class: ClassId) -> bool {
        self.classes.contains(class)
    }

    pub fn instance_may_be_shared(&self, class: ClassId) -> bool {
        self.views.contains(class)
    }

    pub fn array_may_be_shared(&self, array: TypeId) -> bool {
        self.types.contains(array)
    }
}
