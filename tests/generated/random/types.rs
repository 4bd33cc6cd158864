//! A program's types. Each refers only to earlier ones, so only a link can close a cycle.

use super::generator::Generator;
use super::syntax::{Form, Node, commas, lines, node};

/// An index into the program's types.
pub type Ty = usize;
pub const BOOL: Ty = 0;
pub const INT: Ty = 1;
pub const TEXT: Ty = 2;
/// The first class, or null.
pub const LINK: Ty = 6;

pub const ARRAY_LENGTH: usize = 3;
const NUMBERS: [&str; 9] = ["i8", "i16", "i64", "u8", "u16", "u32", "u64", "f32", "f64"];

#[derive(Clone, PartialEq)]
pub enum Type {
    Bool,
    Number(&'static str),
    Text,
    /// It has one subclass.
    Class(Vec<Ty>),
    Struct(Vec<Ty>),
    Enum(Vec<Vec<Ty>>),
    Nullable(Ty),
    Array(Ty),
    /// From an `i32`.
    Closure(Ty),
}

impl Type {
    pub fn fields(&self) -> &[Ty] {
        match self {
            Self::Class(fields) | Self::Struct(fields) => fields,
            _ => &[],
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number(_))
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Number(name) if !name.starts_with('f'))
    }
}

impl Generator {
    pub fn invent_types(&mut self) {
        self.types = vec![Type::Bool, Type::Number("i32"), Type::Text];
        let numbers = self.rng.choose_multiple(NUMBERS, 2);
        self.types.extend(numbers.into_iter().map(Type::Number));
        let first = Type::Class(self.parts(1));
        self.types.extend([first, Type::Nullable(self.types.len())]);
        for _ in 0..self.rng.usize(2..6) {
            let part = self.part();
            let ty = match self.rng.u32(..7) {
                0 | 1 => Type::Class(self.parts(1)),
                2 | 3 => Type::Struct(self.parts(1)),
                4 => Type::Enum((0..self.rng.usize(2..4)).map(|_| self.parts(0)).collect()),
                5 if !matches!(self.types[part], Type::Nullable(_) | Type::Array(_)) => {
                    Type::Nullable(part)
                }
                _ if matches!(self.types[part], Type::Nullable(_)) => Type::Struct(vec![part]),
                _ => Type::Array(part),
            };
            if !self.types.contains(&ty) {
                self.types.push(ty);
            }
        }
        let result = self.part();
        self.types.push(Type::Closure(result));
    }

    /// A type whose values are small enough to be written out as a part of another's.
    fn part(&mut self) -> Ty {
        loop {
            let ty = self.any_type();
            if self.size(ty) <= 6 {
                return ty;
            }
        }
    }

    fn parts(&mut self, least: usize) -> Vec<Ty> {
        (0..self.rng.usize(least..least + 3)).map(|_| self.part()).collect()
    }

    fn size(&self, ty: Ty) -> usize {
        let sum = |parts: &[Ty]| 1 + parts.iter().map(|&part| self.size(part)).sum::<usize>();
        match &self.types[ty] {
            Type::Enum(cases) => cases.iter().map(|case| sum(case)).max().unwrap(),
            Type::Nullable(inner) => self.size(*inner),
            Type::Array(element) => ARRAY_LENGTH * self.size(*element),
            other => sum(other.fields()),
        }
    }

    /// Favours the later types, which hold references.
    pub fn any_type(&mut self) -> Ty {
        let [first, second] = [(); 2].map(|()| self.rng.usize(..self.types.len()));
        if self.one_in(2) { first } else { first.max(second) }
    }

    pub fn type_where(&mut self, fits: impl Fn(&Type) -> bool) -> Option<Ty> {
        let fitting: Vec<Ty> = (0..self.types.len()).filter(|&ty| fits(&self.types[ty])).collect();
        self.pick(fitting)
    }

    pub fn name(&self, ty: Ty) -> Node {
        match self.types[ty] {
            Type::Bool => "bool".into(),
            Type::Number(name) => name.into(),
            Type::Text => "string".into(),
            Type::Class(_) => format!("C{ty}").into(),
            Type::Struct(_) => format!("S{ty}").into(),
            Type::Enum(_) => format!("E{ty}").into(),
            Type::Nullable(inner) => node!(NullableType, self.name(inner)),
            Type::Array(element) => node!(ArrayType, self.name(element), ty),
            Type::Closure(result) => node!(ClosureType, self.name(result)),
        }
    }

    fn typed_fields(&self, fields: &[Ty]) -> Vec<Node> {
        let typed = |(index, &ty)| node!(Typed, format!("f{index}"), self.name(ty));
        fields.iter().enumerate().map(typed).collect()
    }

    /// A class is given what its destructor does last, and its own and its subclass's methods.
    pub fn declaration(&mut self, ty: Ty, meddling: Node, [own, overrides]: [Node; 2]) -> Node {
        let fields = self.typed_fields(self.types[ty].fields());
        let members = lines(fields.iter().map(|field| node!(Member, field.clone())));
        match &self.types[ty].clone() {
            Type::Class(_) => {
                let strength = if self.traits.has_weak_links { "weak " } else { "" };
                let members = lines([members, node!(LinkMember, strength, self.name(LINK))]);
                let store = |at| node!(Assign, node!(Field, "self", at), "", format!("f{at}"));
                let again = self.rng.bool().then_some(0);
                let stores = (0..fields.len()).chain(again).map(store);
                // A constructor that lets `self` out has fields that others may see change.
                let escape = (ty + 1 == LINK && self.one_in(4)).then(|| {
                    node!(
                        Assign,
                        node!(Static, 0),
                        "",
                        node!(Present, "self", self.name(LINK), LINK)
                    )
                });
                let stores = lines(stores.chain(escape));
                node!(Class, ty, members, commas(fields), stores, meddling, own, overrides)
            }
            Type::Struct(_) => node!(Struct, ty, members),
            Type::Enum(cases) => {
                let cases = cases.iter().enumerate().map(|(index, payloads)| {
                    let bare = payloads.iter().map(|&payload| self.name(payload)).collect();
                    case(index, if self.is_axle() { bare } else { self.typed_fields(payloads) })
                });
                node!(Enum, ty, commas(cases))
            }
            Type::Array(element) if !self.is_axle() => node!(Row, ty, self.name(*element)),
            Type::Nullable(inner) if !self.is_axle() => {
                node!(NullableMakers, ty, self.name(ty), self.name(*inner))
            }
            _ => "".into(),
        }
    }

    /// `keep`, which gives its argument back, and `show`, which describes all of it and checks that
    /// every object in it is alive.
    pub fn accessories(&self, ty: Ty) -> Node {
        let function = |name: &str, result: Ty, body: Node| {
            let (param, result) = (node!(Typed, "x", self.name(ty)), self.name(result));
            let body = lines([node!(Outliner), body]);
            node!(Function, "", format!("{name}{ty}"), param, node!(Gives, result), body)
        };
        let describe = |head: Node, parts: Vec<Node>| {
            let pieces = parts.into_iter().flat_map(|part| ["\" \"".into(), part]);
            let pieces = ["\"(\"".into(), head].into_iter().chain(pieces).chain(["\")\"".into()]);
            Node::List(" + ", pieces.collect())
        };
        let fields = self.types[ty].fields().iter().enumerate();
        let fields = fields.map(|(at, &field)| show(field, node!(Field, "x", at))).collect();
        let mut early = Node::from("");
        let text = match &self.types[ty] {
            Type::Bool | Type::Number(_) | Type::Text => node!(Text, "x"),
            Type::Class(_) => describe(node!(Text, node!(Identity, "x")), fields),
            Type::Struct(_) => describe("\"S\"".into(), fields),
            Type::Enum(cases) => {
                let arms = cases.iter().enumerate().map(|(index, payloads)| {
                    let names: Vec<Node> =
                        (0..payloads.len()).map(|at| format!("p{at}").into()).collect();
                    let shown = payloads.iter().zip(&names).map(|(&ty, it)| show(ty, it.clone()));
                    let text = describe(format!("\"V{index}\"").into(), shown.collect());
                    node!(Arm, node!(Pattern, self.name(ty), case(index, names)), text)
                });
                node!(Match, "x", commas(arms))
            }
            Type::Nullable(inner) => {
                early = node!(IfPresent, "it", "x", node!(Return, show(*inner, "it".into())));
                "\"null\"".into()
            }
            Type::Array(element) => {
                let elements = (0..ARRAY_LENGTH).map(|at| show(*element, node!(Element, "x", at)));
                describe("\"A\"".into(), elements.collect())
            }
            Type::Closure(_) => "\"closure\"".into(),
        };
        let show = function("show", TEXT, lines([early, node!(Return, text)]));
        lines([function("keep", ty, node!(Return, "x")), show])
    }
}

pub fn show(ty: Ty, value: Node) -> Node {
    node!(Call, format!("show{ty}"), value)
}

/// A case of an enum, in a declaration, a pattern or a value.
pub fn case(index: usize, payloads: Vec<Node>) -> Node {
    let name = format!("V{index}");
    if payloads.is_empty() { name.into() } else { node!(Call, name, commas(payloads)) }
}
