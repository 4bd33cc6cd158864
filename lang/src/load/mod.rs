//! Finds, reads and parses modules, each when it is first asked for.

mod axle;
mod beans;
mod disk;
mod parts;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Index;
use std::path::{Path, PathBuf};

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::library::Library;
use crate::source::{Dialect, FileId, Source, Sources, Span};
use crate::syntax::ast::{Block, Body, File, Name};
use crate::syntax::{self, code};

/// Owns the syntax trees, so that they can be borrowed while more are loaded.
#[derive(Default)]
pub struct Trees {
    files: typed_arena::Arena<File>,
    store: syntax::Store,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleId(u32);
entity_impl!(ModuleId, "module");

/// An Axle crate, a Beans module with its `beans.pot`, or the standard library.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CrateId(u32);
entity_impl!(CrateId, "crate");

/// An Axle file, or a Beans package.
pub struct Module<'a> {
    /// What an import binds: an Axle file's stem, or a Beans package's declared name.
    pub name: String,
    /// For messages: `crate::a::b`, `std::net`, `farm.tools.saw`.
    pub path: String,
    pub dialect: Dialect,
    pub is_library: bool,
    pub owner: CrateId,
    pub files: &'a [File],
}

/// The module cannot be had, and [`Loader::diagnostics`] says why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reported;

pub type Loaded = Result<ModuleId, Reported>;

/// A tree of modules under one folder.
#[derive(Default)]
struct Crate {
    /// What the paths of its modules start with.
    name: String,
    /// Where its modules are, with links resolved.
    root: PathBuf,
    /// The folders of the crates that it may import, by the names that it uses for them.
    dependencies: Vec<(String, PathBuf)>,
    /// Beans: whether its root package must be `main`, if the manifest says.
    is_application: Option<bool>,
}

pub struct Loader<'a> {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    library: &'a Library,
    trees: &'a Trees,
    parser: syntax::Parser<'a>,
    modules: PrimaryMap<ModuleId, Module<'a>>,
    crates: PrimaryMap<CrateId, Crate>,
    /// Failures are kept too, so that each is reported once.
    library_modules: FxHashMap<(Dialect, String), Loaded>,
    disk_modules: FxHashMap<PathBuf, Loaded>,
    /// By where the manifest is.
    manifests: FxHashMap<PathBuf, Result<CrateId, Reported>>,
    /// Beans: the packages that each one imports.
    imported: FxHashMap<ModuleId, Vec<ModuleId>>,
    entry: Option<ModuleId>,
}

const LIBRARY: CrateId = CrateId(0);

impl<'a> Loader<'a> {
    pub fn new(library: &'a Library, trees: &'a Trees) -> Self {
        Self {
            sources: Sources::default(),
            diagnostics: Vec::new(),
            library,
            trees,
            parser: syntax::Parser::new(&trees.store),
            modules: PrimaryMap::new(),
            crates: PrimaryMap::from_iter([Crate::default()]),
            library_modules: FxHashMap::default(),
            disk_modules: FxHashMap::default(),
            manifests: FxHashMap::default(),
            imported: FxHashMap::default(),
            entry: None,
        }
    }

    /// The module of the file that the user named. Its extension picks the dialect.
    pub fn entry(&mut self, path: &Path) -> Loaded {
        if path.is_file() {
            self.dialect_of(path)?;
        }
        let text = disk::read(path).map_err(|error| self.report(error))?;
        self.entry_text(path, &text)
    }

    /// Like [`Self::entry`], for a file whose text is at hand. It need not be on disk.
    pub fn entry_text(&mut self, path: &Path, text: &str) -> Loaded {
        let dialect = self.dialect_of(path)?;
        let file = self.add_source(path, text.to_owned(), dialect);
        let location = disk::locate(path);
        let module = match dialect {
            Dialect::Axle => self.axle_entry(&location, file),
            Dialect::Beans => self.beans_entry(&location, file),
        };
        self.entry = module.ok();
        module
    }

    /// A library module, by a path such as `std/lang`.
    pub fn library(&mut self, dialect: Dialect, path: &str) -> Loaded {
        self.find_library(dialect, path).unwrap_or_else(|| {
            Err(self.error(code::NO_MODULE, None, format!("the library has no module `{path}`")))
        })
    }

    /// The module that an import in `from` names, and the names left over.
    ///
    /// In Axle that is the longest prefix of `path` that is a module. In Beans it is all of it.
    pub fn import<'p>(
        &mut self,
        from: ModuleId,
        path: &'p [Name],
    ) -> Result<(ModuleId, &'p [Name]), Reported> {
        match self[from].dialect {
            Dialect::Axle => self.axle_import(from, path),
            Dialect::Beans => Ok((self.beans_import(from, path)?, &[])),
        }
    }

    /// A function's statements, unless they have errors.
    pub fn body(&mut self, body: &'a Body) -> Option<&'a Block> {
        self.parser.body(body).map_err(|errors| self.diagnostics.extend(errors)).ok()
    }

    fn find_library(&mut self, dialect: Dialect, path: &str) -> Option<Loaded> {
        let key = (dialect, path.to_owned());
        if let Some(&known) = self.library_modules.get(&key) {
            return Some(known);
        }
        let text = Cow::Borrowed((self.library.module)(dialect, path)?);
        let shown = format!("{path}.{}", dialect.extension());
        let file = self.sources.add(Source::new(shown, text, dialect, true));
        let names: Vec<&str> = path.split('/').collect();
        let module = self.add_module(LIBRARY, &names, &[file]);
        self.library_modules.insert(key, module);
        Some(module)
    }

    /// Parses a module's files. There is at least one, and at least one name.
    fn add_module(&mut self, owner: CrateId, names: &[&str], files: &[FileId]) -> Loaded {
        let parse = |&file| {
            self.parser.file(file, &self.sources).map_err(|e| self.diagnostics.extend(e)).ok()
        };
        let mut trees: Vec<File> = files.iter().filter_map(parse).collect();
        if trees.len() < files.len() {
            return Err(Reported);
        }
        let dialect = self.sources[files[0]].dialect;
        if dialect == Dialect::Beans {
            parts::assemble(&mut trees, &mut self.diagnostics);
        }
        Ok(self.modules.push(Module {
            name: trees[0].package.as_deref().unwrap_or(names[names.len() - 1]).to_owned(),
            path: names.join(dialect.path_separator()),
            dialect,
            is_library: owner == LIBRARY,
            owner,
            files: self.trees.files.alloc_extend(trees),
        }))
    }

    /// The module that is kept at `location`, which `load` makes the first time.
    fn module_at(&mut self, location: &Path, load: impl FnOnce(&mut Self) -> Loaded) -> Loaded {
        if let Some(&known) = self.disk_modules.get(location) {
            return known;
        }
        let module = load(self);
        self.disk_modules.insert(location.to_owned(), module);
        module
    }

    /// The crate of the manifest at `location`, which `read` describes the first time.
    fn crate_at(
        &mut self,
        location: &Path,
        dialect: Dialect,
        read: impl FnOnce(FileId, &str) -> Result<Crate, Box<Diagnostic>>,
    ) -> Result<CrateId, Reported> {
        if let Some(&known) = self.manifests.get(location) {
            return known;
        }
        let found = self.read_source(location, dialect).and_then(|file| {
            let described =
                read(file, &self.sources[file].text).map_err(|error| self.report(error))?;
            Ok(self.crates.push(described))
        });
        self.manifests.insert(location.to_owned(), found);
        found
    }

    /// The folder of the crate that `from` knows by `name`.
    fn dependency(&self, from: ModuleId, name: &str) -> Option<PathBuf> {
        let dependencies = &self.crates[self[from].owner].dependencies;
        dependencies.iter().find(|(known, _)| known == name).map(|(_, folder)| folder.clone())
    }

    fn read_source(&mut self, location: &Path, dialect: Dialect) -> Result<FileId, Reported> {
        let path = disk::shorten(location);
        let text = disk::read(path).map_err(|error| self.report(error))?;
        Ok(self.add_source(path, text, dialect))
    }

    fn add_source(&mut self, path: &Path, mut text: String, dialect: Dialect) -> FileId {
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        self.sources.add(Source::new(path.display().to_string(), text.into(), dialect, false))
    }

    fn dialect_of(&mut self, path: &Path) -> Result<Dialect, Reported> {
        let fits = |dialect: &Dialect| {
            path.extension().is_some_and(|e| e.eq_ignore_ascii_case(dialect.extension()))
        };
        [Dialect::Axle, Dialect::Beans].into_iter().find(fits).ok_or_else(|| {
            let message = format!(
                "cannot tell the language of `{}`: its extension must be `.axle` or `.b`",
                path.display()
            );
            self.error(code::UNREADABLE, None, message)
        })
    }

    fn error(&mut self, code: &'static str, span: Option<Span>, message: String) -> Reported {
        self.report(Diagnostic::new(code, span, message))
    }

    fn report(&mut self, error: impl Into<Box<Diagnostic>>) -> Reported {
        self.diagnostics.push(*error.into());
        Reported
    }
}

fn texts(path: &[Name]) -> Vec<&str> {
    path.iter().map(|name| &**name).collect()
}

fn span_of(path: &[Name]) -> Span {
    path[0].span.to(path[path.len() - 1].span)
}

impl<'a> Index<ModuleId> for Loader<'a> {
    type Output = Module<'a>;

    fn index(&self, id: ModuleId) -> &Module<'a> {
        &self.modules[id]
    }
}
