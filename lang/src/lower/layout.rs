//! Takes each type apart into scalars, its *leaves*, and places them in memory.

use std::ops::Range;

use cranelift_entity::{PrimaryMap, SecondaryMap};

use crate::mono::{self, ClassId, Type, TypeId};
use crate::number::Number;
use crate::tree::{BOOL, REFERENCE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaf {
    Number(Number),
    Reference { nullable: bool },
}

/// A reference that is null only while it is unassigned.
pub const OBJECT: Leaf = Leaf::Reference { nullable: false };
pub const NULLABLE: Leaf = Leaf::Reference { nullable: true };

impl Leaf {
    pub fn number(self) -> Number {
        match self {
            Self::Number(number) => number,
            Self::Reference { .. } => REFERENCE,
        }
    }

    pub fn is_reference(self) -> bool {
        matches!(self, Self::Reference { .. })
    }

    fn bytes(self) -> u32 {
        self.number().bits() / 8
    }
}

pub enum Union {
    /// One reference, which is null in the first of two cases.
    Niche,
    /// A tag, then leaves that the cases share. Each case lists those that hold its payloads; the
    /// rest are zero.
    Tagged { tag: Number, cases: Vec<Vec<usize>> },
}

#[derive(Default)]
struct Layout {
    leaves: Vec<Leaf>,
    union: Option<Union>,
    /// It is or contains a union whose tag says how to interpret other leaves.
    has_tagged_payload: bool,
}

/// Where each of some leaves goes in memory.
#[derive(Clone, Default)]
pub struct Placement {
    pub offsets: Vec<u32>,
    pub bytes: u32,
}

impl Placement {
    /// Puts `leaves` after those placed so far, widest first so that little is padding.
    fn extend(&mut self, leaves: &[Leaf]) {
        let mut order: Vec<usize> = (0..leaves.len()).collect();
        order.sort_by_key(|&index| std::cmp::Reverse(leaves[index].bytes()));
        let first = self.offsets.len();
        self.offsets.resize(first + leaves.len(), 0);
        for index in order {
            let offset = self.bytes.next_multiple_of(leaves[index].bytes());
            self.offsets[first + index] = offset;
            self.bytes = offset + leaves[index].bytes();
        }
    }

    /// The offset of one more word, at the end.
    pub fn add_word(&mut self) -> u32 {
        self.extend(&[Leaf::Number(Number::U64)]);
        self.bytes - 8
    }

    /// For a value by itself, or as an element of an array.
    pub fn of(leaves: &[Leaf]) -> Self {
        let mut placement = Self::default();
        placement.extend(leaves);
        let alignment = leaves.iter().map(|leaf| leaf.bytes()).max().unwrap_or(1);
        placement.bytes = placement.bytes.next_multiple_of(alignment);
        placement
    }

    pub fn references(&self, leaves: &[Leaf]) -> Vec<u32> {
        let placed = leaves.iter().zip(&self.offsets);
        placed.filter(|(leaf, _)| leaf.is_reference()).map(|(_, offset)| *offset).collect()
    }
}

/// Fields are placed one after another, so a subclass starts as its parent does.
#[derive(Clone, Default)]
pub struct Instance {
    pub leaves: Vec<Leaf>,
    pub placement: Placement,
    /// Each field's range of the leaves.
    pub fields: Vec<Range<usize>>,
}

pub struct Layouts {
    types: PrimaryMap<TypeId, Layout>,
    classes: SecondaryMap<ClassId, Instance>,
}

impl Layouts {
    pub fn new(program: &mono::Program) -> Self {
        let mut layouts = Self { types: PrimaryMap::new(), classes: SecondaryMap::new() };
        for (_, ty) in program.types.iter() {
            let layout = layouts.lay_out(ty);
            layouts.types.push(layout);
        }
        for (id, class) in program.classes.iter() {
            let instance = &mut layouts.classes[id];
            for &field in &class.fields {
                let leaves = &layouts.types[field].leaves;
                instance.fields.push(instance.leaves.len()..instance.leaves.len() + leaves.len());
                instance.leaves.extend(leaves);
                instance.placement.extend(leaves);
            }
        }
        layouts
    }

    fn lay_out(&self, ty: &Type) -> Layout {
        let leaves = match ty {
            Type::Bool => vec![Leaf::Number(BOOL)],
            Type::Number(number) => vec![Leaf::Number(*number)],
            Type::Str => vec![NULLABLE],
            Type::Record(fields) => self.flatten(fields).collect(),
            Type::Union(cases) => return self.lay_out_union(cases),
            Type::Array(_) | Type::Class(_) | Type::Future(_) | Type::Resource => vec![OBJECT],
        };
        let has_tagged_payload = matches!(ty, Type::Record(fields) if fields.iter().any(|&it| self.has_tagged_payload(it)));
        Layout { leaves, union: None, has_tagged_payload }
    }

    fn lay_out_union(&self, cases: &[Vec<TypeId>]) -> Layout {
        let cases: Vec<Vec<Leaf>> = cases.iter().map(|case| self.flatten(case).collect()).collect();
        if matches!(&cases[..], [first, second] if first.is_empty() && *second == [OBJECT]) {
            return Layout {
                leaves: vec![NULLABLE],
                union: Some(Union::Niche),
                has_tagged_payload: false,
            };
        }
        let tag = if cases.len() <= 256 { Number::U8 } else { Number::I32 };
        let mut leaves = vec![Leaf::Number(tag)];
        let mut place_case = |case: &Vec<Leaf>| {
            let mut taken: Vec<usize> = Vec::new();
            for &leaf in case {
                let leaf = if leaf.is_reference() { NULLABLE } else { leaf };
                let free = (1..leaves.len()).find(|at| leaves[*at] == leaf && !taken.contains(at));
                taken.push(free.unwrap_or_else(|| {
                    leaves.push(leaf);
                    leaves.len() - 1
                }));
            }
            taken
        };
        let cases = cases.iter().map(&mut place_case).collect();
        Layout {
            has_tagged_payload: leaves.len() > 1,
            leaves,
            union: Some(Union::Tagged { tag, cases }),
        }
    }

    fn flatten<'a>(&'a self, types: &'a [TypeId]) -> impl Iterator<Item = Leaf> {
        types.iter().flat_map(|&ty| self.leaves(ty)).copied()
    }

    pub fn leaves(&self, ty: TypeId) -> &[Leaf] {
        &self.types[ty].leaves
    }

    pub fn has_references(&self, ty: TypeId) -> bool {
        self.leaves(ty).iter().any(|leaf| leaf.is_reference())
    }

    pub fn has_tagged_payload(&self, ty: TypeId) -> bool {
        self.types[ty].has_tagged_payload
    }

    /// Which of the leaves of several values in a row belong to the one at `index`.
    pub fn range(&self, types: &[TypeId], index: usize) -> Range<usize> {
        let start = types[..index].iter().map(|&ty| self.leaves(ty).len()).sum();
        start..start + self.leaves(types[index]).len()
    }

    pub fn union(&self, ty: TypeId) -> &Union {
        self.types[ty].union.as_ref().expect("only a union has cases")
    }

    pub fn instance(&self, class: ClassId) -> &Instance {
        &self.classes[class]
    }
}
