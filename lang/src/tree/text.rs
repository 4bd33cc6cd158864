//! The text form of a lowered function, as `hotframe dump --stage states` prints it.

use std::fmt::{self, Display, Formatter};

use super::*;
use crate::library::Library;
use crate::number::{BinaryOp, Comparison};
use crate::source::Sources;

/// Displays one function.
#[derive(Clone, Copy)]
pub struct Listing<'a> {
    pub program: &'a Program,
    pub function: &'a Function,
    pub library: &'a Library,
    pub sources: &'a Sources,
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let function = self.function;
        let params = function.locals.iter().take(function.params);
        let params =
            list(params.map(|(id, local)| format!("{}: {}", self.local(id), ty(local.ty))));
        let results = list(function.results.iter().map(|&result| ty(result)));
        let effect = if function.is_async { "async " } else { "" };
        writeln!(
            f,
            "{effect}fn {}({params}) -> ({results}) at {}",
            function.name,
            self.site(function.site)
        )?;
        if !function.states.is_empty() {
            writeln!(f, "  frame: {} slots", function.frame_slots)?;
        }
        for (id, state) in function.states.iter() {
            let saved =
                state.saved.iter().map(|&(local, slot)| format!("{slot}: {}", self.local(local)));
            let (kind, site) = (format!("{:?}", state.kind).to_lowercase(), self.site(state.site));
            writeln!(f, "  {id}: {kind} at {site} [{}] {}", list(saved), self.then(&state.then))?;
        }
        for (id, block) in function.blocks.iter() {
            let head = block.heads.map(|head| format!(" {head}")).unwrap_or_default();
            writeln!(f, "  {id}:{head}{}", if block.cold { " cold" } else { "" })?;
            for statement in &block.statements {
                writeln!(f, "    {}", self.statement(statement))?;
            }
            writeln!(f, "    {}", self.exit(&block.exit))?;
        }
        Ok(())
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn ty(number: Number) -> String {
    format!("{number:?}").to_lowercase()
}

impl Listing<'_> {
    /// The innermost position that is in the user's code, if there is one.
    fn site(&self, id: SiteId) -> String {
        let site = self.program.inlining(id).find(|site| site.function.is_some());
        self.sources.position(site.unwrap_or(&self.program.sites[id]).span).to_string()
    }

    fn local(&self, id: LocalId) -> String {
        match self.function.locals[id].name.as_str() {
            "" => id.to_string(),
            name => format!("{name}.{}", id.as_u32()),
        }
    }

    fn exprs(&self, exprs: &[Expr]) -> String {
        list(exprs.iter().map(|expr| self.expr(expr)))
    }

    fn expr(&self, expr: &Expr) -> String {
        let apply = |name: &str, operand| format!("{name}({})", self.expr(operand));
        let infix = |symbol, number, [left, right]: &[Expr; 2]| {
            format!("({} {symbol}{} {})", self.expr(left), ty(number), self.expr(right))
        };
        match expr {
            Expr::Const(number, word) if number.is_float() => {
                format!("{:?}", f64::from_bits(number.convert(*word, Number::F64)))
            }
            Expr::Const(number, word) if number.is_signed() => (*word as i64).to_string(),
            Expr::Const(_, word) => word.to_string(),
            Expr::Local(local) => self.local(*local),
            Expr::Literal(id) => match &self.program.literals[*id] {
                Literal::Text(bytes) => format!("{:?}", String::from_utf8_lossy(bytes)),
                Literal::Instance(shape) => self.program.shapes[*shape].name.clone(),
            },
            Expr::Statics => "statics".into(),
            Expr::Load(number, address) => self.address(*number, address),
            Expr::ArrayLength(object) | Expr::StringLength(object) => apply("length", object),
            Expr::IsAscii(string) => apply("is_ascii", string),
            Expr::ClassOf(object) => apply("class", object),
            Expr::Settled(_, handle, slot) => apply(&format!("result{slot}"), handle),
            Expr::Unary(op, _, operand) => apply(&format!("{op:?}").to_lowercase(), operand),
            Expr::Binary(op, number, pair) => infix(binary_symbol(*op), *number, pair),
            Expr::Compare(op, number, pair) => infix(comparison_symbol(*op), *number, pair),
            Expr::Convert { to, value, .. } => apply(&ty(*to), value),
            Expr::Reinterpret { to, value, .. } => apply(&format!("bits_as_{}", ty(*to)), value),
            Expr::IsShared(object) => apply("is_shared", object),
            Expr::HasOneReference(object) => apply("has_one_reference", object),
            Expr::HasRegistered => "has_registered".into(),
            Expr::StackIsLow => "stack_is_low".into(),
        }
    }

    fn address(&self, number: Number, address: &Address) -> String {
        let index = address.index.as_ref();
        let index = index.map(|(index, stride)| format!(" + {} * {stride}", self.expr(index)));
        let object = self.expr(&address.object);
        format!("{object}[{}{}]:{}", address.offset, index.unwrap_or_default(), ty(number))
    }

    fn statement(&self, statement: &Statement) -> String {
        let shape = |id: &ShapeId| &self.program.shapes[*id].name;
        let action = match statement {
            Statement::Set(_, value) => self.expr(value),
            Statement::Store(number, address, value) => {
                format!("{} = {}", self.address(*number, address), self.expr(value))
            }
            Statement::Retain { object, .. } => format!("retain {}", self.expr(object)),
            Statement::Release { object, .. } => format!("release {}", self.expr(object)),
            Statement::Check(holds, panic) => {
                format!("check {} else {}", self.expr(holds), self.panic(panic))
            }
            Statement::Mark(site) => format!("mark {site}"),
            Statement::New(_, id) => format!("new {}", shape(id)),
            Statement::NewArray(_, id, length) => {
                format!("new {}({})", shape(id), self.expr(length))
            }
            Statement::Start(_, callee, args) => format!("start {}", self.call(*callee, args)),
            Statement::Native(_, id, args) => {
                format!("native {}({})", self.library.natives[*id].name, self.exprs(args))
            }
        };
        match statement.assigned() {
            Some(local) => format!("{} = {action}", self.local(local)),
            None => action,
        }
    }

    fn exit(&self, exit: &Exit) -> String {
        match exit {
            Exit::Jump(target) => format!("jump {target}"),
            Exit::Branch(test, then, otherwise) => {
                format!("if {} {then} else {otherwise}", self.expr(test))
            }
            Exit::Switch { value, cases, default } => {
                let cases = list(cases.iter().map(|(word, target)| format!("{word}: {target}")));
                format!("switch {} [{cases}] else {default}", self.expr(value))
            }
            Exit::Call(call) => {
                let state = call.state.map(|state| format!(" in {state}")).unwrap_or_default();
                format!(
                    "call {}{state} {}",
                    self.call(call.callee, &call.args),
                    self.then(&call.then)
                )
            }
            Exit::Yield(state) => format!("yield in {state}"),
            Exit::Wait(state, id, args) => {
                format!("wait {}({}) in {state}", self.library.natives[*id].name, self.exprs(args))
            }
            Exit::Return { results, exception: None } => {
                format!("return ({})", self.exprs(results))
            }
            Exit::Return { exception: Some(exception), .. } => {
                format!("raise {}", self.expr(exception))
            }
            Exit::Panic(panic) => self.panic(panic),
            Exit::Unreachable => "unreachable".into(),
        }
    }

    fn call(&self, callee: Callee, args: &[Expr]) -> String {
        match callee {
            Callee::Function(id) => {
                format!("{}({})", self.program.functions[id].name, self.exprs(args))
            }
            Callee::Method(slot) => format!("method{slot}({})", self.exprs(args)),
        }
    }

    fn then(&self, then: &Continuation) -> String {
        let results = list(then.results.iter().map(|&local| self.local(local)));
        let raised =
            then.raised.map(|(local, handler)| format!(" else {handler}({})", self.local(local)));
        format!("-> {}({results}){}", then.returned, raised.unwrap_or_default())
    }

    fn panic(&self, panic: &Panic) -> String {
        format!("panic {} at {}", self.expr(&panic.message), self.site(panic.site))
    }
}

fn binary_symbol(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "+",
        BinaryOp::Subtract => "-",
        BinaryOp::Multiply => "*",
        BinaryOp::Divide => "/",
        BinaryOp::Remainder => "%",
        BinaryOp::And => "&",
        BinaryOp::Or => "|",
        BinaryOp::Xor => "^",
        BinaryOp::ShiftLeft => "<<",
        BinaryOp::ShiftRight => ">>",
        BinaryOp::ShiftRightLogical => ">>>",
    }
}

fn comparison_symbol(op: Comparison) -> &'static str {
    match op {
        Comparison::Equal => "==",
        Comparison::NotEqual => "!=",
        Comparison::Less => "<",
        Comparison::LessOrEqual => "<=",
        Comparison::Greater => ">",
        Comparison::GreaterOrEqual => ">=",
    }
}
