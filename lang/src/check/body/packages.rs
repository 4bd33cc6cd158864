//! Beans writes `a.b` for an item of a package and a static of a type, as well as for a field.

use super::Typer;
use super::paths::{Meaning, Root};
use crate::check::codes;
use crate::check::symbols::Symbol;
use crate::check::types::{Args, Ty};
use crate::load::ModuleId;
use crate::syntax::ast::{self, ExprKind, Name};

enum Qualifier {
    Package(ModuleId),
    Type(Ty),
}

impl<'a> Typer<'_, 'a> {
    /// What `object.name` means, unless `object` is a value.
    pub(super) fn qualified(&mut self, object: &ast::Expr, name: &Name) -> Option<Meaning> {
        let at = object.span.to(name.span);
        let ty = match self.qualifier(object)? {
            Qualifier::Type(ty) => return Some(self.static_member(ty, name, at)),
            Qualifier::Package(package) => match self.exported(package, name, "function") {
                Symbol::Function(func) => return Some(Meaning::Function((func, Args::default()))),
                symbol => self.apply_root(Root::Symbol(symbol), &[], at)?,
            },
        };
        Some(self.type_meaning(ty, at))
    }

    fn qualifier(&mut self, expr: &ast::Expr) -> Option<Qualifier> {
        let root = match &expr.kind {
            ExprKind::Name(name) if !self.names.contains_key(&**name) => {
                self.qualifying_root(name)?
            }
            ExprKind::Field(object, name) if let ExprKind::Name(_) = object.kind => {
                let Qualifier::Package(package) = self.qualifier(object)? else { return None };
                Root::Symbol(self.exported(package, name, "type"))
            }
            _ => return None,
        };
        match root {
            Root::Symbol(Symbol::Module(package)) => Some(Qualifier::Package(package)),
            _ => self.apply_root(root, &[], expr.span).map(Qualifier::Type),
        }
    }

    /// What a name means before a separator, where an imported package comes first.
    pub(super) fn qualifying_root(&mut self, name: &Name) -> Option<Root> {
        let package = self.cx.packages.get(&(name.span.file, name.text.clone()));
        package.copied().map(Root::Symbol).or_else(|| self.root_named(name))
    }

    fn exported(&mut self, package: ModuleId, name: &Name, noun: &str) -> Symbol {
        let names = &self.cx.namespaces[&package].names;
        if names.get(&**name).is_some_and(|it| it.import.is_none()) {
            return self.cx.item_of(self.site.module, package, name);
        }
        let (known, path) = (names.keys().copied().collect(), &self.cx.loader[package].path);
        let message = format!("package `{path}` has no {noun} `{}`", name.text);
        self.cx.error(codes::UNKNOWN_NAME, name.span, message);
        if self.cx.may_suggest() {
            self.cx.suggest_spelling(name, known);
        }
        Symbol::Error
    }
}
