//! The expressions that their parent reads by itself, with no call.

use hotframe_lang::tree::LocalId;

use crate::activation::Scope;
use crate::memory::{Element, Field, Place, object};
use crate::node::Node;

#[derive(Clone, Copy)]
pub enum Operand {
    Local(LocalId),
    Const(u64),
    Sum(Sum),
    /// A whole word, as is an element.
    Field(Field),
    Element(Element),
    Int(Int),
    Length(Length),
    Class(Class),
    Node(Node),
}

/// A signed local plus a constant.
#[derive(Clone, Copy)]
pub struct Sum {
    pub local: LocalId,
    pub addend: i32,
    /// The bits of a word that its type does not use.
    pub spare: u8,
}

/// A field that holds an `I32`.
#[derive(Clone, Copy)]
pub struct Int(pub Field);

/// Of the array in a local.
#[derive(Clone, Copy)]
pub struct Length(pub LocalId);

/// Of the instance in a local.
#[derive(Clone, Copy)]
pub struct Class(pub LocalId);

/// An operand whose kind is looked up as it is read. A fourth kind would cost a jump table.
#[derive(Clone, Copy)]
pub enum Argument {
    Local(LocalId),
    /// A sum and a constant, one of which is masked out.
    Plain {
        sum: Sum,
        mask: u64,
        word: u64,
    },
    Node(Node),
}

impl Argument {
    pub fn constant(word: u64) -> Self {
        Self::Plain { sum: Sum { local: LocalId::from_u32(0), addend: 0, spare: 0 }, mask: 0, word }
    }
}

pub trait Read: Copy + Sync + 'static {
    fn read(self, scope: Scope) -> u64;
}

macro_rules! reads {
    ($($kind:ty: |$this:pat_param, $scope:pat_param| $word:expr;)*) => {$(
        impl Read for $kind {
            #[inline(always)]
            fn read(self, $scope: Scope) -> u64 {
                let $this = self;
                $word
            }
        }
    )*};
}

reads! {
    LocalId: |local, scope| scope.get(local);
    u64: |word, _| word;
    Field: |field, scope| field.load(scope);
    Element: |element, scope| element.load(scope);
    Int: |Int(field), scope| field.load::<i32>(scope) as u64;
    Sum: |Sum { local, addend, spare }, scope| {
        ((scope.get(local) as i64).wrapping_add(addend.into()) << spare >> spare) as u64
    };
    Length: |Length(array), scope| object(scope.get(array)).length() as u64;
    Class: |Class(instance), scope| object(scope.get(instance)).shape().class.into();
    Node: |node, scope| node.run(scope);
    Argument: |argument, scope| match argument {
        Argument::Local(local) => scope.get(local),
        Argument::Plain { sum, mask, word } => sum.read(scope) & mask | word,
        Argument::Node(node) => node.run(scope),
    };
}

/// Evaluates `$then` with `$operand` as a [`Read`] of its own kind, if that is one of those listed,
/// or else as a node.
macro_rules! with_kind {
    ($operand:ident in [$($kind:ident),*] => $then:expr) => {
        match $operand {
            $($crate::operands::Operand::$kind($operand) => $then,)*
            other => {
                let $operand = other.into_node();
                $then
            }
        }
    };
}
pub(crate) use with_kind;

impl Operand {
    pub fn into_node(self) -> Node {
        fn node(leaf: impl Read) -> Node {
            Node::new(move |scope| leaf.read(scope))
        }
        match self {
            Self::Local(leaf) => node(leaf),
            Self::Const(leaf) => node(leaf),
            Self::Field(leaf) => node(leaf),
            Self::Sum(leaf) => node(leaf),
            Self::Element(leaf) => node(leaf),
            Self::Int(leaf) => node(leaf),
            Self::Length(leaf) => node(leaf),
            Self::Class(leaf) => node(leaf),
            Self::Node(node) => node,
        }
    }

    pub fn into_argument(self) -> Argument {
        match self {
            Self::Local(local) => Argument::Local(local),
            Self::Const(word) => Argument::constant(word),
            Self::Sum(sum) => Argument::Plain { sum, mask: u64::MAX, word: 0 },
            other => Argument::Node(other.into_node()),
        }
    }
}
