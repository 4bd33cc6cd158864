//! Axle's modules: a file each, in crates that `axle.toml` describes.

use std::ops::Range;
use std::path::Path;

use toml::de::DeTable;

use super::{Crate, CrateId, Loaded, Loader, ModuleId, Reported, disk, span_of, texts};
use crate::diagnostic::Diagnostic;
use crate::source::{Dialect, FileId, Span};
use crate::syntax::ast::Name;
use crate::syntax::code;

const MANIFEST: &str = "axle.toml";

impl Loader<'_> {
    pub(super) fn axle_entry(&mut self, location: &Path, file: FileId) -> Loaded {
        let folder = disk::folder_of(location);
        let owner = match disk::nearest(folder, MANIFEST) {
            Some(manifest) => self.axle_crate(&manifest, "crate")?,
            None => {
                let (name, root) = ("crate".to_owned(), folder.to_owned());
                self.crates.push(Crate { name, root, ..Crate::default() })
            }
        };
        self.module_at(location, |loader| loader.add_axle_module(owner, location, file))
    }

    pub(super) fn axle_import<'p>(
        &mut self,
        from: ModuleId,
        path: &'p [Name],
    ) -> Result<(ModuleId, &'p [Name]), Reported> {
        let names = texts(path);
        let owner = match (names[0], self.dependency(from, names[0])) {
            ("std", _) => None,
            ("crate", _) => Some(self[from].owner),
            (name, Some(folder)) => Some(self.axle_crate(&folder.join(MANIFEST), name)?),
            (name, None) => {
                let error =
                    Diagnostic::new(code::NO_MODULE, path[0].span, format!("no crate `{name}`"));
                let help =
                    format!("a path starts with `std`, `crate`, or a dependency in `{MANIFEST}`");
                return Err(self.report(error.with_help(help)));
            }
        };
        // A crate's root file holds items only, so a longer path must start with a module.
        let shortest = if path.len() > 2 { 2 } else { 1 };
        for length in (shortest..=path.len()).rev() {
            let found = match owner {
                Some(owner) => self.find_axle_module(owner, &names[1..length]),
                None => self.find_library(Dialect::Axle, &names[..length].join("/")),
            };
            if let Some(module) = found {
                return Ok((module?, &path[length..]));
            }
        }
        let missing = &path[..path.len().saturating_sub(1).max(2).min(path.len())];
        let message = format!("no module `{}`", texts(missing).join("::"));
        let help = owner.map(|owner| {
            let file = self.crates[owner].root.join(texts(&missing[1..]).join("/"));
            format!("there is no file `{}.axle`", disk::shorten(&file).display())
        });
        Err(self.report(Diagnostic {
            help,
            ..Diagnostic::new(code::NO_MODULE, span_of(missing), message)
        }))
    }

    fn axle_crate(&mut self, manifest: &Path, name: &str) -> Result<CrateId, Reported> {
        self.crate_at(manifest, Dialect::Axle, |file, text| {
            read_manifest(name, disk::folder_of(manifest), file, text)
        })
    }

    /// With no names, the crate's root: `lib.axle`, `main.axle`, or else the program's own file.
    fn find_axle_module(&mut self, owner: CrateId, names: &[&str]) -> Option<Loaded> {
        if names.is_empty() {
            let entry = self.entry.filter(|&entry| self[entry].owner == owner);
            let root =
                ["lib", "main"].iter().find_map(|&name| self.find_axle_module(owner, &[name]));
            return root.or(entry.map(Ok));
        }
        let location = self.crates[owner].root.join(names.join("/")).with_extension("axle");
        location.is_file().then(|| {
            self.module_at(&location, |loader| {
                let file = loader.read_source(&location, Dialect::Axle)?;
                loader.add_axle_module(owner, &location, file)
            })
        })
    }

    fn add_axle_module(&mut self, owner: CrateId, location: &Path, file: FileId) -> Loaded {
        let Crate { name, root, .. } = &self.crates[owner];
        let (name, stem) = (name.clone(), location.with_extension(""));
        let mut names = disk::names_below(root, &stem).unwrap_or_else(|| {
            stem.file_name().and_then(|name| name.to_str()).into_iter().collect()
        });
        names.insert(0, &name);
        self.add_module(owner, &names, &[file])
    }
}

fn read_manifest(
    name: &str,
    folder: &Path,
    file: FileId,
    text: &str,
) -> Result<Crate, Box<Diagnostic>> {
    let error = |at: Range<usize>, message: String| {
        let span = Span { file, start: at.start as u32, end: at.end as u32 };
        Box::new(Diagnostic::new(code::MANIFEST, span, message))
    };
    let table = DeTable::parse(text).map_err(|invalid| {
        error(
            invalid.span().unwrap_or_default(),
            format!("invalid manifest: {}", invalid.message()),
        )
    })?;
    let listed = table.get_ref().get("dependencies").and_then(|listed| listed.get_ref().as_table());
    let dependencies = listed.into_iter().flatten().map(|(key, value)| {
        let name = key.get_ref().to_string();
        let path = value.get_ref().get("path").and_then(|path| path.get_ref().as_str());
        let found = path
            .ok_or_else(|| {
                format!(
                    "only path dependencies are supported: write `{name} = {{ path = \"..\" }}`"
                )
            })
            .and_then(|path| disk::dependency(folder, path, MANIFEST));
        found
            .map(|folder| (name.replace('-', "_"), folder))
            .map_err(|message| error(value.span(), message))
    });
    Ok(Crate {
        name: name.to_owned(),
        root: folder.join("src"),
        dependencies: dependencies.collect::<Result<_, _>>()?,
        is_application: None,
    })
}
