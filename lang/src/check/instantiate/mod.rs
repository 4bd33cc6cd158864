//! Copies each body that the program reaches, once for each set of type arguments.

mod calls;
mod closures;
mod defaults;
mod dispatch;
mod entry;
mod expr;
mod glue;
mod graph;
mod representation;
mod statics;
mod structural;

use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use dispatch::Tables;
pub use graph::CallGraph;
use representation::ClassKey;

use super::hierarchy::Method;
use super::symbols::{Code, FuncId, GlobalId, TypeDef};
use super::typed::{Body, Structural};
use super::types::{Args, Ty};
use super::{Checker, codes, rules};
use crate::limits::MAX_INSTANCES;
use crate::mono::{self, Callee, ClassId, FunctionId, TypeId};
use crate::source::Span;
use crate::syntax::ast::{FunctionKind, Modifier};

/// What `main` reaches.
pub(super) fn program(checker: &mut Checker, main: FuncId) -> Option<mono::Program> {
    let has_destructors = checker
        .type_defs
        .values()
        .filter_map(|def| def.destructor)
        .any(|it| !checker.is_library(Code::Function(it)));
    if has_destructors {
        everything(checker);
    }
    Instantiator::new(checker).into_program(main)
}

/// Instantiates all checked code that is not generic, for the errors that only this can find.
pub(super) fn everything(checker: &mut Checker) {
    let mut instantiator = Instantiator::new(checker);
    for code in instantiator.cx.checked_code() {
        if instantiator.cx.site_of(code).generics.is_empty() {
            let at = instantiator.cx.name_of(code).span;
            instantiator.function(Item::Code(code, Args::default()), at);
        }
    }
    for def in instantiator.cx.type_defs.keys() {
        let TypeDef { decl, ty, ref site, .. } = instantiator.cx.type_defs[def];
        let is_concrete = site.generics.is_empty() && !decl.modifiers.has(Modifier::Abstract);
        if is_concrete
            && instantiator.cx.is_checked_whole(site.module)
            && instantiator.cx.is_class(ty)
        {
            instantiator.instantiate(ty, decl.name.span);
        }
    }
    instantiator.drain();
    let Instantiator { cx, functions, graph, destructors, .. } = instantiator;
    if cx.is_sound() && !destructors.is_empty() {
        rules::waiting::check(cx, &completed(functions), &graph, &destructors);
    }
}

/// Something that becomes one function.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Item {
    Code(Code, Args),
    /// A trait's method that takes `mut self`, for a struct that inherits it.
    DefaultInPlace(Method, Ty),
    Construct(Ty, Option<Method>),
    Destruct(Ty),
    Structural(Structural, Ty),
}

/// How a function shows up in panics and traces.
#[derive(Clone)]
struct Heading {
    name: String,
    span: Span,
    is_async: bool,
    hidden: bool,
    is_constructor: bool,
    is_task_body: bool,
}

type Functions = PrimaryMap<FunctionId, Option<mono::Function>>;

struct Instantiator<'c, 'a> {
    cx: &'c mut Checker<'a>,
    types: mono::Types,
    classes: PrimaryMap<ClassId, mono::Class>,
    /// Each is `None` until its turn comes.
    functions: Functions,
    methods: PrimaryMap<mono::MethodId, mono::Method>,
    statics: ClassId,

    type_ids: FxHashMap<Ty, TypeId>,
    class_ids: FxHashMap<ClassKey, ClassId>,
    function_ids: FxHashMap<Item, FunctionId>,
    task_bodies: FxHashMap<(Callee, Vec<TypeId>), FunctionId>,
    /// The field of each static, and the function that gives its first value.
    globals: FxHashMap<GlobalId, (usize, FunctionId)>,
    tables: Tables,
    graph: CallGraph,
    /// The `drop`s that must not wait.
    destructors: Vec<FunctionId>,

    /// Each with the place in the user's code that led to it. Taking the newest first brings a
    /// runaway expansion to its limit at once.
    pending_functions: Vec<(Item, FunctionId, Span)>,
    pending_classes: Vec<(ClassKey, ClassId, Span)>,
    generic_instances: usize,
    has_failed: bool,
}

impl<'c, 'a> Instantiator<'c, 'a> {
    fn new(cx: &'c mut Checker<'a>) -> Self {
        let mut classes = PrimaryMap::new();
        Self {
            cx,
            types: mono::Types::default(),
            statics: classes.push(representation::class_named("statics".into())),
            classes,
            functions: PrimaryMap::new(),
            methods: PrimaryMap::new(),
            type_ids: FxHashMap::default(),
            class_ids: FxHashMap::default(),
            function_ids: FxHashMap::default(),
            task_bodies: FxHashMap::default(),
            globals: FxHashMap::default(),
            tables: Tables::default(),
            graph: CallGraph::default(),
            destructors: Vec::new(),
            pending_functions: Vec::new(),
            pending_classes: Vec::new(),
            generic_instances: 0,
            has_failed: false,
        }
    }

    /// The function for `item`, which is made later if it is new.
    fn function(&mut self, item: Item, origin: Span) -> FunctionId {
        if let Some(&id) = self.function_ids.get(&item) {
            return id;
        }
        if let Item::Code(_, args) | Item::DefaultInPlace((_, args), _) = &item {
            self.count_instance(args, origin);
        }
        let id = self.functions.push(None);
        self.function_ids.insert(item.clone(), id);
        self.pending_functions.push((item, id, origin));
        id
    }

    fn count_instance(&mut self, args: &[Ty], origin: Span) {
        self.generic_instances += usize::from(!args.is_empty());
        if self.has_failed {
            return;
        }
        self.has_failed = !args.iter().all(|&arg| self.cx.check_type_size(arg, origin));
        if self.generic_instances > MAX_INSTANCES {
            let message = format!("generic code expands to more than {MAX_INSTANCES} instances");
            self.cx.error(codes::PAST_LIMIT, origin, message);
            self.has_failed = true;
        }
    }

    fn drain(&mut self) {
        while !self.has_failed {
            if let Some((key, id, origin)) = self.pending_classes.pop() {
                self.define_class(key, id, origin);
            } else if let Some((item, id, origin)) = self.pending_functions.pop() {
                self.define_function(item, id, origin);
            } else {
                break;
            }
        }
        self.cx.check_pending_bounds();
    }

    fn define_function(&mut self, item: Item, id: FunctionId, origin: Span) {
        let errors = self.cx.loader.diagnostics.len();
        let glue = |name: String| Heading::glue(name, origin);
        let (heading, body, args): (_, Rc<Body>, _) = match item {
            Item::Code(code, args) => {
                let (heading, body) = (self.heading(code, &args), self.cx.body(code));
                self.has_failed |= self.cx.loader.diagnostics.len() > errors;
                self.destructors.extend(self.is_kind(code, FunctionKind::Destructor).then_some(id));
                (heading, body, args)
            }
            Item::DefaultInPlace((func, args), ty) => {
                let body = self.cx.default_in_place(func, ty);
                (self.heading(Code::Function(func), &args), body.into(), args)
            }
            Item::Construct(ty, constructor) => {
                let body = self.cx.construction(ty, constructor, origin);
                (glue(format!("new {}", self.cx.show(ty))), body.into(), Args::default())
            }
            Item::Destruct(ty) => {
                let body = self.cx.destruction(ty, origin);
                (glue(format!("drop {}", self.cx.show(ty))), body.into(), Args::default())
            }
            Item::Structural(op, ty) => {
                let body = self.cx.structural(op, ty, origin);
                let name = format!("{}::{}", self.cx.show(ty), structural::name_of(op));
                (glue(name), body.into(), Args::default())
            }
        };
        if !self.has_failed {
            self.functions[id] =
                Some(expr::Copier::new(self, &body, &args, id, heading, origin).function());
        }
    }

    fn is_kind(&self, code: Code, kind: FunctionKind) -> bool {
        matches!(code, Code::Function(func) if self.cx.funcs[func].decl.kind == kind)
    }

    fn heading(&mut self, code: Code, args: &[Ty]) -> Heading {
        let (name, hidden) = (self.cx.name_of(code), self.cx.is_library(code));
        let (text, is_async) = match code {
            Code::Function(func) => {
                (self.cx.show_function(func, args), self.cx.signature(func).is_async)
            }
            _ => (name.text.to_string(), false),
        };
        let is_constructor = self.is_kind(code, FunctionKind::Constructor);
        Heading {
            name: text,
            span: name.span,
            is_async,
            hidden,
            is_constructor,
            is_task_body: false,
        }
    }
}

impl Heading {
    fn glue(name: String, span: Span) -> Self {
        Self {
            name,
            span,
            is_async: false,
            hidden: true,
            is_constructor: false,
            is_task_body: false,
        }
    }

    fn of(
        self,
        params: Vec<mono::ParamMode>,
        locals: PrimaryMap<mono::LocalId, mono::Local>,
        result: TypeId,
        body: mono::Expr,
    ) -> mono::Function {
        let Self { name, span, is_async, hidden, is_constructor, is_task_body } = self;
        mono::Function {
            name,
            span,
            is_async,
            hidden,
            is_constructor,
            is_task_body,
            params,
            locals,
            result,
            body,
        }
    }
}

fn completed(functions: Functions) -> PrimaryMap<FunctionId, mono::Function> {
    functions.into_iter().map(|(_, function)| function.expect("nothing is pending")).collect()
}

fn node(kind: mono::ExprKind, ty: TypeId, at: Span) -> mono::Expr {
    mono::Expr { kind, ty, at }
}
