//! What holds of a Beans type because of its parts: whether it copies or prints, and which of the
//! automatic bounds it meets.

use rustc_hash::FxHashSet;

use crate::check::types::{Head, Ty};
use crate::check::{Checker, codes};
use crate::limits::MAX_TYPE_SIZE;
use crate::source::Span;
use crate::syntax::ast::{Modifier, TypeDeclKind};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Property {
    Copy,
    Printable,
    Order,
    Eq,
    Hash,
    Clone,
    Send,
    Sync,
}

/// The library's interfaces that stand for a property.
const BOUNDS: [(&str, Property); 7] = [
    ("Copy", Property::Copy),
    ("Order", Property::Order),
    ("Eq", Property::Eq),
    ("Hash", Property::Hash),
    ("Clone", Property::Clone),
    ("Send", Property::Send),
    ("Sync", Property::Sync),
];

/// What a property of a type comes down to: `None` if it cannot hold.
type Needs = Option<Vec<(Ty, Property)>>;

fn each(types: &[Ty], property: Property) -> Needs {
    Some(types.iter().map(|&ty| (ty, property)).collect())
}

fn only_if(holds: bool) -> Needs {
    holds.then(Vec::new)
}

impl Checker<'_> {
    pub(in crate::check) fn automatic_bound(&self, bound: Ty) -> Option<Property> {
        let def = &self.type_defs[self.types.definition(bound)?];
        let module = &self.loader[def.site.module];
        let is_bound = |(name, _): &&(&str, _)| *def.decl.name == **name;
        let found = BOUNDS.iter().find(is_bound).map(|&(_, property)| property);
        found.filter(|_| module.is_library && module.path == "bounds")
    }

    pub(in crate::check) fn is_move_only(&mut self, ty: Ty) -> bool {
        !self.has(ty, Property::Copy)
    }

    pub(in crate::check) fn is_unique(&mut self, ty: Ty) -> bool {
        let chain = self.class_chain(ty);
        chain.iter().any(|&(def, _)| self.type_defs[def].decl.modifiers.has(Modifier::Unique))
    }

    pub(in crate::check) fn require_printable(&mut self, ty: Ty, at: Span) -> bool {
        let prints = self.has(ty, Property::Printable);
        if !prints {
            let message = format!("can't put a {} inside a string yet", self.show(ty));
            self.error(codes::NOT_PRINTABLE, at, message);
            self.help("only numbers, bools, strings, and lists and enums of those print");
        }
        prints
    }

    pub(in crate::check) fn has(&mut self, ty: Ty, property: Property) -> bool {
        if ty.is_primitive() {
            return true;
        } else if let Some(&known) = self.properties.get(&(ty, property)) {
            return known;
        }
        let holds = self.visit_dependencies(ty, property, |_, _| {});
        self.properties.insert((ty, property), holds);
        holds
    }

    /// Calls `visit` with each type on which `property` of `ty` depends. Returns whether it holds.
    pub(super) fn visit_dependencies(
        &mut self,
        ty: Ty,
        property: Property,
        mut visit: impl FnMut(&Self, Ty),
    ) -> bool {
        let (mut seen, mut pending) = (FxHashSet::default(), vec![(ty, property)]);
        // A type that keeps growing is refused when it is instantiated.
        while let Some(next) = pending.pop().filter(|it| self.types.size(it.0) <= MAX_TYPE_SIZE) {
            if seen.insert(next) {
                let Some(needs) = self.needs(next.0, next.1) else { return false };
                visit(self, next.0);
                pending.extend(needs);
            }
        }
        true
    }

    /// `Send` or `Sync`, if the interface `bound` extends it and `ty` lacks it. Implementing such an
    /// interface does not prove the property.
    pub(in crate::check) fn find_unmet_thread_bound(&mut self, ty: Ty, bound: Ty) -> Option<Ty> {
        self.ancestors(bound).iter().copied().find(|&inherited| {
            matches!(self.automatic_bound(inherited), Some(property @ (Property::Send | Property::Sync))
                if !self.has(ty, property))
        })
    }

    fn needs(&mut self, ty: Ty, property: Property) -> Needs {
        use Property::*;
        let args = self.types.args(ty);
        match (self.types.head(ty), self.kind_of(ty), property) {
            (Head::Error | Head::Never, ..) => only_if(true),
            _ if ty.is_primitive() => only_if(true),
            // Whether it prints is asked again of each type argument.
            (Head::Generic(..), _, Copy | Clone | Printable) => only_if(true),
            (Head::Generic(..), ..) => only_if(self.declares(ty, property)),
            (.., Order) => None,
            (.., Clone) => match self.library_name(ty) {
                Some("List" | "Map" | "OrderedMap") => each(&args, Copy),
                _ => each(&[ty], Copy),
            },
            (_, Some(TypeDeclKind::Enum), Copy) => each(&args, Copy),
            (_, Some(TypeDeclKind::Enum), _) => each(&self.cases(ty).concat(), property),
            (.., Printable) => each(&[self.held_by("List", ty)?], Printable),
            (_, Some(TypeDeclKind::Struct), _) => each(&self.fields_of(ty), property),
            (Head::ValueArray(_), ..) => each(&args, property),
            (Head::Function, ..) => only_if(property == Copy),
            (Head::SendFunction, ..) => only_if(property == Send),
            (Head::Named(_), ..) => self.class_needs(ty, property),
            _ => only_if(true),
        }
    }

    fn class_needs(&mut self, ty: Ty, property: Property) -> Needs {
        use Property::*;
        let args = self.types.args(ty);
        match (self.library_name(ty).unwrap_or_default(), property) {
            (_, Copy) => only_if(!self.is_unique(ty)),
            ("List", Eq | Hash) => each(&args, property),
            ("Map" | "OrderedMap", Eq | Hash) => None,
            (_, Eq | Hash) | ("Error" | "AtomicInt" | "Atomic", _) => only_if(true),
            ("Mutex" | "Channel", _) => each(&args, Send),
            ("Shared" | "Weak", _) => Some(vec![(args[0], Send), (args[0], Sync)]),
            (_, Sync) => None,
            ("Bytes" | "File" | "Thread", _) => only_if(true),
            ("List" | "Map" | "OrderedMap" | "Box" | "Arena", _) => each(&args, Send),
            _ if self.is_unique(ty) && self.declares(ty, Send) => {
                let chain = self.class_chain(ty).into_iter();
                let args: Vec<_> = chain.flat_map(|it| self.types.args(it.1).to_vec()).collect();
                each(&args, Send)
            }
            _ => None,
        }
    }

    fn declares(&mut self, ty: Ty, property: Property) -> bool {
        self.ancestors(ty).iter().any(|&bound| self.automatic_bound(bound) == Some(property))
    }
}
