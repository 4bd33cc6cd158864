//! Guesses what an unknown name was meant to be.

use super::Checker;
use super::names::PRELUDE;
use super::symbols::Member;
use super::types::Ty;
use crate::load::ModuleId;
use crate::source::Dialect;
use crate::syntax::ast::Visibility;

/// Names from other languages, each group followed by what it may be called here.
const SYNONYMS: &[(&[&str], &[&str])] = &[
    (&["int", "Int", "Integer", "usize", "char"], &["i32"]),
    (&["long"], &["i64"]),
    (&["double", "float", "number"], &["f64"]),
    (&["byte"], &["u8"]),
    (&["boolean"], &["bool"]),
    (&["str"], &["string"]),
    (&["this"], &["self"]),
    (&["Promise", "Task"], &["Future"]),
    (&["len", "length", "size", "count"], &["size", "length", "len"]),
    (&["push", "append", "add", "insert", "set"], &["add", "push", "put", "append"]),
    (&["has", "contains", "includes"], &["contains", "containsKey"]),
    (&["getMessage"], &["message"]),
];

impl<'a> Checker<'a> {
    /// Each suggestion costs a search, so a flood of errors gets only a few.
    pub(super) fn may_suggest(&mut self) -> bool {
        self.suggestions_left.checked_sub(1).map(|left| self.suggestions_left = left).is_some()
    }

    /// Gives the newest error the closest of `known` as its fix, if one is close.
    pub(super) fn suggest_spelling(&mut self, name: &str, known: Vec<&str>) {
        let groups = SYNONYMS.iter().filter(|(foreign, _)| foreign.contains(&name));
        let mut synonyms = groups.flat_map(|(_, ours)| *ours);
        if let Some(ours) = synonyms.find(|&&ours| ours != name && known.contains(&ours)) {
            return self.help(format!("did you mean `{ours}`?"));
        }
        let wanted = name.to_lowercase();
        let distance = |other: &str| strsim::osa_distance(&wanted, &other.to_lowercase());
        let allowed = name.len().div_ceil(4).min(name.len() - 1);
        let near = known.into_iter().filter(|other| other.len().abs_diff(name.len()) <= allowed);
        let best = near.filter(|&other| other != name).map(|other| (distance(other), other)).min();
        if let Some((_, best)) = best.filter(|&(distance, _)| distance <= allowed) {
            self.help(format!("did you mean `{best}`?"));
        }
    }

    /// Suggests a module to import `name` from, or else the closest of `known`.
    pub(super) fn suggest_item(&mut self, name: &str, known: Vec<&str>) {
        if !self.may_suggest() {
            return;
        }
        let errors = self.loader.diagnostics.len();
        let library = if self.rules.has_packages { &[] } else { self.library.suggested };
        let mut modules: Vec<_> =
            library.iter().filter_map(|path| self.library_module(path)).collect();
        self.loader.diagnostics.truncate(errors);
        modules.extend(self.modules.iter().filter(|&&module| !self.loader[module].is_library));
        let exports = |module: &ModuleId| {
            let binding = self.namespaces[module].names.get(name);
            binding
                .is_some_and(|it| matches!(it.visibility, Visibility::Public | Visibility::Crate))
        };
        match modules.into_iter().find(exports) {
            Some(module) => self.help(format!("add `use {}::{name};`", self.loader[module].path)),
            None => self.suggest_spelling(name, known),
        }
    }

    /// Suggests the path of a variant called `name`, if an enum of `module` has one.
    pub(super) fn suggest_variant(&mut self, module: ModuleId, name: &str) -> bool {
        let mut own = self.type_defs.values().filter(|def| def.site.module == module);
        let found = own.find(|def| matches!(def.members.get(name), Some(Member::Variant(_))));
        let separator = if self.dialect == Dialect::Axle { "::" } else { "." };
        let help = found.map(|def| format!("write `{}{separator}{name}`", def.decl.name.text));
        help.filter(|_| self.may_suggest()).map(|help| self.help(help)).is_some()
    }

    /// The names that mean something at the top of a module.
    pub(super) fn names_in(&mut self, module: ModuleId) -> Vec<&'a str> {
        let prelude = self.known_module(PRELUDE);
        let visible = [module].into_iter().chain(prelude).flat_map(|owner| {
            let this = &*self;
            let names = this.namespaces[&owner].names.iter();
            names.filter(move |(_, it)| this.module_sees(module, owner, it.visibility))
        });
        visible.map(|(&name, _)| name).collect()
    }

    /// Suggests one of the fields, methods or variants of `ty`.
    pub(super) fn suggest_member(&mut self, ty: Ty, name: &str) {
        if !self.may_suggest() {
            return;
        }
        let is_public = |func| {
            !self.is_library(super::Code::Function(func))
                || self.funcs[func].decl.modifiers.visibility == Visibility::Public
        };
        let head = self.types.head(ty);
        let extensions = self.extensions.iter().filter(|(key, _)| key.0 == head);
        let mut known: Vec<_> =
            extensions.filter(|&(_, &func)| is_public(func)).map(|(key, _)| key.1).collect();
        let ancestors = self.ancestors.get(&ty).cloned().unwrap_or_else(|| [ty].into());
        for def in ancestors.iter().filter_map(|&ancestor| self.types.definition(ancestor)) {
            let def = &self.type_defs[def];
            let is_open = |name: &&&str| {
                let field = def.fields[def.field_names[**name]];
                !self.loader[def.site.module].is_library
                    || field.modifiers.visibility == Visibility::Public
            };
            known.extend(def.field_names.keys().filter(is_open));
            known.extend(def.members.iter().filter_map(|(&name, &member)| match member {
                Member::Function(func) if !is_public(func) => None,
                _ => Some(name),
            }));
        }
        if ty == Ty::STR || self.types.element(ty).is_some() {
            known.push("length");
        }
        self.suggest_spelling(name, known);
    }
}
