//! Tells the stores that fill a new instance from those that change an old one.
//!
//! A store is *initialising* if nothing else can have seen the instance yet. A field that has only
//! such stores is *fixed*: it can be read with no lock, what it holds can be borrowed for as long
//! as its instance is, and it cannot close a cycle.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashSet;

use super::facts::Subject;
use crate::mono::{
    Callee, ClassId, Expr, ExprKind, Function, FunctionId, LocalId, Statement, Type, TypeId, Types,
};

#[derive(Default)]
pub struct Fields {
    /// The locals that hold an instance which nothing else has seen.
    unseen: FxHashSet<(FunctionId, LocalId)>,
    changed: FxHashSet<(ClassId, usize)>,
}

impl Fields {
    pub fn new(subject: Subject) -> Self {
        let mut fields = Self::default();
        fields.find_unseen(subject);
        let mut written = FxHashSet::default();
        for (id, function) in subject.program.functions.iter() {
            function.body.walk(&mut |expr| {
                subject.for_each_write(expr, |place| {
                    if let ExprKind::Field(object, index) = &place.place_root().kind
                        && let Type::Class(class) = subject.program.types[object.ty]
                        && !fields.is_initialising(id, place)
                    {
                        written.insert((class, *index));
                    }
                });
            });
        }
        // `await all` takes a count of one to mean that no field holds its array.
        for (id, class) in subject.program.classes.iter() {
            let indices = (0..class.fields.len())
                .filter(|&at| holds_handles(&subject.program.types, class.fields[at]));
            written.extend(indices.map(|index| (id, index)));
        }
        for (class, index) in written {
            fields.changed.extend(subject.views(class).map(|view| (view, index)));
        }
        fields
    }

    fn find_unseen(&mut self, subject: Subject) {
        let program = subject.program;
        let constructors = program.functions.iter().filter(|(_, function)| function.is_constructor);
        let constructors: Vec<_> = constructors
            .filter_map(|(id, function)| {
                let (this, local) = function.locals.iter().next()?;
                let Type::Class(class) = program.types[local.ty] else { return None };
                Some((id, this, class))
            })
            .collect();
        // One constructor that lets `self` out spoils it for the others that build that instance.
        let mut leaked = EntitySet::new();
        for &(id, this, class) in &constructors {
            if lets_out(subject, &program.functions[id], this) {
                subject.views(class).for_each(|view| _ = leaked.insert(view));
            }
        }
        let discreet = constructors.into_iter().filter(|(_, _, class)| !leaked.contains(*class));
        self.unseen.extend(discreet.map(|(id, this, _)| (id, this)));

        // The checker's own code for `new`: it stores the defaults, and only then calls anything
        // with the instance.
        for (id, function) in program.functions.iter() {
            function.body.walk(&mut |expr| {
                if let ExprKind::Block(block) = &expr.kind
                    && let Some(ExprKind::Local(made)) = block.value.as_ref().map(|value| &value.kind)
                    && block.statements.iter().any(|statement| {
                        matches!(statement, Statement::Let(local, Expr { kind: ExprKind::New(_), .. }) if local == made)
                    })
                {
                    self.unseen.insert((id, *made));
                }
            });
        }
    }

    pub fn is_initialising(&self, function: FunctionId, place: &Expr) -> bool {
        let ExprKind::Field(object, _) = &place.place_root().kind else { return false };
        matches!(object.kind, ExprKind::Local(local) if self.unseen.contains(&(function, local)))
    }

    pub fn is_fixed(&self, class: ClassId, field: usize) -> bool {
        !self.changed.contains(&(class, field))
    }
}

/// Whether a value is, or directly holds, an array of futures.
fn holds_handles(types: &Types, ty: TypeId) -> bool {
    match &types[ty] {
        Type::Array(element) => matches!(types[*element], Type::Future(_)),
        Type::Record(parts) => parts.iter().any(|&part| holds_handles(types, part)),
        Type::Union(cases) => cases.iter().flatten().any(|&part| holds_handles(types, part)),
        _ => false,
    }
}

/// Whether a constructor does more with `this` than use its fields and call its parent's.
fn lets_out(subject: Subject, constructor: &Function, this: LocalId) -> bool {
    let is_this = |expr: &Expr| matches!(expr.kind, ExprKind::Local(local) if local == this);
    let (mut uses, mut harmless) = (0, 0);
    constructor.body.walk(&mut |expr| {
        uses += usize::from(is_this(expr));
        harmless += usize::from(match &expr.kind {
            ExprKind::Field(object, _) => is_this(object),
            ExprKind::Call(Callee::Function(callee), args) => {
                subject.program.functions[*callee].is_constructor && is_this(&args[0])
            }
            _ => false,
        });
    });
    uses > harmless
}
