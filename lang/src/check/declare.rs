//! Enters a module's declarations in the symbol tables, without resolving anything in them.

use std::collections::hash_map::Entry;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::symbols::*;
use super::types::Head;
use super::{Checker, codes};
use crate::load::ModuleId;
use crate::source::Span;
use crate::syntax::ast::{self, FunctionKind, Item, Modifier, Visibility};

impl<'a> Checker<'a> {
    /// A library module by its path, if the library has it.
    pub(super) fn library_module(&mut self, path: &str) -> Option<ModuleId> {
        (self.library.module)(self.dialect, path)?;
        let module = self.loader.library(self.dialect, path).ok()?;
        self.declare_module(module);
        Some(module)
    }

    /// Like `library_module`, for one that is asked for often.
    pub(super) fn known_module(&mut self, path: &'static str) -> Option<ModuleId> {
        if let Some(&module) = self.library_modules.get(path) {
            return module;
        }
        let module = self.library_module(path);
        self.library_modules.insert(path, module);
        module
    }

    pub(super) fn declare_module(&mut self, module: ModuleId) {
        let Entry::Vacant(entry) = self.namespaces.entry(module) else { return };
        entry.insert(Namespace::default());
        self.modules.push(module);
        let (site, files) = (Site::top_of(module), self.loader[module].files);
        for import in files.iter().flat_map(|file| &file.imports) {
            self.declare_import(module, import);
        }
        let mut extensions = Vec::new();
        for item in files.iter().flat_map(|file| &file.items) {
            let (name, modifiers, symbol) = match item {
                Item::Function(decl) => {
                    let func = self.declare_function(decl, &site, None);
                    (&decl.name, &decl.modifiers, Symbol::Function(func))
                }
                Item::Type(decl) => {
                    (&decl.name, &decl.modifiers, Symbol::Type(self.declare_type(decl, &site)))
                }
                Item::Const(decl) => {
                    let global = self.declare_global(decl, site.clone(), true);
                    (&decl.name, &decl.modifiers, Symbol::Global(global))
                }
                Item::Extension(extension) => {
                    extensions.push(extension);
                    continue;
                }
            };
            let (visibility, symbol) = (modifiers.visibility, Lazy::Done(symbol));
            self.bind(module, Binding { name, visibility, import: None, symbol });
        }
        for extension in extensions {
            self.declare_extension(extension, &site);
        }
    }

    fn declare_import(&mut self, module: ModuleId, import: &'a ast::Import) {
        if self.rules.has_packages && !self.loader[module].is_library {
            self.declare_package(module, import);
        } else if import.is_glob {
            self.namespaces.entry(module).or_default().globs.push(import);
        } else if let Some(name) = import.alias.as_ref().or(import.path.last()) {
            let visibility = if import.is_public { Visibility::Public } else { Visibility::File };
            let symbol = Lazy::Unasked;
            self.bind(module, Binding { name, visibility, import: Some(import), symbol });
        }
    }

    /// The name that it binds is the one that the package declares, so the package is loaded now.
    fn declare_package(&mut self, module: ModuleId, import: &'a ast::Import) {
        let follow = |this: &mut Self| this.follow_absolute(module, &import.path).0;
        let symbol = self.on_demand(import.span, follow).unwrap_or(Symbol::Error);
        let mut name = import.alias.as_ref().unwrap_or(&import.path[import.path.len() - 1]).clone();
        if let (Symbol::Module(package), None) = (symbol, &import.alias) {
            name.text = self.loader[package].name.as_str().into();
        }
        let first = self.packages.insert((name.span.file, name.text.clone()), symbol);
        if first.is_some_and(|first| first != symbol) {
            self.report_duplicate(&name, None);
            self.help("rename one of the imports with `as`");
        }
    }

    fn bind(&mut self, module: ModuleId, binding: Binding<'a>) {
        let (name, import) = (binding.name, binding.import);
        let names = &mut self.namespaces.entry(module).or_default().names;
        let first = names.entry(name).or_insert(binding);
        let path = |import: &'a ast::Import| import.path.iter().map(|name| &name.text);
        let is_repeated_import = first.import.zip(import).is_some_and(|(a, b)| path(a).eq(path(b)));
        if first.name.span != name.span && !is_repeated_import {
            let first = first.name.span;
            self.report_duplicate(name, Some(first));
        }
    }

    pub(super) fn report_duplicate(&mut self, name: &ast::Name, first: Option<Span>) {
        self.error(codes::DUPLICATE, name.span, format!("`{}` is declared twice", name.text));
        if let Some(first) = first {
            self.label(first, "first declared here");
        }
    }

    /// The site that has these type parameters too.
    fn declare_generics(&mut self, decls: &'a [ast::Generic], outer: &Site) -> Site {
        if decls.is_empty() {
            return outer.clone();
        }
        let mut generics = outer.generics.to_vec();
        for index in 0..decls.len() {
            let id = GenericId::new(self.generics.len() + index);
            generics.push(self.types.make(Head::Generic(id, generics.len() as u32), &[]));
        }
        let site = Site { generics: generics.into(), ..outer.clone() };
        let mut seen = FxHashMap::default();
        for decl in decls {
            if let Some(first) = seen.insert(&decl.name.text, decl.name.span) {
                self.report_duplicate(&decl.name, Some(first));
            }
            let site = site.clone();
            self.generics.push(Generic { decl, site, bounds: None, default: Lazy::Unasked });
        }
        site
    }

    fn declare_function(
        &mut self,
        decl: &'a ast::Function,
        outer: &Site,
        owner: Option<TypeDefId>,
    ) -> FuncId {
        let site = self.declare_generics(&decl.generics, outer);
        let has_receiver = outer.this.is_some() && (self.rules_in(outer.module).has_receiver)(decl);
        self.funcs.push(Func { decl, site, owner, has_receiver, signature: None })
    }

    fn declare_global(&mut self, decl: &'a ast::Field, site: Site, is_const: bool) -> GlobalId {
        self.globals.push(Global { decl, site, is_const, ty: Lazy::Unasked })
    }

    fn declare_type(&mut self, decl: &'a ast::TypeDecl, outer: &Site) -> TypeDefId {
        let id = self.type_defs.next_key();
        let mut site = self.declare_generics(&decl.generics, outer);
        let ty = self.types.make(Head::Named(id), &site.generics);
        site.this = Some(ty);
        self.type_defs.push(TypeDef {
            decl,
            site: site.clone(),
            ty,
            fields: Vec::new(),
            late_fields: Vec::new(),
            field_names: FxHashMap::default(),
            members: FxHashMap::default(),
            own_statics: FxHashMap::default(),
            methods: Vec::new(),
            constructors: Vec::new(),
            destructor: None,
            supertypes: Lazy::Unasked,
            field_types: None,
            payloads: None,
            values: Lazy::Unasked,
        });
        for (index, variant) in decl.members.variants.iter().enumerate() {
            self.add_member(id, &variant.name, Member::Variant(index));
        }
        for field in &decl.members.fields {
            self.declare_field(id, field);
        }
        for function in &decl.members.functions {
            self.declare_method(id, function, &site);
        }
        id
    }

    fn add_member(&mut self, owner: TypeDefId, name: &'a ast::Name, member: Member) {
        let is_static = match member {
            Member::Function(func) => !self.funcs[func].has_receiver,
            _ => matches!(member, Member::Global(_)),
        };
        let def = &mut self.type_defs[owner];
        let is_own = is_static && !self.rules.inherits_statics;
        match if is_own { &mut def.own_statics } else { &mut def.members }.entry(name) {
            Entry::Vacant(entry) => drop(entry.insert(member)),
            Entry::Occupied(_) => self.report_duplicate(name, None),
        }
    }

    fn declare_field(&mut self, owner: TypeDefId, field: &'a ast::Field) {
        let def = &mut self.type_defs[owner];
        let is_const = field.modifiers.has(Modifier::Const);
        if is_const || field.modifiers.has(Modifier::Static) {
            // One static serves every instance of a generic type, so it sees no type parameter.
            let site = Site { generics: Default::default(), ..def.site.clone() };
            let global = self.declare_global(field, site, is_const);
            self.add_member(owner, &field.name, Member::Global(global));
        } else if let Some(&first) = def.field_names.get(&*field.name) {
            let first = def.fields[first].name.span;
            self.report_duplicate(&field.name, Some(first));
        } else {
            def.field_names.insert(&field.name, def.fields.len());
            def.fields.push(field);
        }
    }

    fn declare_method(&mut self, owner: TypeDefId, decl: &'a ast::Function, site: &Site) {
        let func = self.declare_function(decl, site, Some(owner));
        let is_inherited = self.funcs[func].has_receiver || self.rules.inherits_statics;
        let def = &mut self.type_defs[owner];
        let is_second = match decl.kind {
            FunctionKind::Plain => {
                def.methods.extend(is_inherited.then_some(func));
                return self.add_member(owner, &decl.name, Member::Function(func));
            }
            FunctionKind::Constructor => {
                let arity = |&other: &FuncId| self.funcs[other].decl.params.len();
                let is_second = def.constructors.iter().any(|other| arity(other) == arity(&func));
                def.constructors.push(func);
                is_second
            }
            FunctionKind::Destructor => def.destructor.replace(func).is_some(),
        };
        if is_second {
            self.report_duplicate(&decl.name, None);
        }
    }

    fn declare_extension(&mut self, extension: &'a ast::Extension, outer: &Site) {
        let site = self.declare_generics(&extension.generics, outer);
        for target in &extension.targets {
            let this = self.typer(&site).resolve_type(target);
            let site = Site { this: Some(this), ..site.clone() };
            for decl in &extension.functions {
                let func = self.declare_function(decl, &site, None);
                if self.extensions.insert((self.types.head(this), &decl.name), func).is_some() {
                    self.report_duplicate(&decl.name, None);
                }
            }
        }
    }
}
