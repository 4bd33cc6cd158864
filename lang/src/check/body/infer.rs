//! Works out type arguments from a call's arguments, and from what its place asks for.

use super::Typer;
use super::coerce::is_flexible;
use crate::check::codes;
use crate::check::typed::Expr;
use crate::check::types::{Args, Head, Ty};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind};

/// What is known so far about the type arguments of one use of something generic.
pub struct Inference {
    generics: Args,
    /// Each is unknown until something shows it.
    args: Vec<Ty>,
    /// Whether each may still give way to a wider type.
    is_loose: Vec<bool>,
    /// What the place would like each to be.
    wishes: Vec<Ty>,
    /// The parameter that is the whole result. The place can convert that, so its wish is weak.
    whole_result: Option<usize>,
}

impl Inference {
    /// `given` holds the leading arguments, of which any may be unknown.
    pub fn new(generics: Args, given: &[Ty]) -> Self {
        let wishes = vec![Ty::UNKNOWN; generics.len()];
        let args = [given, &wishes[given.len()..]].concat();
        Self { is_loose: vec![false; args.len()], generics, args, wishes, whole_result: None }
    }

    fn best_guess(&self) -> Vec<Ty> {
        let pairs = self.args.iter().zip(&self.wishes);
        pairs.map(|(&arg, &wish)| if arg == Ty::UNKNOWN { wish } else { arg }).collect()
    }
}

impl<'a> Typer<'_, 'a> {
    /// Pairs each type parameter in `pattern` with what `actual` has in its place. The flag says
    /// whether a value there is converted, so that a wider type would do as well.
    fn pair_up(
        &mut self,
        pattern: Ty,
        actual: Ty,
        converts: bool,
        found: &mut Vec<(usize, Ty, bool)>,
    ) {
        let types = &self.cx.types;
        if !types.has_generic(pattern) || [Ty::UNKNOWN, Ty::NULL, Ty::NEVER].contains(&actual) {
            return;
        }
        let (patterns, mut actual, mut converts) = (types.args(pattern), actual, converts);
        match (types.head(pattern), types.head(actual)) {
            (Head::Generic(_, position), _) => {
                return found.push((position as usize, actual, converts));
            }
            (_, Head::Error) => {
                return patterns.iter().for_each(|&part| self.pair_up(part, actual, false, found));
            }
            (Head::Nullable, _) => {
                return self.pair_up(patterns[0], types.without_null(actual), converts, found);
            }
            (_, Head::Nullable) => {
                return self.pair_up(pattern, types.without_null(actual), converts, found);
            }
            (Head::Tuple(_), Head::Tuple(_)) => {}
            (Head::Array | Head::FixedArray(_), Head::Array | Head::FixedArray(_)) => {
                converts = false
            }
            (Head::Function, Head::SendFunction) | (Head::SendFunction, Head::Function) => {
                converts = false
            }
            (wanted, head) if wanted == head => converts = false,
            (Head::Named(def), head) => match (self.cx.ancestor(actual, def), head) {
                (Some(ancestor), _) => (actual, converts) = (ancestor, false),
                (None, Head::Named(wider)) => {
                    let Some(pattern) = self.cx.ancestor(pattern, wider) else { return };
                    return self.pair_up(pattern, actual, false, found);
                }
                _ => return,
            },
            _ => return,
        }
        for (&pattern, &actual) in patterns.iter().zip(self.cx.types.args(actual).iter()) {
            self.pair_up(pattern, actual, converts, found);
        }
    }

    /// Notes that the place would like `result` to be `hint`.
    pub(super) fn wish(&mut self, inference: &mut Inference, result: Ty, hint: Ty) {
        let mut found = Vec::new();
        self.pair_up(result, hint, true, &mut found);
        for (position, ty, converts) in found.into_iter().filter(|found| found.1 != Ty::ANY_INT) {
            inference.wishes[position] = ty;
            inference.whole_result = inference.whole_result.or(converts.then_some(position));
        }
    }

    /// Notes that a value of type `actual` is given for `param`.
    pub(super) fn learn(&mut self, inference: &mut Inference, param: Ty, actual: Ty) {
        let mut found = Vec::new();
        self.pair_up(param, actual, true, &mut found);
        for (position, ty, converts) in found {
            let (known, wish) = (inference.args[position], inference.wishes[position]);
            if !self.cx.types.is_known(ty)
                || (known != Ty::UNKNOWN && !inference.is_loose[position])
            {
                continue;
            }
            let is_wished =
                inference.whole_result != Some(position) && self.cx.types.is_known(wish);
            inference.is_loose[position] = converts;
            inference.args[position] = match known {
                _ if !converts => ty,
                Ty::UNKNOWN if is_wished && self.converts(ty, wish) => wish,
                Ty::UNKNOWN => self.cx.types.without_length(ty),
                _ => self.common_type(known, ty).unwrap_or(known),
            };
        }
    }

    /// A literal shows a type argument only if nothing else gives one that it fits.
    fn learn_from_literal(&mut self, inference: &mut Inference, param: Ty, literal: &Expr) {
        let guess = self.cx.types.substitute(param, &inference.best_guess());
        let is_number = self.cx.types.without_null(guess).number().is_some();
        let ty = if is_number && self.fits(literal, guess) { guess } else { literal.ty };
        self.learn(inference, param, ty);
    }

    /// Types each argument for its parameter, and gives them with the type arguments.
    pub(super) fn arguments(
        &mut self,
        mut inference: Inference,
        args: &[(&'a ast::Expr, Ty)],
        at: Span,
    ) -> (Vec<Expr>, Args) {
        let is_given = !inference.args.contains(&Ty::UNKNOWN);
        let mut values: Vec<Option<Expr>> = vec![None; args.len()];
        // A lambda, a bare variant or `[]` goes last, since the others may be what tells its type.
        for lambdas in [false, true] {
            for (&(arg, param), slot) in args.iter().zip(&mut values) {
                if lambdas == (!is_given && self.needs_hint(arg)) {
                    let hint = self.cx.types.substitute(param, &inference.best_guess());
                    let value = slot.insert(self.expr(arg, hint));
                    if !is_given && !is_flexible(value) {
                        self.learn(&mut inference, param, value.ty);
                    }
                }
            }
            if !is_given && !lambdas {
                let typed =
                    args.iter().zip(&values).filter_map(|(arg, it)| Some((arg.1, it.as_ref()?)));
                let mut literals: Vec<_> = typed.filter(|(_, value)| is_flexible(value)).collect();
                // An integer can become a float, so the floats choose first.
                literals.sort_by_key(|(_, literal)| literal.ty.integer().is_some());
                for (param, literal) in literals {
                    self.learn_from_literal(&mut inference, param, literal);
                }
            }
        }
        let type_args = self.conclude(inference, at);
        let converted = values.into_iter().flatten().zip(args).map(|(value, &(_, param))| {
            let param = self.cx.types.substitute(param, &type_args);
            self.coerce(value, param)
        });
        (converted.collect(), type_args)
    }

    fn needs_hint(&self, arg: &ast::Expr) -> bool {
        match &arg.kind {
            ExprKind::Name(name) => **name == *"none",
            ExprKind::Field(owner, _) if let ExprKind::Name(name) = &owner.kind => {
                self.rules.has_packages && !self.names.contains_key(&**name)
            }
            ExprKind::Array(elements) => elements.is_empty(),
            ExprKind::Map(entries) => entries.is_empty(),
            ExprKind::Call { callee, .. } if let ExprKind::Name(name) = &callee.kind => {
                self.rules.has_outcomes && **name == *"err"
            }
            kind => matches!(kind, ExprKind::Lambda(_)),
        }
    }

    pub(super) fn conclude(&mut self, inference: Inference, at: Span) -> Args {
        let mut args = inference.best_guess();
        let mut is_reported = args.contains(&Ty::ERROR);
        for (arg, &generic) in args.iter_mut().zip(inference.generics.iter()) {
            if !self.cx.types.is_known(*arg) {
                *arg = self.cx.default_of(generic).unwrap_or(Ty::ERROR);
                if *arg == Ty::ERROR && !std::mem::replace(&mut is_reported, true) {
                    let message = format!("nothing here shows what `{}` is", self.cx.show(generic));
                    self.cx.error(codes::CANNOT_INFER, at, message);
                    self.cx.help(match self.rules.has_packages {
                        true => "put the value in a variable first, which states its type",
                        false => "write the type arguments, or the type of the variable",
                    });
                }
            }
        }
        let args = Args::from(args);
        self.cx.require_bounds(&inference.generics, &args, at);
        args
    }
}
