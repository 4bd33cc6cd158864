//! A compact text for a tree, with every grouping shown.

use crate::syntax::ast::*;

fn each<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(" ")
}

fn names(names: &[Name]) -> String {
    each(names, |name| name.to_string()).replace(' ', "/")
}

fn maybe<T>(item: Option<&T>, show: impl Fn(&T) -> String) -> String {
    item.map_or(String::new(), |item| format!(" {}", show(item)))
}

fn arguments(args: &[Type]) -> String {
    if args.is_empty() { String::new() } else { format!("<{}>", each(args, ty)) }
}

fn path(path: &Path) -> String {
    names(&path.names) + &arguments(&path.args)
}

fn tuple<T>(parts: &[Labelled<T>], show: fn(&T) -> String) -> String {
    let label =
        |part: &Labelled<T>| part.label.as_deref().map_or(String::new(), |l| format!("{l}:"));
    format!("(tuple {})", each(parts, |part| label(part) + &show(&part.value)))
}

fn ty(shown: &Type) -> String {
    match &shown.kind {
        TypeKind::Named(named) => path(named),
        TypeKind::Array { element, length } => {
            format!("[{}{}]", ty(element), maybe(length.as_deref(), expr))
        }
        TypeKind::Tuple(parts) => tuple(parts, ty),
        TypeKind::Function { params, result, is_send } => {
            let send = if *is_send { "send " } else { "" };
            format!("({send}fn ({}){})", each(params, ty), maybe(result.as_deref(), ty))
        }
        TypeKind::Nullable(inner) => format!("{}?", ty(inner)),
        TypeKind::Dyn(named) => format!("(dyn {})", path(named)),
    }
}

fn range(start: &Expr, end: &Expr, inclusive: bool) -> String {
    format!("({} {} {})", if inclusive { "..=" } else { ".." }, expr(start), expr(end))
}

fn pattern(shown: &Pattern) -> String {
    match &shown.kind {
        PatternKind::Wildcard => "_".into(),
        PatternKind::Binding(name, stated) => {
            format!("${}{}", &**name, maybe(stated.as_deref(), ty))
        }
        PatternKind::Literal(value) => expr(value),
        PatternKind::Range { start, end, inclusive } => range(start, end, *inclusive),
        PatternKind::Variant(path, None) => names(path),
        PatternKind::Variant(path, Some(parts)) => {
            format!("{}({})", names(path), each(parts, pattern))
        }
        PatternKind::Tuple(parts) => format!("(tuple {})", each(parts, pattern)),
        PatternKind::Alternatives(parts) => format!("(| {})", each(parts, pattern)),
    }
}

fn piece(piece: &Piece) -> String {
    match piece {
        Piece::Text(text) => format!("{text:?}"),
        Piece::Value(value, None) => expr(value),
        Piece::Value(value, Some(Format { left_aligned, width, places })) => {
            format!("{}:{left_aligned},{width},{places:?}", expr(value))
        }
    }
}

fn expr(shown: &Expr) -> String {
    match &shown.kind {
        ExprKind::Int(value) => value.to_string(),
        ExprKind::Float(value) => format!("{value:?}"),
        ExprKind::Bool(value) => value.to_string(),
        ExprKind::Str(text) => format!("{text:?}"),
        ExprKind::Interpolation(pieces) => format!("(text {})", each(pieces, piece)),
        ExprKind::Null => "null".into(),
        ExprKind::Name(name) => name.to_string(),
        ExprKind::Path(named) => path(named),
        ExprKind::Field(owner, name) => format!("{}.{}", expr(owner), &**name),
        ExprKind::Index(owner, index) => format!("{}[{}]", expr(owner), expr(index)),
        ExprKind::Call { callee, type_args, args } => {
            format!("{}{}({})", expr(callee), arguments(type_args), each(args, expr))
        }
        ExprKind::New { ty: made, args } => {
            format!("(new{} ({}))", maybe(made.as_deref(), ty), each(args, expr))
        }
        ExprKind::NewArray { element, length } => {
            format!("(new {} [{}])", ty(element), expr(length))
        }
        ExprKind::Struct { path: named, fields } => {
            let fields = each(fields, |(name, value)| format!("{}:{}", &**name, expr(value)));
            format!("{}{{{fields}}}", path(named))
        }
        ExprKind::Array(elements) => format!("[{}]", each(elements, expr)),
        ExprKind::Map(entries) => {
            format!(
                "(map {})",
                each(entries, |(key, value)| format!("{}:{}", expr(key), expr(value)))
            )
        }
        ExprKind::Tuple(parts) => tuple(parts, expr),
        ExprKind::Prefix(prefix, operand) => format!("({prefix:?} {})", expr(operand)),
        ExprKind::Infix(Infix::Binary(op), a, b) => format!("({} {op:?} {})", expr(a), expr(b)),
        ExprKind::Infix(Infix::Compare(op), a, b) => format!("({} {op:?} {})", expr(a), expr(b)),
        ExprKind::Infix(op, a, b) => format!("({} {op:?}! {})", expr(a), expr(b)),
        ExprKind::Range { start, end, inclusive } => range(start, end, *inclusive),
        ExprKind::Cast(cast, value, to) => format!("({} {cast:?} {})", expr(value), ty(to)),
        ExprKind::Question(value) => format!("{}?", expr(value)),
        ExprKind::Conditional(c, a, b) => format!("(if {} {} {})", expr(c), expr(a), expr(b)),
        ExprKind::Match(subject, arms) => {
            let arm = |Arm { pattern: fits, guard, body }: &Arm| {
                format!("[{}{} => {}]", pattern(fits), maybe(guard.as_ref(), expr), expr(body))
            };
            format!("(match {} {})", expr(subject), each(arms, arm))
        }
        ExprKind::Lambda(lambda) => {
            let Lambda { params, moves, result, body } = &**lambda;
            let params =
                each(params, |param| param.name.to_string() + &maybe(param.ty.as_ref(), ty));
            format!("(fn ({params}){}{} {})", names(moves), maybe(result.as_ref(), ty), expr(body))
        }
        ExprKind::Block(inner, value) => block(inner) + &maybe(value.as_deref(), expr),
    }
}

fn block(block: &Block) -> String {
    format!("{{{}}}", statements(block))
}

pub fn statements(block: &Block) -> String {
    block.statements.iter().map(statement).collect::<Vec<_>>().join("; ")
}

fn statement(shown: &Stmt) -> String {
    match &shown.kind {
        StmtKind::Let { kind, pattern: bound, ty: stated, value } => {
            let (stated, value) = (maybe(stated.as_deref(), ty), maybe(value.as_deref(), expr));
            format!("{kind:?} {}{stated} ={value}", pattern(bound))
        }
        StmtKind::Assign { target, op, value, .. } => {
            format!(
                "{}{} = {}",
                expr(target),
                maybe(op.as_ref(), |op| format!("{op:?}")),
                expr(value)
            )
        }
        StmtKind::Expr(value) => expr(value),
        StmtKind::Block(inner) => block(inner),
        StmtKind::If { condition, then, otherwise } => {
            format!("if {} {}{}", expr(condition), block(then), maybe(otherwise.as_ref(), block))
        }
        StmtKind::While { condition, body } => {
            format!("while{} {}", maybe(condition.as_deref(), expr), block(body))
        }
        StmtKind::DoWhile { body, condition } => format!("do {} {}", block(body), expr(condition)),
        StmtKind::For { bindings, source, body } => {
            format!("for {} in {} {}", each(bindings, pattern), expr(source), block(body))
        }
        StmtKind::Break => "break".into(),
        StmtKind::Continue => "continue".into(),
        StmtKind::Return(value) => format!("return{}", maybe(value.as_deref(), expr)),
        StmtKind::Throw(value) => format!("throw {}", expr(value)),
        StmtKind::Try { body, catches, finally } => {
            let catches =
                each(catches, |c| format!("{} {} {}", &*c.name, ty(&c.ty), block(&c.body)));
            format!("try {} {catches}{}", block(body), maybe(finally.as_ref(), block))
        }
        StmtKind::Defer(body) => format!("defer {}", block(body)),
        StmtKind::Synchronized { object, body } => format!("lock {} {}", expr(object), block(body)),
    }
}

fn modifiers(modifiers: &Modifiers) -> String {
    let stated = (modifiers.visibility != Visibility::Unstated).then_some(&modifiers.visibility);
    let words = modifiers.words.iter().map(|(word, _)| format!("{word:?} "));
    stated.map(|visibility| format!("{visibility:?} ")).into_iter().chain(words).collect()
}

fn generics(generics: &[Generic]) -> String {
    let generic =
        |g: &Generic| g.name.to_string() + &arguments(&g.bounds) + &maybe(g.default.as_ref(), ty);
    format!("[{}]", each(generics, generic))
}

fn function(f: &Function) -> String {
    let receiver = f.receiver.iter().map(|(mode, _)| format!("{mode:?} self"));
    let params = f.params.iter().map(|Param { mode, name, ty: stated, default }| {
        format!(
            "{mode:?} {}{}{}",
            &**name,
            maybe(stated.as_ref(), ty),
            maybe(default.as_ref(), expr)
        )
    });
    let params = receiver.chain(params).collect::<Vec<_>>().join(", ");
    let head =
        format!("{}{:?} {}{}", modifiers(&f.modifiers), f.kind, &*f.name, generics(&f.generics));
    let (result, body) =
        (maybe(f.result.as_ref(), ty), maybe(f.body.as_ref().and_then(Body::parsed), block));
    format!("{head}({params}){result}{}{body}", arguments(&f.raises))
}

fn field(Field { modifiers: words, name, ty: stated, value }: &Field) -> String {
    let (stated, value) = (maybe(stated.as_ref(), ty), maybe(value.as_ref(), expr));
    format!("{}{}{stated}{value}", modifiers(words), &**name)
}

/// A line for each import, declaration and member.
pub fn file(file: &File) -> String {
    let mut lines: Vec<String> =
        file.package.iter().map(|name| format!("package {}", &**name)).collect();
    lines.extend(file.imports.iter().map(|import| {
        let public = if import.is_public { "Public " } else { "" };
        let alias = maybe(import.alias.as_ref(), |alias| alias.to_string());
        format!(
            "{public}import {}{}{alias}",
            names(&import.path),
            if import.is_glob { "/*" } else { "" }
        )
    }));
    for item in &file.items {
        match item {
            Item::Function(declared) => lines.push(function(declared)),
            Item::Const(constant) => lines.push(field(constant)),
            Item::Extension(extension) => {
                lines.push(format!("extend {}", each(&extension.targets, ty)))
            }
            Item::Type(t) => {
                let supertypes = arguments(&t.extends) + &arguments(&t.implements);
                let (words, generics) = (modifiers(&t.modifiers), generics(&t.generics));
                lines.push(format!("{words}{:?} {}{generics}{supertypes}", t.kind, &*t.name));
                let variants = t.members.variants.iter().map(|v| {
                    format!(
                        "{} {}{}",
                        &*v.name,
                        tuple(&v.payloads, ty),
                        maybe(v.value.as_ref(), expr)
                    )
                });
                let fields = t.members.fields.iter().map(field);
                let members =
                    variants.chain(fields).chain(t.members.functions.iter().map(function));
                lines.extend(members.map(|member| format!("  {member}")));
            }
        }
    }
    lines.join("\n")
}
