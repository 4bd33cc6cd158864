//! The one checker: names, types and rules.
//!
//! ```text
//! syntax tree --declare--> symbols --body--> typed tree --rules--> --instantiate--> mono::Program
//! ```
//!
//! Every question about a declaration is answered on demand and remembered. The user's modules
//! are then asked everything, and the library only what the program reaches.

mod blank;
mod body;
mod builtins;
mod codes;
mod constants;
mod declare;
mod display;
mod hierarchy;
mod instantiate;
mod layout;
mod names;
mod rules;
mod signatures;
mod suggest;
mod symbols;
mod typed;
mod types;
mod validate;

use std::path::Path;
use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

pub use codes::CODES;
use symbols::*;
use typed::Body;
use types::{Args, Head, Ty, Types};

use crate::diagnostic::Diagnostic;
use crate::library::Library;
use crate::load::{Loader, ModuleId, Trees};
use crate::mono;
use crate::source::{Dialect, FileId, Sources, Span};
use crate::syntax::ast::Name;

/// Checks the file `entry` and all that it imports. It needs no `main`.
pub fn check(entry: &Path, library: &Library, sources: &mut Sources) -> Outcome<()> {
    with_checker(library, sources, |checker| {
        checker.check_program(entry)?;
        checker.is_sound().then(|| instantiate::everything(checker))
    })
}

/// Checks a program, and gives what its `main` reaches.
pub fn elaborate(entry: &Path, library: &Library, sources: &mut Sources) -> Outcome<mono::Program> {
    with_checker(library, sources, |checker| {
        let main = checker.check_program(entry)?;
        let main = main.or_else(|| checker.report_missing_main(entry))?;
        checker.is_sound().then(|| instantiate::program(checker, main))?
    })
}

/// Checks every declaration and body of some library modules, whether or not anything uses them.
pub fn check_library(
    dialect: Dialect,
    modules: &[&str],
    library: &Library,
    sources: &mut Sources,
) -> Outcome<()> {
    with_checker(library, sources, |checker| {
        checker.set_dialect(dialect);
        checker.checks_library = true;
        for path in modules {
            checker.library_module(path);
        }
        checker.check_declarations();
        checker.is_sound().then(|| instantiate::everything(checker))
    })
}

type Outcome<T> = Result<T, Vec<Diagnostic>>;

fn with_checker<T>(
    library: &Library,
    sources: &mut Sources,
    job: impl FnOnce(&mut Checker) -> Option<T>,
) -> Outcome<T> {
    let trees = Trees::default();
    let mut checker = Checker::new(library, &trees);
    let result = job(&mut checker);
    let Loader { sources: loaded, mut diagnostics, .. } = checker.loader;
    *sources = loaded;
    let mut seen = FxHashSet::default();
    diagnostics.retain(|error| seen.insert((error.span, error.message.clone())));
    diagnostics.sort_by_key(|error| error.span);
    for error in &mut diagnostics {
        for text in [&mut error.message].into_iter().chain(&mut error.help) {
            *text = text.replace('`', checker.rules.quote);
        }
    }
    result.filter(|_| diagnostics.is_empty()).ok_or(diagnostics)
}

struct Checker<'a> {
    loader: Loader<'a>,
    library: &'a Library,
    dialect: Dialect,
    rules: &'static rules::Rules,
    /// Whether library code gets asked everything, as the user's does.
    checks_library: bool,
    types: Types,

    /// In the order in which they were declared.
    modules: Vec<ModuleId>,
    namespaces: FxHashMap<ModuleId, Namespace<'a>>,
    /// What each file's own imports bind.
    packages: FxHashMap<(FileId, SmolStr), Symbol>,
    library_modules: FxHashMap<&'a str, Option<ModuleId>>,
    type_defs: PrimaryMap<TypeDefId, TypeDef<'a>>,
    funcs: PrimaryMap<FuncId, Func<'a>>,
    globals: PrimaryMap<GlobalId, Global<'a>>,
    generics: PrimaryMap<GenericId, Generic<'a>>,
    /// The methods of built-in types.
    extensions: FxHashMap<(Head, &'a str), FuncId>,

    bodies: FxHashMap<Code, Rc<Body>>,
    ancestors: FxHashMap<Ty, Args>,
    layouts: layout::Layouts,
    properties: FxHashMap<(Ty, rules::bounds::Property), bool>,
    /// Type arguments whose bounds are checked last, since a bound may mention what it is on.
    pending_bounds: Vec<(Args, Args, Span)>,
    /// How many answers are waiting for the one that is being worked out.
    demand_depth: usize,
    /// How many more errors get a suggestion.
    suggestions_left: usize,
}

impl<'a> Checker<'a> {
    fn new(library: &'a Library, trees: &'a Trees) -> Self {
        Self {
            loader: Loader::new(library, trees),
            library,
            dialect: Dialect::Axle,
            rules: rules::of(Dialect::Axle),
            checks_library: false,
            types: Types::new(),
            modules: Vec::new(),
            namespaces: FxHashMap::default(),
            library_modules: FxHashMap::default(),
            type_defs: PrimaryMap::new(),
            funcs: PrimaryMap::new(),
            globals: PrimaryMap::new(),
            generics: PrimaryMap::new(),
            extensions: FxHashMap::default(),
            bodies: FxHashMap::default(),
            ancestors: FxHashMap::default(),
            layouts: layout::Layouts::default(),
            properties: FxHashMap::default(),
            packages: FxHashMap::default(),
            pending_bounds: Vec::new(),
            demand_depth: 0,
            suggestions_left: crate::limits::MAX_SUGGESTIONS,
        }
    }

    fn set_dialect(&mut self, dialect: Dialect) {
        (self.dialect, self.rules) = (dialect, rules::of(dialect));
    }

    /// Gives the program's `main`, if it has one. `None` if the entry file cannot be loaded.
    fn check_program(&mut self, entry: &Path) -> Option<Option<FuncId>> {
        let module = self.loader.entry(entry).ok()?;
        self.set_dialect(self.loader[module].dialect);
        self.declare_module(module);
        self.check_declarations();
        Some(self.find_main(module))
    }

    fn check_declarations(&mut self) {
        let (mut code, mut done) = (Vec::new(), 0);
        // A path in a type or a body can load a module that nothing imports.
        while done < self.modules.len() {
            let mut modules = FxHashSet::default();
            while let Some(&module) = self.modules.get(done) {
                if self.is_checked_whole(module) {
                    self.resolve_imports(module);
                    modules.insert(module);
                }
                done += 1;
            }
            if !modules.is_empty() {
                code.extend(self.check_modules(&modules));
            }
        }
        self.check_pending_bounds();
        let own: Vec<_> = code.into_iter().filter(|&code| !self.is_library(code)).collect();
        for rule in self.rules.over_bodies {
            rule(self, &own);
        }
    }

    /// Validates their declarations and types their code, which it gives.
    fn check_modules(&mut self, modules: &FxHashSet<ModuleId>) -> Vec<Code> {
        if !self.rules.has_zero_values {
            rules::late_fields::find(self);
        }
        for def in self.type_defs.keys() {
            if modules.contains(&self.type_defs[def].site.module) {
                self.validate_type(def);
            }
        }
        let mut code = self.checked_code();
        code.retain(|&code| modules.contains(&self.site_of(code).module));
        for &code in &code {
            if let Code::Function(func) = code {
                self.validate_function(func);
            }
            self.body(code);
        }
        code
    }

    /// Beans' library uses some of Axle's, which keeps its own rules.
    fn rules_in(&self, module: ModuleId) -> &'static rules::Rules {
        rules::of(self.loader[module].dialect)
    }

    fn is_checked_whole(&self, module: ModuleId) -> bool {
        self.checks_library || !self.loader[module].is_library
    }

    /// All the code that is checked whether or not it is reached.
    fn checked_code(&self) -> Vec<Code> {
        let fields = self.type_defs.iter().flat_map(|(id, def)| {
            let defaults = def.fields.iter().enumerate().filter(|(_, field)| field.value.is_some());
            defaults.map(move |(index, _)| Code::Field(id, index))
        });
        let globals = self.globals.keys().map(Code::Global);
        let code = globals.chain(fields).chain(self.funcs.keys().map(Code::Function));
        code.filter(|&code| self.is_checked_whole(self.site_of(code).module)).collect()
    }

    fn site_of(&self, code: Code) -> &Site {
        match code {
            Code::Function(func) => &self.funcs[func].site,
            Code::Field(def, _) => &self.type_defs[def].site,
            Code::Global(global) => &self.globals[global].site,
        }
    }

    fn name_of(&self, code: Code) -> &'a Name {
        match code {
            Code::Function(func) => &self.funcs[func].decl.name,
            Code::Field(def, index) => &self.type_defs[def].fields[index].name,
            Code::Global(global) => &self.globals[global].decl.name,
        }
    }

    fn is_library(&self, code: Code) -> bool {
        self.loader[self.site_of(code).module].is_library
    }

    fn is_sound(&self) -> bool {
        self.loader.diagnostics.is_empty()
    }

    fn error(&mut self, code: &'static str, span: Span, message: impl Into<String>) {
        self.loader.diagnostics.push(Diagnostic::new(code, span, message));
    }

    /// Gives the newest error a fix.
    fn help(&mut self, help: impl Into<String>) {
        if let Some(error) = self.loader.diagnostics.last_mut() {
            error.help = Some(help.into());
        }
    }

    /// Points the newest error at a second place.
    fn label(&mut self, span: Span, text: impl Into<String>) {
        if let Some(error) = self.loader.diagnostics.last_mut() {
            error.labels.push((span, text.into()));
        }
    }

    fn has_room_for_demand(&mut self, at: Span) -> bool {
        let limit = crate::limits::MAX_DECLARATION_CHAIN;
        if self.demand_depth == limit {
            let message = format!("more than {limit} declarations depend on one another in a row");
            self.error(codes::PAST_LIMIT, at, message);
        }
        self.demand_depth < limit
    }

    /// Works out an answer that another may be waiting for, unless too many are.
    fn on_demand<T>(&mut self, at: Span, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.has_room_for_demand(at).then(|| {
            self.demand_depth += 1;
            let answer = work(self);
            self.demand_depth -= 1;
            answer
        })
    }
}
