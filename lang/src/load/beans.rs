//! Beans' packages: a folder each, in modules that `beans.pot` describes.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::{Crate, CrateId, Loaded, Loader, ModuleId, Reported, disk, span_of, texts};
use crate::diagnostic::Diagnostic;
use crate::source::{Dialect, FileId, Span};
use crate::syntax::ast::Name;
use crate::syntax::code;

const MANIFEST: &str = "beans.pot";

/// Packages that Beans has and hotframe does not.
const UNSUPPORTED: &[&str] = &[
    "asm",
    "bytes",
    "collections",
    "compress",
    "cpu",
    "crypto",
    "dylib",
    "encoding",
    "http",
    "intrinsic",
    "log",
    "path",
    "process",
    "reader",
    "reflect",
    "signal",
    "target",
    "tls",
    "websocket",
];

impl Loader<'_> {
    pub(super) fn beans_entry(&mut self, location: &Path, file: FileId) -> Loaded {
        let folder = disk::folder_of(location);
        let Some(manifest) = disk::nearest(folder, MANIFEST) else {
            let owner = self.crates.push(Crate::default());
            return self.add_module(owner, &["main"], &[file]);
        };
        let owner = self.beans_crate(&manifest)?;
        self.module_at(folder, |loader| loader.add_package(owner, folder, Some((location, file))))
    }

    pub(super) fn beans_import(&mut self, from: ModuleId, path: &[Name]) -> Loaded {
        let (names, span) = (texts(path), span_of(path));
        let own = self[from].owner;
        // The library has modules that programs cannot import, and shares some of Axle's.
        match names[0] {
            "library" if self[from].is_library => {
                return self.library(Dialect::Beans, &names[1..].join("/"));
            }
            "axle" if self[from].is_library => {
                return self.library(Dialect::Axle, &names[1..].join("/"));
            }
            _ => {}
        }
        let owner = match self.dependency(from, names[0]) {
            _ if names[0] == "std" => {
                let found = self.find_library(Dialect::Beans, &names.join("/"));
                return found.unwrap_or_else(|| Err(self.report(no_library_package(&names, span))));
            }
            _ if names[0] == self.crates[own].name => own,
            Some(folder) => self.beans_crate(&folder.join(MANIFEST))?,
            None => {
                let help = format!("a path starts with `std`, or a module that `{MANIFEST}` names");
                return Err(self.report(no_package(&names, span).with_help(help)));
            }
        };
        let folder = self.crates[owner].root.join(names[1..].iter().collect::<PathBuf>());
        if !self.disk_modules.contains_key(&folder)
            && source_files(&folder).unwrap_or_default().is_empty()
        {
            let help = format!("there is no `.b` file in `{}`", disk::shorten(&folder).display());
            return Err(self.report(no_package(&names, span).with_help(help)));
        }
        let module = self.module_at(&folder, |loader| loader.add_package(owner, &folder, None))?;
        self.link(from, module, span)?;
        Ok(module)
    }

    /// The manifest of each dependency is read for the name that it gives.
    fn beans_crate(&mut self, manifest: &Path) -> Result<CrateId, Reported> {
        let id = self.read_beans_manifest(manifest)?;
        for index in 0..self.crates[id].dependencies.len() {
            let theirs = self.crates[id].dependencies[index].1.join(MANIFEST);
            let dependency = self.read_beans_manifest(&theirs)?;
            self.crates[id].dependencies[index].0 = self.crates[dependency].name.clone();
        }
        Ok(id)
    }

    fn read_beans_manifest(&mut self, manifest: &Path) -> Result<CrateId, Reported> {
        self.crate_at(manifest, Dialect::Beans, |file, text| {
            read_manifest(disk::folder_of(manifest), file, text)
        })
    }

    /// `entry` is a file of the package that has been read already.
    fn add_package(
        &mut self,
        owner: CrateId,
        folder: &Path,
        entry: Option<(&Path, FileId)>,
    ) -> Loaded {
        let others =
            source_files(folder).map_err(|error| self.report(disk::unreadable(folder, error)))?;
        let mut files = Vec::new();
        for location in others {
            files.push(match entry {
                Some((entry, file)) if entry == location => file,
                _ => self.read_source(&location, Dialect::Beans)?,
            });
        }
        files.extend(entry.map(|(_, file)| file).filter(|file| !files.contains(file)));

        let Crate { name, root, is_application, .. } = &self.crates[owner];
        let must_be_main = is_application.unwrap_or(entry.is_some()) && root == folder;
        let name = name.clone();
        let mut names = disk::names_below(root, folder).unwrap_or_default();
        names.insert(0, &name);
        let module = self.add_module(owner, &names, &files)?;
        self.check_clauses(module, must_be_main)?;
        Ok(module)
    }

    fn check_clauses(&mut self, module: ModuleId, must_be_main: bool) -> Result<(), Reported> {
        let (wanted, why) = match must_be_main {
            true => {
                ("main".to_owned(), "a module's root is `main`, unless it is of `kind library`")
            }
            false => (self[module].name.clone(), "the files of one folder are one package"),
        };
        let mut outcome = Ok(());
        for file in
            self[module].files.iter().filter(|file| file.package.as_deref() != Some(&wanted))
        {
            let start = Span { file: file.id, start: 0, end: 0 };
            let span = file.package.as_ref().map_or(start, |name| name.span);
            let message = format!("this file must open with `package {wanted}`");
            outcome =
                Err(self.report(Diagnostic::new(code::PACKAGE, span, message).with_help(why)));
        }
        outcome
    }

    /// Records an import, unless `to` already leads back to `from`.
    fn link(&mut self, from: ModuleId, to: ModuleId, span: Span) -> Result<(), Reported> {
        let mut importer_of = FxHashMap::from_iter([(to, from)]);
        let mut pending = vec![to];
        while let Some(module) = pending.pop() {
            for &next in self.imported.get(&module).into_iter().flatten() {
                importer_of.entry(next).or_insert_with(|| {
                    pending.push(next);
                    module
                });
            }
        }
        if !importer_of.contains_key(&from) {
            self.imported.entry(from).or_default().push(to);
            return Ok(());
        }
        let back = std::iter::successors(Some(from), |&module| {
            (module != to).then(|| importer_of[&module])
        });
        let mut cycle: Vec<&str> =
            [to].into_iter().chain(back).map(|module| &*self[module].path).collect();
        cycle.reverse();
        let message = format!("package import cycle: {}", cycle.join(" -> "));
        Err(self.error(code::IMPORT_CYCLE, Some(span), message))
    }
}

fn no_package(names: &[&str], span: Span) -> Diagnostic {
    Diagnostic::new(code::NO_MODULE, span, format!("no module '{}'", names.join(".")))
}

fn no_library_package(names: &[&str], span: Span) -> Diagnostic {
    let mut error = no_package(names, span);
    if names.get(1).is_some_and(|name| UNSUPPORTED.contains(name)) {
        error.code = code::UNSUPPORTED;
        error.message += ": this package is not supported";
    }
    error
}

/// In the order of their names. Hidden files, such as an editor's, are not source.
fn source_files(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().into_encoded_bytes();
        if name.ends_with(b".b") && !name.starts_with(b".") && entry.path().is_file() {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

fn read_manifest(folder: &Path, file: FileId, text: &str) -> Result<Crate, Box<Diagnostic>> {
    let mut module = Crate { root: folder.to_owned(), ..Crate::default() };
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let span = Span { file, start, end: start + line.trim_end().len() as u32 };
        read_directive(&mut module, line)
            .map_err(|message| Diagnostic::new(code::MANIFEST, span, message))?;
        start += line.len() as u32;
    }
    if module.name.is_empty() {
        let message = "this manifest needs a line `module NAME`";
        return Err(
            Diagnostic::new(code::MANIFEST, Span { file, start: 0, end: 0 }, message).into()
        );
    }
    Ok(module)
}

fn read_directive(module: &mut Crate, line: &str) -> Result<(), String> {
    let uncommented = line.split('#').flat_map(|code| code.split("//")).next().unwrap_or_default();
    match uncommented.split_whitespace().collect::<Vec<_>>()[..] {
        [] => {}
        ["module", name] => name.clone_into(&mut module.name),
        ["kind", kind @ ("application" | "library")] => {
            module.is_application = Some(kind == "application")
        }
        ["require", "path", ..] => {
            let [_, path, _, ..] = line.split('"').collect::<Vec<_>>()[..] else {
                let example = "`require path \"../shared\"`";
                return Err(format!("expected a folder in quotes, as in {example}"));
            };
            module
                .dependencies
                .push((String::new(), disk::dependency(&module.root, path, MANIFEST)?));
        }
        ["require", ..] => {
            return Err("git dependencies are not supported: use `require path`".into());
        }
        [word @ ("link" | "csrc"), ..] => return Err(format!("`{word}` is not supported")),
        _ => {
            let kinds = "`kind application`, `kind library`";
            return Err(format!("expected `module NAME`, {kinds} or `require path \"FOLDER\"`"));
        }
    }
    Ok(())
}
