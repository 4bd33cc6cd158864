//! Looks names up in modules, follows imports, and decides who may see what.

use rustc_hash::FxHashSet;

use super::symbols::*;
use super::{Checker, codes};
use crate::load::ModuleId;
use crate::source::Span;
use crate::syntax::ast::{self, Name, Visibility};
use crate::syntax::code;

pub const PRELUDE: &str = "prelude";

impl<'a> Checker<'a> {
    pub(super) fn resolve_imports(&mut self, module: ModuleId) {
        for import in self.loader[module].files.iter().flat_map(|file| &file.imports) {
            if import.is_glob {
                self.glob_source(module, import);
            } else if let Some(name) = import.alias.as_ref().or(import.path.last()) {
                self.declared_in(module, name);
            }
        }
    }

    /// What a module declares or imports by this name.
    fn declared_in(&mut self, module: ModuleId, name: &str) -> Option<(Symbol, Visibility)> {
        let binding = self.namespaces.get_mut(&module)?.names.get_mut(name)?;
        let (visibility, at) = (binding.visibility, binding.name.span);
        let symbol = match (&binding.symbol, binding.import) {
            (Lazy::Done(symbol), _) => return Some((*symbol, visibility)),
            (Lazy::Unasked, Some(import)) => {
                binding.symbol = Lazy::Working;
                self.on_demand(at, |this| this.import(module, import)).unwrap_or(Symbol::Error)
            }
            _ => {
                self.error(
                    codes::CYCLE,
                    at,
                    format!("the import of `{name}` leads back to itself"),
                );
                Symbol::Error
            }
        };
        self.namespaces.get_mut(&module)?.names.get_mut(name)?.symbol = Lazy::Done(symbol);
        Some((symbol, visibility))
    }

    fn import(&mut self, from: ModuleId, import: &ast::Import) -> Symbol {
        // With no such file, `use crate::a;` in the crate's root would find only itself.
        if let ([root, name], None) = (&import.path[..], &import.alias)
            && **root == *"crate"
            && matches!(self.loader.import(from, &import.path), Ok((module, [_])) if module == from)
        {
            self.error(code::NO_MODULE, name.span, format!("no module `crate::{}`", name.text));
            self.help(format!("there is no file `{}.axle`", name.text));
            return Symbol::Error;
        }
        let (symbol, rest) = self.follow_absolute(from, &import.path);
        match rest.first() {
            Some(name) if symbol != Symbol::Error => {
                let message = format!("`{}` is not an item of a module", name.text);
                self.error(codes::WRONG_KIND, name.span, message);
                self.help("import its type, and write `Type::member`");
                Symbol::Error
            }
            _ => symbol,
        }
    }

    fn glob_source(&mut self, from: ModuleId, import: &ast::Import) -> Option<ModuleId> {
        let (module, rest) = self.loader.import(from, &import.path).ok()?;
        self.declare_module(module);
        if !rest.is_empty() {
            self.error(codes::WRONG_KIND, import.span, "only a module's names can all be imported");
        }
        Some(module)
    }

    /// Follows a path that starts at the root of a crate, as far as it names modules and items.
    pub(super) fn follow_absolute<'p>(
        &mut self,
        from: ModuleId,
        path: &'p [Name],
    ) -> (Symbol, &'p [Name]) {
        let reported = self.loader.diagnostics.len();
        let Ok((module, rest)) = self.loader.import(from, path) else {
            if self.loader.diagnostics.len() > reported
                && *path[0] == *"std"
                && !self.rules.has_packages
            {
                self.suggest_item(&path[path.len() - 1], Vec::new());
            }
            return (Symbol::Error, &[]);
        };
        self.declare_module(module);
        self.follow(from, Symbol::Module(module), rest)
    }

    /// Follows `path` from `symbol`, for as long as it is in a module.
    pub(super) fn follow<'p>(
        &mut self,
        from: ModuleId,
        mut symbol: Symbol,
        mut path: &'p [Name],
    ) -> (Symbol, &'p [Name]) {
        while let (Symbol::Module(module), [name, rest @ ..]) = (symbol, path) {
            (symbol, path) = (self.item_of(from, module, name), rest);
        }
        (symbol, path)
    }

    pub(super) fn item_of(&mut self, from: ModuleId, module: ModuleId, name: &Name) -> Symbol {
        if let Some((symbol, visibility)) = self.declared_in(module, name) {
            if !self.module_sees(from, module, visibility) {
                let owner = &self.loader[module].path;
                let message = format!("`{}` is private to `{owner}`", name.text);
                self.error(codes::NOT_VISIBLE, name.span, message);
                self.help_to_publish(module);
            }
            return symbol;
        } else if let Some(symbol) = self.passed_on(from, module, name) {
            return symbol;
        }
        let path = self.loader[module].path.clone();
        if self.loader[module].is_library
            && let Some(inner) =
                self.library_module(&format!("{path}::{}", name.text).replace("::", "/"))
        {
            return Symbol::Module(inner);
        } else if self.loader[module].is_library
            && !self.rules.has_packages
            && let Some(prelude) = self.known_module(PRELUDE)
            && let Some(symbol) = self.visible_in(from, prelude, name)
        {
            // People look for `IOException` in `std::io`, and for `println` too.
            return symbol;
        }
        self.error(codes::UNKNOWN_NAME, name.span, format!("`{path}` has no `{}`", name.text));
        self.suggest_item(name, self.namespaces[&module].names.keys().copied().collect());
        Symbol::Error
    }

    /// What a name means at the top of a module: its own, one from a glob, or the prelude's.
    pub(super) fn lookup(&mut self, module: ModuleId, name: &str) -> Option<Symbol> {
        if let Some((symbol, _)) = self.declared_in(module, name) {
            return Some(symbol);
        }
        for import in self.namespaces[&module].globs.clone() {
            let Some(source) = self.glob_source(module, import) else { return Some(Symbol::Error) };
            let found = self.visible_in(module, source, name);
            if let found @ Some(_) = found.or_else(|| self.passed_on(module, source, name)) {
                return found;
            }
        }
        let home = self.known_module(self.home_of(name))?;
        self.visible_in(module, home, name)
    }

    /// What `module` re-exports by this name with `pub use a::*`, however indirectly.
    fn passed_on(&mut self, from: ModuleId, module: ModuleId, name: &str) -> Option<Symbol> {
        let (mut seen, mut pending) = (FxHashSet::default(), vec![module]);
        while let Some(module) = pending.pop() {
            let globs = self.namespaces[&module].globs.clone();
            for import in globs.into_iter().filter(|import| import.is_public) {
                let Some(source) = self.glob_source(module, import) else {
                    return Some(Symbol::Error);
                };
                if self.sees_name(module, source, name) && self.sees_name(from, source, name) {
                    return self.visible_in(from, source, name);
                }
                pending.extend(seen.insert(source).then_some(source));
            }
        }
        None
    }

    fn sees_name(&self, from: ModuleId, module: ModuleId, name: &str) -> bool {
        let binding = self.namespaces[&module].names.get(name);
        binding.is_some_and(|binding| self.module_sees(from, module, binding.visibility))
    }

    fn visible_in(&mut self, from: ModuleId, module: ModuleId, name: &str) -> Option<Symbol> {
        self.sees_name(from, module, name)
            .then(|| self.declared_in(module, name))?
            .map(|(symbol, _)| symbol)
    }

    /// An item that the language itself relies on.
    pub(super) fn library_item(&mut self, module: &'static str, name: &str) -> Option<Symbol> {
        let module = self.known_module(module)?;
        self.declared_in(module, name).map(|(symbol, _)| symbol)
    }

    /// Whether `def` is the library's type of this name.
    pub(super) fn is_library_type(&self, def: Option<TypeDefId>, name: &str) -> bool {
        def.map(|def| &self.type_defs[def])
            .is_some_and(|def| *def.decl.name == *name && self.loader[def.site.module].is_library)
    }

    pub(super) fn module_sees(
        &self,
        from: ModuleId,
        owner: ModuleId,
        visibility: Visibility,
    ) -> bool {
        let (here, there) = (&self.loader[from], &self.loader[owner]);
        match visibility {
            Visibility::Public => true,
            Visibility::Crate => here.owner == there.owner,
            Visibility::Unstated if here.is_library && there.is_library => true,
            _ => from == owner,
        }
    }

    /// Whether code at `from` may use a member that is declared at `owner`.
    pub(super) fn sees_member(
        &mut self,
        from: &Site,
        owner: &Site,
        visibility: Visibility,
    ) -> bool {
        let definition = |site: &Site| site.this.and_then(|this| self.types.definition(this));
        match (visibility, definition(owner)) {
            (Visibility::Private, owner) => owner == definition(from),
            (Visibility::Derived, Some(owner)) => {
                from.this.is_some_and(|this| self.ancestor(this, owner).is_some())
            }
            _ => self.module_sees(from.module, owner.module, visibility),
        }
    }

    pub(super) fn report_hidden_member(&mut self, name: &str, owner: &Site, at: Span) {
        let ty = owner.this.map(|ty| self.show(ty)).unwrap_or_default();
        self.error(codes::NOT_VISIBLE, at, format!("`{name}` of `{ty}` is private"));
        self.help_to_publish(owner.module);
    }

    fn help_to_publish(&mut self, owner: ModuleId) {
        if !self.loader[owner].is_library {
            self.help("declare it `pub`");
        }
    }
}
