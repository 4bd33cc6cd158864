//! Equality, order, hashes and text, derived from the shape of a type.

use crate::check::rules::bounds::Property;
use crate::check::typed::{Body, Builder, Expr, Op, Structural, count_up};
use crate::check::types::{Head, Ty};
use crate::check::{Checker, codes};
use crate::mono::{Intrinsic, ParamMode};
use crate::number::{BinaryOp, Comparison, Number};
use crate::source::Span;

pub fn name_of(op: Structural) -> &'static str {
    match op {
        Structural::Equal => "equals",
        Structural::Less => "precedes",
        Structural::Hash => "hash",
        Structural::Text | Structural::Describe => "toString",
        Structural::Clone => "clone",
    }
}

fn equal(a: Expr, b: Expr) -> Expr {
    a.with(Op::Structural(Structural::Equal), b, Ty::BOOL)
}

fn less(a: Expr, b: Expr) -> Expr {
    a.with(Op::Structural(Structural::Less), b, Ty::BOOL)
}

fn text(value: Expr) -> Expr {
    value.then(Op::Structural(Structural::Text), Ty::STR)
}

fn case_of(value: &Expr) -> Expr {
    value.clone().then(Op::CaseOf, Ty::I32)
}

fn concat(pieces: impl Into<Vec<Expr>>, at: Span) -> Expr {
    Expr::new(Op::Concat, pieces, Ty::STR, at)
}

impl Checker<'_> {
    /// The operation as one or two nodes, if it is that simple.
    pub(super) fn simple_structural(
        &mut self,
        op: Structural,
        ty: Ty,
        operands: &[Expr],
        at: Span,
    ) -> Option<Expr> {
        let mut operands = operands.iter().map(|operand| Expr { ty, ..operand.clone() });
        let has_parts = !self.cases(ty).is_empty();
        let by_library = if op == Structural::Text { "text" } else { name_of(op) };
        let comparison = match op {
            Structural::Describe if self.has(ty, Property::Printable) => {
                return Some(text(operands.next()?));
            }
            Structural::Describe => return Some(Expr::text(&self.show(ty), at)),
            Structural::Text
                if !self.rules.prints_anything && !self.has(ty, Property::Printable) =>
            {
                return None;
            }
            _ if self.rules.has_collections
                && self.library_name(ty).is_some()
                && self.plain_method(ty, by_library).is_some() =>
            {
                return Some(self.call_on(by_library, operands.collect::<Vec<_>>(), at));
            }
            Structural::Clone => return operands.next(),
            Structural::Equal | Structural::Hash
                if let Head::ValueArray(_) = self.types.head(ty) =>
            {
                let (element, operands) = (self.types.args(ty), operands.collect::<Vec<_>>());
                return Some(self.call_library(("array", by_library), &element, operands, at));
            }
            Structural::Equal if !has_parts || self.is_plain_enum(ty) => Comparison::Equal,
            Structural::Less if ty.number().is_some_and(Number::is_float) => {
                let operands: Vec<_> = operands.map(|it| it.convert(Ty::F64)).collect();
                return Some(self.call_library(("number", by_library), &[], operands, at));
            }
            Structural::Less if ty.is_primitive() && ty != Ty::BOOL => Comparison::Less,
            Structural::Text if ty.is_primitive() => {
                return Some(self.primitive_text(operands.next()?, at));
            }
            Structural::Hash if !has_parts => return Some(self.scalar_hash(operands.next()?, at)),
            _ => return None,
        };
        let operands = operands.map(|it| if has_parts { it.then(Op::CaseOf, Ty::I32) } else { it });
        Some(Expr::new(Op::Compare(comparison), operands.collect::<Vec<_>>(), Ty::BOOL, at))
    }

    fn primitive_text(&mut self, value: Expr, at: Span) -> Expr {
        let (native, ty) = match value.ty.number() {
            None if value.ty == Ty::STR => return value,
            None => return value.choose(Expr::text("true", at), Expr::text("false", at)),
            Some(Number::F32) => self.rules.float_texts[0],
            Some(Number::F64) => self.rules.float_texts[1],
            Some(Number::U64) => ("uint_text", value.ty),
            Some(_) => ("int_text", Ty::I64),
        };
        self.call_native(native, [value.convert(ty)], Ty::STR, at)
    }

    fn scalar_hash(&mut self, value: Expr, at: Span) -> Expr {
        let word = match value.ty.number() {
            None if value.ty == Ty::STR => {
                return self.call_native("string_hash", [value], Ty::I64, at);
            }
            // Adding zero makes a negative zero the zero that it equals.
            Some(number) if number.is_float() => {
                let value =
                    value.convert(Ty::F64).binary(BinaryOp::Add, Expr::word(0, Ty::F64, at));
                value.then(Op::Intrinsic(Intrinsic::FloatBits), Ty::I64)
            }
            _ if value.ty.is_primitive() => value.convert(Ty::I64),
            _ => value.then(Op::Intrinsic(Intrinsic::Address), Ty::I64),
        };
        self.call_native("word_hash", [word], Ty::I64, at)
    }

    pub(super) fn structural(&mut self, op: Structural, ty: Ty, at: Span) -> Body {
        let mut builder = Builder::default();
        let count = if matches!(op, Structural::Equal | Structural::Less) { 2 } else { 1 };
        let params: Vec<_> = (0..count).map(|_| builder.parameter(ty, at)).collect();
        let value = match op {
            Structural::Equal => self.equality(&params[0], &params[1]),
            Structural::Less => self.order(&params[0], &params[1]),
            Structural::Hash => self.hash(&params[0]),
            Structural::Text => self.text(&mut builder, &params[0]),
            Structural::Describe | Structural::Clone => unreachable!("these are always simple"),
        };
        builder.finish(vec![ParamMode::Lent; count], value)
    }

    /// The parts that `value` has in one of its cases.
    fn parts(&self, value: &Expr, case: usize, types: &[Ty]) -> Vec<Expr> {
        let op = |index| {
            if self.is_record(value.ty) { Op::Part(index) } else { Op::Payload { case, index } }
        };
        types.iter().enumerate().map(|(index, &ty)| value.clone().then(op(index), ty)).collect()
    }

    /// Picks what `arm` makes of the case that `value` holds, given its number and part types.
    fn by_case(
        &mut self,
        value: &Expr,
        mut arm: impl FnMut(&mut Self, usize, &[Ty]) -> Expr,
    ) -> Expr {
        let cases = self.cases(value.ty);
        let mut arms: Vec<_> =
            cases.iter().enumerate().map(|(case, types)| arm(self, case, types)).collect();
        if arms.len() == 1 {
            return arms.remove(0);
        }
        let (words, ty) = ((1..arms.len() as u64).map(|case| vec![case - 1]).collect(), arms[0].ty);
        arms.insert(0, case_of(value));
        Expr::new(Op::Switch(words), arms, ty, value.at)
    }

    fn equality(&mut self, a: &Expr, b: &Expr) -> Expr {
        let same_parts = self.by_case(a, |this, case, types| {
            let pairs = this.parts(a, case, types).into_iter().zip(this.parts(b, case, types));
            pairs.map(|(a, b)| equal(a, b)).reduce(Expr::and).unwrap_or(Expr::bool(true, a.at))
        });
        if self.is_record(a.ty) {
            same_parts
        } else {
            case_of(a).compare(Comparison::Equal, case_of(b)).and(same_parts)
        }
    }

    /// By `compareTo`, or else by case and then part by part.
    fn order(&mut self, a: &Expr, b: &Expr) -> Expr {
        let at = a.at;
        if let Some(method) = self.plain_method(a.ty, "compareTo")
            && let signature = self.signature(method.0)
            && let ([param], Ty::I32, []) =
                (&signature.params[..], signature.result, &signature.raises[..])
            && let param = self.types.substitute(*param, &method.1)
            && self.is_subtype(a.ty, param)
        {
            let sign = self.call_method(method, [a.clone(), b.clone().then(Op::Upcast, param)], at);
            return sign.compare(Comparison::Less, Expr::word(0, Ty::I32, at));
        } else if a.ty == Ty::BOOL {
            return a.clone().negated().and(b.clone());
        } else if self.cases(a.ty).is_empty() {
            self.error(codes::BAD_OPERAND, at, format!("`{}` has no order", self.show(a.ty)));
            self.help("give it a method `compareTo(self, other) : i32`, or pass a comparison");
            return Expr::bool(false, at);
        }
        let by_parts = self.by_case(a, |this, case, types| {
            let pairs = this.parts(a, case, types).into_iter().zip(this.parts(b, case, types));
            pairs.rfold(Expr::bool(false, at), |rest, (a, b)| {
                less(a.clone(), b.clone()).or(less(b, a).negated().and(rest))
            })
        });
        if self.is_record(a.ty) {
            return by_parts;
        }
        let cases = |comparison| case_of(a).compare(comparison, case_of(b));
        cases(Comparison::Equal).choose(by_parts, cases(Comparison::Less))
    }

    fn hash(&mut self, value: &Expr) -> Expr {
        let hash = |value: Expr| value.then(Op::Structural(Structural::Hash), Ty::I64);
        let word = |word: usize| Expr::word(word as u64, Ty::I64, value.at);
        // Each part's hash is seeded, so a plain polynomial is hard to make collide.
        let mix = |sum: Expr, part| {
            sum.binary(BinaryOp::Multiply, word(1_000_003)).binary(BinaryOp::Add, hash(part))
        };
        hash(self.by_case(value, |this, case, types| {
            this.parts(value, case, types).into_iter().fold(word(case), mix)
        }))
    }

    fn text(&mut self, builder: &mut Builder, value: &Expr) -> Expr {
        let (ty, at) = (value.ty, value.at);
        if !self.rules.prints_anything && !self.require_printable(ty, at) {
            return Expr::text("", at);
        } else if self.rules.prints_anything
            && let Some(method) = self.plain_method(ty, "toString")
            && let signature = self.signature(method.0)
            && (signature.params.is_empty()
                && signature.raises.is_empty()
                && signature.result == Ty::STR)
        {
            return self.call_method(method, [value.clone()], at);
        }
        match self.types.element(ty) {
            Some(element) => self.array_text(builder, value, element),
            None if ty == Ty::NULL => Expr::text("null", at),
            None if self.is_exception(ty) => value.clone().then(Op::Field(0), Ty::STR),
            None if ty != Ty::VOID && !self.cases(ty).is_empty() => {
                self.by_case(value, |this, case, types| this.case_text(value, case, types))
            }
            None => {
                self.error(
                    codes::BAD_OPERAND,
                    at,
                    format!("`{}` cannot be shown as text", self.show(ty)),
                );
                match self.types.head(ty) {
                    Head::Future => self.help("add `await` to get its value"),
                    Head::Named(_) => self.help("give it a method `toString(self) : string`"),
                    _ => {}
                }
                Expr::text("", at)
            }
        }
    }

    /// As in `null`, `Num(2)`, `(lo: 1, hi: 2)` or `P { x: 1 }`.
    fn case_text(&mut self, value: &Expr, case: usize, types: &[Ty]) -> Expr {
        let (ty, at) = (value.ty, value.at);
        let (open, labels, close) = match (self.types.head(ty), self.variants_of(ty).get(case)) {
            (Head::Nullable, _) => (if case == 0 { "null" } else { "" }.to_owned(), Vec::new(), ""),
            (_, Some(variant)) if types.is_empty() => {
                (variant.name.text.to_string(), Vec::new(), "")
            }
            (_, Some(variant)) => (format!("{}(", variant.name.text), Vec::new(), ")"),
            (Head::Named(def), _) if types.is_empty() => {
                (format!("{} {{}}", self.type_defs[def].decl.name.text), Vec::new(), "")
            }
            (Head::Named(def), _) => {
                let def = &self.type_defs[def];
                let labels = def.fields.iter().map(|field| field.name.text.clone()).collect();
                (format!("{} {{ ", def.decl.name.text), labels, " }")
            }
            (Head::Tuple(labels), _) => ("(".to_owned(), self.types.labels(labels).to_vec(), ")"),
            _ => unreachable!("nothing else has cases"),
        };
        let mut pieces = vec![Expr::text(&open, at)];
        for (index, part) in self.parts(value, case, types).into_iter().enumerate() {
            let label = labels.get(index).filter(|it| !it.is_empty()).map(|it| format!("{it}: "));
            let before =
                format!("{}{}", if index > 0 { ", " } else { "" }, label.unwrap_or_default());
            pieces.extend([Expr::text(&before, at), text(part)]);
        }
        pieces.push(Expr::text(close, at));
        pieces.retain(|piece| !matches!(&piece.op, Op::Str(text) if text.is_empty()));
        concat(pieces, at)
    }

    fn array_text(&mut self, builder: &mut Builder, array: &Expr, element: Ty) -> Expr {
        let (mut statements, at) = (Vec::new(), array.at);
        let so_far = builder.keep(Expr::text("[", at), &mut statements);
        let (index, length) = builder.indices(array, &mut statements);
        let is_first = index.clone().compare(Comparison::Equal, Expr::word(0, Ty::I64, at));
        let separator = is_first.choose(Expr::text("", at), Expr::text(", ", at));
        let item = text(array.clone().with(Op::Element, index.clone(), element));
        // Moving the text out lets it grow in place.
        let append = so_far
            .clone()
            .assign(concat([so_far.clone().then(Op::Move, Ty::STR), separator, item], at));
        statements.push(count_up(index, length, builder.label(), append));
        Expr::block(statements, concat([so_far, Expr::text("]", at)], at))
    }
}
