//! Writes types and functions as users know them.

use super::Checker;
use super::symbols::{FuncId, TypeDef};
use super::types::{Head, NUMBERS, Ty};
use crate::source::Dialect;
use crate::syntax::ast::TypeDeclKind;

impl Checker<'_> {
    pub(super) fn show(&self, ty: Ty) -> String {
        let args = self.types.args(ty);
        let operand = || match self.types.head(args[0]) {
            Head::Function | Head::Nullable => format!("({})", self.show(args[0])),
            _ => self.show(args[0]),
        };
        if let Some((name, _)) =
            self.rules.type_names.iter().find(|named| named.1 == ty && named.0 != "byte")
        {
            return (*name).into();
        }
        match self.types.head(ty) {
            Head::Error | Head::Unknown => "_".into(),
            Head::Never => "never".into(),
            Head::Null => "null".into(),
            Head::Bool => "bool".into(),
            Head::Str => "string".into(),
            Head::Resource => "Resource".into(),
            Head::AnyInt => "integer".into(),
            Head::Number(number) => NUMBERS[number as usize].0.into(),

            Head::Tuple(labels) => {
                let labels = self.types.labels(labels);
                let parts = args.iter().enumerate().map(|(index, &part)| match labels.get(index) {
                    Some(label) if !label.is_empty() => format!("{label}: {}", self.show(part)),
                    _ => self.show(part),
                });
                format!("({})", parts.collect::<Vec<_>>().join(", "))
            }
            Head::Array => format!("{}[]", operand()),
            Head::FixedArray(length) => format!("{}[{length}]", operand()),
            Head::ValueArray(length) => format!("[{}; {length}]", self.show(args[0])),
            Head::Nullable => format!("{} | null", operand()),
            Head::Future => self.show_applied("Future", &args),
            Head::SendFunction => format!("send {}", self.show_function_type(&args)),
            Head::Function => self.show_function_type(&args),
            Head::Named(def) => {
                let def = &self.type_defs[def];
                let has_default_error = self.library_name(ty) == Some("Result")
                    && self.library_name(args[1]) == Some("Error");
                let name = self.show_applied(
                    &def.decl.name,
                    &args[..args.len() - usize::from(has_default_error)],
                );
                match self.rules.has_packages && !self.is_built_in(def) {
                    true => format!("{}.{name}", self.loader[def.site.module].name),
                    false => name,
                }
            }
            Head::Generic(id, _) => self.generics[id].decl.name.text.to_string(),
        }
    }

    /// Whether a type needs no import.
    pub(super) fn is_built_in(&self, def: &TypeDef) -> bool {
        let module = &self.loader[def.site.module];
        module.is_library && module.path.replace('.', "/") == self.home_of(&def.decl.name)
    }

    fn show_function_type(&self, parts: &[Ty]) -> String {
        let (params, result) = (self.show_all(&parts[..parts.len() - 1]), parts[parts.len() - 1]);
        match self.dialect {
            Dialect::Axle => format!("({params}) => {}", self.show(result)),
            Dialect::Beans if result == Ty::VOID => format!("fn({params})"),
            Dialect::Beans => format!("fn({params}) -> {}", self.show(result)),
        }
    }

    /// Such as `Stack<i32>::push`.
    pub(super) fn show_member(&self, ty: Ty, name: &str) -> String {
        format!("{}{}{name}", self.show(ty), self.dialect.path_separator())
    }

    fn show_all(&self, types: &[Ty]) -> String {
        types.iter().map(|&ty| self.show(ty)).collect::<Vec<_>>().join(", ")
    }

    fn show_applied(&self, name: &str, args: &[Ty]) -> String {
        if args.is_empty() { name.into() } else { format!("{name}<{}>", self.show_all(args)) }
    }

    /// Such as `greet`, or `Stack<i32>::push`.
    pub(super) fn show_function(&mut self, func: FuncId, args: &[Ty]) -> String {
        let (decl, this) = (self.funcs[func].decl, self.funcs[func].site.this);
        let name = self.show_applied(&decl.name, &args[args.len() - decl.generics.len()..]);
        match this.map(|this| self.types.substitute(this, args)) {
            Some(this) => self.show_member(this, &name),
            None => name,
        }
    }
}

/// With its article.
pub fn kind_name(kind: TypeDeclKind) -> &'static str {
    match kind {
        TypeDeclKind::Struct => "a struct",
        TypeDeclKind::Class => "a class",
        TypeDeclKind::Trait => "a trait or interface",
        TypeDeclKind::Enum => "an enum",
        TypeDeclKind::Exception => "an exception",
    }
}

/// Such as `1 argument`, or `2 arguments`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
