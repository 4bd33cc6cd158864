//! Turns a pattern into a test and some bindings.

use super::Typer;
use super::coverage::Shape;
use super::paths::Meaning;
use crate::check::codes;
use crate::check::constants::fold;
use crate::check::display::counted;
use crate::check::symbols::Member;
use crate::check::typed::{Expr, Op};
use crate::check::types::{Head, Ty, value_of};
use crate::mono::LocalId;
use crate::number::Comparison;
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Name, PatternKind};

pub struct Matcher<'a> {
    /// `None` if it always matches.
    pub test: Option<Expr>,
    /// Each may be read once the test has held.
    pub bindings: Vec<(&'a Name, Expr)>,
    pub shape: Shape,
}

impl Matcher<'_> {
    fn new(test: Option<Expr>, shape: Shape) -> Self {
        Self { test, bindings: Vec::new(), shape }
    }

    /// Matches everything, so that the error causes no more.
    fn broken() -> Self {
        Self::new(None, Shape::Any)
    }
}

fn both(first: Option<Expr>, second: Option<Expr>) -> Option<Expr> {
    match (first, second) {
        (Some(first), Some(second)) => Some(first.and(second)),
        (first, second) => first.or(second),
    }
}

impl<'a> Typer<'_, 'a> {
    /// Declares the names of a pattern that has to match, as in a `let` or a `for`.
    pub(super) fn bind(
        &mut self,
        pattern: &'a ast::Pattern,
        value: Expr,
        out: &mut Vec<Expr>,
    ) -> Vec<LocalId> {
        if let PatternKind::Binding(name, ty) = &pattern.kind {
            let ty = ty.as_ref().map_or(value.ty, |ty| self.resolve_type(ty));
            let value = Expr { ty, ..self.coerce(value, ty) };
            return self.declare_all(vec![(name, value)], out);
        }
        let value = self.builder.keep(value, out);
        let (PatternKind::Tuple(parts), true) = (&pattern.kind, self.is_tuple_for(pattern, &value))
        else {
            let bindings = self.matcher(pattern, &value).bindings;
            if self.cx.types.is_nullable(value.ty) && !bindings.is_empty() {
                self.reject(codes::MAY_BE_NULL, &value, |ty| {
                    format!("`{ty}` may be null, so it has no parts")
                });
            }
            return self.declare_all(bindings, out);
        };
        let types = self.cx.types.args(value.ty);
        let parts = parts.iter().zip(types.iter()).enumerate();
        parts
            .flat_map(|(index, (part, &ty))| {
                self.bind(part, value.clone().then(Op::Part(index), ty), out)
            })
            .collect()
    }

    pub(super) fn declare_all(
        &mut self,
        bindings: Vec<(&'a Name, Expr)>,
        out: &mut Vec<Expr>,
    ) -> Vec<LocalId> {
        let declare = |(name, value): (&'a Name, Expr)| {
            let local = self.declare(name, name.span, value.ty);
            out.push(value.then(Op::Let(local), Ty::VOID));
            local
        };
        bindings.into_iter().map(declare).collect()
    }

    fn is_tuple_for(&self, pattern: &ast::Pattern, value: &Expr) -> bool {
        let PatternKind::Tuple(parts) = &pattern.kind else { return false };
        matches!(self.cx.types.head(value.ty), Head::Tuple(_))
            && parts.len() == self.cx.types.args(value.ty).len()
    }

    /// `subject` is cheap to repeat.
    pub(super) fn matcher(&mut self, pattern: &'a ast::Pattern, subject: &Expr) -> Matcher<'a> {
        let at = pattern.span;
        let subject = &Expr { at, span: at, ..subject.clone() };
        let is_null = || subject.clone().then(Op::IsNull, Ty::BOOL);
        let is_nullable = self.cx.types.is_nullable(subject.ty);
        match &pattern.kind {
            PatternKind::Wildcard => Matcher::new(None, Shape::Any),
            PatternKind::Alternatives(alternatives) => self.alternatives(alternatives, subject),
            PatternKind::Binding(name, None) if !self.names_constant(name) => Matcher {
                bindings: vec![(name, subject.clone())],
                ..Matcher::new(None, Shape::Any)
            },
            PatternKind::Literal(literal)
                if is_nullable && matches!(literal.kind, ExprKind::Null) =>
            {
                Matcher::new(Some(is_null()), Shape::Case(0, Vec::new()))
            }
            _ if is_nullable => {
                let present =
                    subject.clone().then(Op::Unwrap, self.cx.types.without_null(subject.ty));
                let Matcher { test, bindings, shape } = self.matcher(pattern, &present);
                Matcher {
                    test: both(Some(is_null().negated()), test),
                    bindings,
                    shape: Shape::Case(1, vec![shape]),
                }
            }
            PatternKind::Binding(name, Some(ty)) => self.typed_binding(name, ty, subject),
            PatternKind::Binding(name, None) => {
                self.named_pattern(std::slice::from_ref(name), None, subject)
            }
            PatternKind::Variant(names, payloads) => {
                self.named_pattern(names, payloads.as_deref(), subject)
            }
            PatternKind::Literal(literal) => {
                let value = self.expr(literal, subject.ty);
                self.equal_to(value, subject)
            }
            PatternKind::Range { start, end, inclusive } => {
                self.within(start, end, *inclusive, subject)
            }
            PatternKind::Tuple(parts) if self.is_tuple_for(pattern, subject) => {
                let types = self.cx.types.args(subject.ty);
                self.parts(parts, &types, subject, None)
            }
            PatternKind::Tuple(parts) => {
                let describe =
                    |ty: &str| format!("`{ty}` is not a tuple of {}", counted(parts.len(), "part"));
                self.reject(codes::BAD_PATTERN, subject, describe);
                self.broken_parts(parts, at)
            }
        }
    }

    fn typed_binding(&mut self, name: &'a Name, ty: &'a ast::Type, subject: &Expr) -> Matcher<'a> {
        let ty = self.resolve_type(ty);
        let (value, matcher) = if self.converts(subject.ty, ty) || !self.rules.casts_freely {
            (Expr { ty, ..self.coerce(subject.clone(), ty) }, Matcher::new(None, Shape::Any))
        } else {
            let test = self.type_test(subject.clone(), ty);
            (subject.clone().then(Op::Downcast, ty), Matcher::new(Some(test), Shape::Opaque))
        };
        Matcher { bindings: vec![(name, value)], ..matcher }
    }

    fn equal_to(&mut self, value: Expr, subject: &Expr) -> Matcher<'a> {
        let value = self.coerce(value, subject.ty);
        let shape = match (&value.op, fold(&value), subject.ty.integer()) {
            _ if value.ty == Ty::ERROR => return Matcher::broken(),
            (&Op::Case(case), ..) if value.args.is_empty() => Shape::Case(case, Vec::new()),
            (_, Some(word), Some(integer)) => {
                Shape::Range(value_of(integer, word), value_of(integer, word))
            }
            (_, Some(word), None) if subject.ty == Ty::BOOL => {
                Shape::Range(word.into(), word.into())
            }
            _ => Shape::Opaque,
        };
        Matcher::new(
            Some(self.compare(Comparison::Equal, subject.clone(), value, subject.at)),
            shape,
        )
    }

    fn within(
        &mut self,
        start: &'a ast::Expr,
        end: &'a ast::Expr,
        inclusive: bool,
        subject: &Expr,
    ) -> Matcher<'a> {
        if subject.ty.number().is_none() {
            self.reject(codes::BAD_PATTERN, subject, |ty| format!("a range cannot match `{ty}`"));
            return Matcher::broken();
        }
        let (start, end) = (self.expect(start, subject.ty), self.expect(end, subject.ty));
        let value = |bound: &Expr| Some(value_of(subject.ty.integer()?, fold(bound)?));
        let shape = match value(&start).zip(value(&end)) {
            Some((first, end)) if first > end - i128::from(!inclusive) => {
                self.cx.error(codes::BAD_PATTERN, subject.at, "this range is empty");
                Shape::Any
            }
            Some((first, end)) => Shape::Range(first, end - i128::from(!inclusive)),
            None => Shape::Opaque,
        };
        let below = if inclusive { Comparison::LessOrEqual } else { Comparison::Less };
        let test = subject.clone().compare(Comparison::GreaterOrEqual, start);
        Matcher::new(Some(test.and(subject.clone().compare(below, end))), shape)
    }

    /// A variant or a constant.
    fn named_pattern(
        &mut self,
        names: &'a [Name],
        payloads: Option<&'a [ast::Pattern]>,
        subject: &Expr,
    ) -> Matcher<'a> {
        let (parts, at) = (payloads.unwrap_or_default(), subject.at);
        let meaning = match self.rules.has_outcomes {
            true => self.bare_variant(subject.ty, &names[0]),
            false => self.meaning(names, &[], at),
        };
        let case = match meaning {
            Meaning::Value(value) if payloads.is_none() => return self.equal_to(value, subject),
            Meaning::Value(value) if value.ty == Ty::ERROR => return self.broken_parts(parts, at),
            Meaning::Variant(ty, case)
                if self.cx.types.head(ty) == self.cx.types.head(subject.ty) =>
            {
                case
            }
            _ => {
                self.reject(codes::BAD_PATTERN, subject, |ty| {
                    format!("this is not a variant of `{ty}`")
                });
                return self.broken_parts(parts, at);
            }
        };
        let types = self.cx.payloads_of(subject.ty, case);
        if types.len() != parts.len() {
            let message = format!("this variant has {}", counted(types.len(), "payload"));
            self.cx.error(codes::BAD_PATTERN, at, message);
            return self.broken_parts(parts, at);
        }
        self.parts(parts, &types, subject, Some(case))
    }

    fn bare_variant(&mut self, ty: Ty, name: &Name) -> Meaning {
        match self.cx.members_named(ty, name).first() {
            Some(&(Member::Variant(case), _)) => Meaning::Variant(ty, case),
            _ => Meaning::Value(self.no_member(ty, "variant", name)),
        }
    }

    /// Refuses a bare variant name, which would otherwise be a binding that matches everything.
    pub(super) fn refuse_bare_variant(&mut self, name: &Name, ty: Ty) {
        let ty = self.cx.types.without_null(ty);
        if let Some((Member::Variant(_), _)) = self.cx.members_named(ty, name).first() {
            let message = format!("a variant is written `{}::{}`", self.cx.show(ty), name.text);
            self.cx.error(codes::BAD_PATTERN, name.span, message);
        }
    }

    /// The parts of a tuple, or the payloads of a `case`.
    fn parts(
        &mut self,
        parts: &'a [ast::Pattern],
        types: &[Ty],
        subject: &Expr,
        case: Option<usize>,
    ) -> Matcher<'a> {
        let mut test = case.map(|case| subject.clone().holds_case(case));
        let (mut bindings, mut shapes) = (Vec::new(), Vec::new());
        for (index, (part, &ty)) in parts.iter().zip(types).enumerate() {
            let op = case.map_or(Op::Part(index), |case| Op::Payload { case, index });
            let inner = self.matcher(part, &subject.clone().then(op, ty));
            test = both(test, inner.test);
            bindings.extend(inner.bindings);
            shapes.push(inner.shape);
        }
        Matcher { test, bindings, shape: Shape::Case(case.unwrap_or(0), shapes) }
    }

    /// Still binds the names in a pattern that is wrong.
    fn broken_parts(&mut self, parts: &'a [ast::Pattern], at: Span) -> Matcher<'a> {
        let bindings = parts.iter().flat_map(|part| self.matcher(part, &Expr::error(at)).bindings);
        Matcher { bindings: bindings.collect(), ..Matcher::broken() }
    }

    fn alternatives(&mut self, alternatives: &'a [ast::Pattern], subject: &Expr) -> Matcher<'a> {
        let mut all: Vec<_> = alternatives.iter().map(|it| self.matcher(it, subject)).collect();
        let shape = Shape::Either(
            all.iter_mut().map(|it| std::mem::replace(&mut it.shape, Shape::Any)).collect(),
        );
        // Halving keeps the test shallow, however many alternatives there are.
        while all.len() > 1 {
            let mut pairs = std::mem::take(&mut all).into_iter();
            while let Some(first) = pairs.next() {
                all.push(match pairs.next() {
                    Some(second) => self.either(first, second, subject.at),
                    None => first,
                });
            }
        }
        Matcher { shape, ..all.remove(0) }
    }

    fn either(&mut self, first: Matcher<'a>, mut second: Matcher<'a>, at: Span) -> Matcher<'a> {
        let Some(test) = first.test else { return first };
        let mut is_alike = first.bindings.len() == second.bindings.len();
        let mut bindings = Vec::new();
        for (name, value) in first.bindings {
            let other =
                second.bindings.iter().position(|it| it.0.text == name.text && it.1.ty == value.ty);
            is_alike &= other.is_some();
            let other = other.map_or(Expr::error(at), |other| second.bindings.swap_remove(other).1);
            bindings.push((name, test.clone().choose(value, other)));
        }
        if !is_alike {
            self.cx.error(
                codes::BAD_PATTERN,
                at,
                "every alternative must bind the same names, with the same types",
            );
        }

        Matcher { test: second.test.map(|other| test.or(other)), bindings, shape: Shape::Any }
    }
}
