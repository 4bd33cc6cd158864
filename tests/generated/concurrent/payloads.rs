//! Random types for messages and shared cells. Each has the guest functions `encodeN`, which builds
//! a value from an id, and `decodeN`, which recovers the id and fails on a value that `encodeN`
//! cannot have built. A null value or a variant without a payload decodes as -1.

use super::Kind;
use super::builder::{Builder, choose_weighted};
use crate::harness::Dialect;

#[derive(Clone)]
pub struct Payload {
    pub type_name: String,
    id: u32,
    /// It has only numbers, so a racing read may mix the fields of two stores.
    is_numeric: bool,
    is_nullable: bool,
    may_lose_id: bool,
}

#[derive(Clone, Copy)]
enum Shape {
    Integer,
    String,
    Object,
    Pair,
    Nullable,
    Enum,
    Array,
    /// A closure in Axle, and a `Shared<T>` in Beans.
    Indirect,
}

/// The first `LEAF_SHAPE_COUNT` contain no other payload.
const SHAPES: [(u32, Shape); 8] = [
    (2, Shape::Integer),
    (2, Shape::String),
    (3, Shape::Object),
    (3, Shape::Pair),
    (2, Shape::Nullable),
    (6, Shape::Enum),
    (1, Shape::Array),
    (1, Shape::Indirect),
];
const LEAF_SHAPE_COUNT: usize = 3;

impl Payload {
    pub fn encode(&self, id: &str) -> String {
        format!("encode{}({id})", self.id)
    }

    pub fn decode(&self, value: &str) -> String {
        format!("decode{}({value})", self.id)
    }
}

impl Builder {
    pub fn generate_payload(&mut self) -> Payload {
        let depth = self.choose(&[1, 1, 2]);
        self.generate_nested_payload(depth)
    }

    /// Generates a payload whose every value keeps its id.
    pub fn generate_message(&mut self) -> Payload {
        let payload = self.generate_payload();
        if !payload.may_lose_id {
            return payload;
        }
        let id = self.declare_leaf(Shape::Integer);
        self.declare_pair(&id, &payload)
    }

    fn generate_nested_payload(&mut self, depth: u32) -> Payload {
        let shapes = if depth == 0 { &SHAPES[..LEAF_SHAPE_COUNT] } else { &SHAPES };
        let shape = choose_weighted(&mut self.rng, shapes);
        if let Shape::Integer | Shape::String | Shape::Object = shape {
            return self.declare_leaf(shape);
        }
        let first = self.generate_nested_payload(depth - 1);
        match shape {
            Shape::Pair => {
                let second = self.generate_nested_payload(depth - 1);
                self.declare_pair(&first, &second)
            }
            Shape::Enum => {
                let mut variants = vec![first];
                for _ in 0..self.rng.u32(1..=2) {
                    variants.push(self.generate_nested_payload(depth - 1));
                }
                self.declare_enum(&variants)
            }
            // Axle has no syntax for a wrapper around `T | null`.
            _ if first.is_nullable && self.dialect == Dialect::Axle => first,
            _ => self.declare_wrapper(shape, &first),
        }
    }

    /// `parts` has the type, the body of `encodeN` and the body of `decodeN`.
    fn declare_codec(&mut self, parts: [String; 3], may_lose_id: bool) -> Payload {
        let ([type_name, encoder, decoder], id) = (parts, self.allocate_id());
        let (integer, arrow) = self.select_dialect(("i64", ":"), ("int", "->"));
        self.declare(&format!(
            "fn encode{id}(id: {integer}) {arrow} {type_name} {{\n{encoder}\n}}
            fn decode{id}(value: {type_name}) {arrow} {integer} {{\n{decoder}\n}}"
        ));
        Payload { type_name, id, is_numeric: false, is_nullable: false, may_lose_id }
    }

    fn declare_leaf(&mut self, shape: Shape) -> Payload {
        let parts = match shape {
            Shape::Integer => self.select_dialect(
                ["i64", "return id * 1021 + 5;", "return decodeInteger(value);"],
                ["int", "return id * 1021 + 5", "return decode_integer(value)"],
            ),
            Shape::String => self.select_dialect(
                ["string", "return \"${id * 1021 + 5}\";", "return decodeString(value);"],
                ["string", "return \"{id * 1021 + 5}\"", "return decode_string(value)"],
            ),
            _ => self.select_dialect(
                ["Tracked", "return new Tracked(id);", "return value.getId();"],
                ["Tracked", "return new Tracked(id)", "return value.get_id()"],
            ),
        };
        let is_numeric = matches!(shape, Shape::Integer);
        Payload { is_numeric, ..self.declare_codec(parts.map(String::from), false) }
    }

    fn declare_pair(&mut self, first: &Payload, second: &Payload) -> Payload {
        let (first_type, second_type) = (&first.type_name, &second.type_name);
        let (first_value, second_value) = (first.encode("id"), second.encode("id"));
        let (end, merge) = self.select_dialect((";", "mergeIds"), ("", "merge_ids"));
        let (type_name, value, fields) = if self.dialect == Dialect::Axle && self.rng.bool() {
            let type_name = format!("({first_type}, {second_type})");
            (type_name, format!("({first_value}, {second_value})"), ["value.0", "value.1"])
        } else {
            let name = format!("Pair{}", self.allocate_id());
            self.declare(&format!(
                "struct {name} {{\nfirst: {first_type}{end}\nsecond: {second_type}{end}\n}}"
            ));
            let value = format!("{name} {{ first: {first_value}, second: {second_value} }}");
            (name, value, ["value.first", "value.second"])
        };
        let (first_id, second_id) = (first.decode(fields[0]), second.decode(fields[1]));
        let is_numeric = first.is_numeric && second.is_numeric;
        let decoder = if is_numeric && self.kind == Kind::Racing {
            format!("{second_id}{end}\nreturn {first_id}{end}")
        } else {
            format!("return {merge}({first_id}, {second_id}){end}")
        };
        let parts = [type_name, format!("return {value}{end}"), decoder];
        Payload { is_numeric, ..self.declare_codec(parts, first.may_lose_id && second.may_lose_id) }
    }

    /// The id selects the variant, so a tag with another variant's payload fails to decode.
    fn declare_enum(&mut self, payloads: &[Payload]) -> Payload {
        let name = format!("Choice{}", self.allocate_id());
        let mut variants: Vec<_> = payloads.iter().map(Some).collect();
        if self.rng.bool() {
            variants.insert(self.choose(&[0, 0, payloads.len()]), None);
        }
        let (end, comma, label) = self.select_dialect((";", ",", ""), ("", "", "payload: "));
        let check_tag = self.select_dialect("checkTag", "check_tag");
        let (path, pattern_path) = match self.dialect {
            Dialect::Axle => (format!("{name}::"), format!("{name}::")),
            Dialect::Beans => (format!("{name}."), String::new()),
        };
        let (count, mut declaration, mut encoder) = (variants.len(), String::new(), String::new());
        let mut arms = String::new();
        for (tag, payload) in variants.iter().enumerate() {
            let [field, argument, binding, id] = match payload {
                Some(payload) => [
                    format!("({label}{})", payload.type_name),
                    format!("({})", payload.encode("id")),
                    "(payload)".into(),
                    format!("{check_tag}({}, {count}, {tag})", payload.decode("payload")),
                ],
                None => ["", "", "", "-1"].map(String::from),
            };
            declaration += &format!("variant{tag}{field}{comma}\n");
            let result = format!("return {path}variant{tag}{argument}{end}");
            let is_last = tag + 1 == count;
            encoder += &if is_last {
                result
            } else {
                format!("if (id % {count} == {tag}) {{ {result} }}\n")
            };
            arms += &format!("{pattern_path}variant{tag}{binding} => {id}{comma}\n");
        }
        self.declare(&format!("enum {name} {{\n{declaration}}}"));
        let may_lose_id = variants.iter().any(|payload| payload.is_none_or(|it| it.may_lose_id));
        self.declare_codec(
            [name, encoder, format!("return match value {{\n{arms}}}{end}")],
            may_lose_id,
        )
    }

    fn declare_wrapper(&mut self, shape: Shape, inner: &Payload) -> Payload {
        let (inner_type, value) = (&inner.type_name, inner.encode("id"));
        let parts = match (shape, self.dialect) {
            (Shape::Nullable, Dialect::Axle) => [
                format!("{inner_type} | null"),
                format!("if (id % 5 == 0) {{ return null; }}\nreturn {value};"),
                format!("if (value == null) {{ return -1; }}\nreturn {};", inner.decode("value")),
            ],
            (Shape::Nullable, Dialect::Beans) => [
                format!("Option<{inner_type}>"),
                format!("if id % 5 == 0 {{ return none }}\nreturn some({value})"),
                format!(
                    "return match value {{ some(inner) => {}, none => -1 }}",
                    inner.decode("inner")
                ),
            ],
            (Shape::Array, Dialect::Axle) => [
                format!("{inner_type}[]"),
                format!("return [{value}, {value}];"),
                format!(
                    "return mergeIds({}, {});",
                    inner.decode("value[0]"),
                    inner.decode("value[1]")
                ),
            ],
            (Shape::Array, Dialect::Beans) => [
                format!("Shared<Option<{inner_type}>>"),
                format!("return new Shared<Option<{inner_type}>>(some({value}))"),
                format!("return {}", inner.decode("value.get().expect(\"invariant: a payload\")")),
            ],
            (_, Dialect::Axle) => [
                "Callback".into(),
                format!(
                    "let inner = {value};\nreturn Callback {{ getId: () => {} }};",
                    inner.decode("inner")
                ),
                "let getId = value.getId;\nreturn getId();".into(),
            ],
            (_, Dialect::Beans) => [
                format!("Shared<{inner_type}>"),
                format!("return new Shared<{inner_type}>({value})"),
                format!("return {}", inner.decode("value.get()")),
            ],
        };
        let is_nullable = matches!(shape, Shape::Nullable);
        Payload { is_nullable, ..self.declare_codec(parts, is_nullable || inner.may_lose_id) }
    }
}
