//! How big values are, and which enums need a box because they contain themselves.

use rustc_hash::{FxHashMap, FxHashSet};

use super::symbols::Lazy;
use super::types::{Head, Ty};
use super::{Checker, codes};
use crate::limits::{MAX_TYPE_SIZE, MAX_VALUE_WORDS};
use crate::source::Span;
use crate::syntax::ast::TypeDeclKind;

#[derive(Default)]
pub struct Layouts {
    /// `None` once an error has been reported.
    words: FxHashMap<Ty, Lazy<Option<usize>>>,
    boxed: FxHashMap<Ty, bool>,
}

impl Checker<'_> {
    /// The types that a value of `ty` holds in place: one list for a record, one a case for a
    /// union, and none for a scalar.
    pub(super) fn cases(&mut self, ty: Ty) -> Vec<Vec<Ty>> {
        match (self.types.head(ty), self.kind_of(ty)) {
            (Head::Tuple(_), _) | (_, Some(TypeDeclKind::Struct)) => {
                vec![self.fields_of(ty).to_vec()]
            }
            (Head::Nullable, _) => vec![vec![], self.types.args(ty).to_vec()],
            _ => (0..self.variants_of(ty).len())
                .map(|it| self.payloads_of(ty, it).to_vec())
                .collect(),
        }
    }

    pub(super) fn is_record(&self, ty: Ty) -> bool {
        matches!(self.types.head(ty), Head::Tuple(_))
            || self.kind_of(ty) == Some(TypeDeclKind::Struct)
    }

    /// Whether `ty` is an enum that contains itself, or an array whose elements do. Only by way
    /// of a class can the back end's types do that.
    pub(super) fn is_boxed(&mut self, ty: Ty) -> bool {
        let ty = self.types.without_length(ty);
        let element = self.types.element(ty);
        if self.types.head(ty) != Head::Array && self.kind_of(ty) != Some(TypeDeclKind::Enum) {
            return false;
        }
        if let Some(&known) = self.layouts.boxed.get(&ty) {
            return known;
        }
        let (mut seen, mut pending) = (FxHashSet::default(), self.cases(ty).concat());
        pending.extend(element);
        let mut is_boxed = false;
        while let Some(part) = pending.pop() {
            let part = self.types.without_length(part);
            // A type that keeps growing contains itself too, with other arguments.
            if part == ty || self.types.size(part) > MAX_TYPE_SIZE {
                is_boxed = true;
                break;
            }
            if seen.insert(part) {
                pending.extend(self.cases(part).concat());
                pending.extend(self.held_in_place(part));
                pending.extend(element.and(self.types.element(part)));
            }
        }
        self.layouts.boxed.insert(ty, is_boxed);
        is_boxed
    }

    /// What a handle or a value array holds. Neither is ever boxed, to end a recursion.
    fn held_in_place(&self, ty: Ty) -> Option<Ty> {
        matches!(self.types.head(ty), Head::Future | Head::ValueArray(_))
            .then(|| self.types.args(ty)[0])
    }

    pub(super) fn check_type_size(&mut self, ty: Ty, at: Span) -> bool {
        let fits = self.types.size(ty) <= MAX_TYPE_SIZE;
        if !fits {
            let message = format!("this needs a type of more than {MAX_TYPE_SIZE} parts");
            self.error(codes::PAST_LIMIT, at, message);
            self.help("generic code that uses itself with ever larger types never ends");
        }
        fits
    }

    /// How many scalars a value flattens to. Reports one that is endless or too big.
    pub(super) fn check_layout(&mut self, ty: Ty, at: Span) -> Option<usize> {
        match self.layouts.words.get(&ty) {
            Some(Lazy::Done(words)) => return *words,
            Some(_) => {
                let at =
                    self.types.definition(ty).map_or(at, |it| self.type_defs[it].decl.name.span);
                self.error(
                    codes::INFINITE_VALUE,
                    at,
                    format!("`{}` contains itself", self.show(ty)),
                );
                self.help("make it a class, whose values are references");
                return None;
            }
            None => {}
        }
        self.layouts.words.insert(ty, Lazy::Working);
        let words = self.on_demand(at, |this| this.count_words(ty, at)).flatten();
        self.layouts.words.insert(ty, Lazy::Done(words));
        words
    }

    fn count_words(&mut self, ty: Ty, at: Span) -> Option<usize> {
        self.check_type_size(ty, at).then_some(())?;
        if self.is_boxed(ty) {
            return Some(1);
        }
        if let Some(held) = self.held_in_place(ty) {
            self.check_layout(held, at)?;
        }
        let mut widest = 0;
        for case in self.cases(ty) {
            let parts = case.into_iter().map(|part| self.check_layout(part, at));
            widest = widest.max(parts.sum::<Option<usize>>()?);
        }
        let words = widest + usize::from(!self.is_record(ty));
        if words > MAX_VALUE_WORDS {
            let ty = self.show(ty);
            let message =
                format!("`{ty}` holds {words} scalars, and the limit is {MAX_VALUE_WORDS}");
            self.error(codes::PAST_LIMIT, at, message);
            self.help("make it, or a part of it, a class");
            return None;
        }
        Some(words)
    }
}
