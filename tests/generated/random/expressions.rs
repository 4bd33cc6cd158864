//! Expressions of a wanted type. `depth` bounds how far they nest.

use super::generator::{Generator, MAX_NESTING, Scope};
use super::syntax::{Form, Node, commas, lines, node};
use super::types::{ARRAY_LENGTH, BOOL, INT, LINK, TEXT, Ty, Type, case, show};

/// The most that a closure's body may cost, and so what a call of any closure is charged.
const CLOSURE_BUDGET: u32 = 150;

const INTEGERS: [i64; 14] =
    [0, 1, 2, 3, 7, -1, -8, 127, -128, 255, 32768, 2147483647, -2147483648, i64::MAX];
const FLOATS: [&str; 7] = ["0.0", "0.1", "1.5", "-2.25", "255.9", "1e10", "-3e38"];

impl Generator {
    pub fn expression(&mut self, ty: Ty, depth: u32) -> Node {
        self.cost += self.scope.repeats;
        let inner = depth.saturating_sub(1);
        let deep = u32::from(depth > 0);
        let made = self.choose(&[
            (if depth > 0 { 4 } else { 12 }, &|g| g.stored(ty)),
            (2, &|g| Some(g.built(ty, inner))),
            (4, &|g| g.moved(ty)),
            (deep, &|g| g.traits.shares.then(|| node!(Relay, g.name(ty), g.expression(ty, inner)))),
            (u32::from(ty == LINK) * 4 * deep, &|g| g.link(inner)),
            (4 * deep, &|g| g.projection(ty, inner)),
            (6 * deep, &|g| g.operation(ty, inner)),
            (8 * deep, &|g| g.call_giving(ty, inner)),
            (4 * deep, &|g| g.awaited(ty, inner)),
            (2 * deep, &|g| g.choice(ty, inner)),
            (2 * deep, &|g| g.closure_call(ty, inner)),
            (2 * deep, &|g| g.sequence(ty, inner)),
            (u32::from(self.scope.nesting < MAX_NESTING), &|g| g.after_overwriting(ty)),
        ]);
        node!(Operand, ty, made.unwrap())
    }

    pub fn expressions(&mut self, types: &[Ty], depth: u32) -> Vec<Node> {
        types.iter().map(|&ty| self.expression(ty, depth)).collect()
    }

    /// A literal, or a new value.
    pub fn built(&mut self, ty: Ty, depth: u32) -> Node {
        let name = self.name(ty);
        match self.types[ty].clone() {
            Type::Bool => self.rng.bool().into(),
            Type::Text => self.among(&["\"\"", "\"a\"", "\"bc\"", "\"é\""]).into(),
            Type::Number(_) if ty == INT && self.is_axle() => self.rng.u8(..10).into(),
            number if number.is_integer() => node!(Cast, self.among(&INTEGERS), name),
            Type::Number(_) => node!(Cast, self.among(&FLOATS), name),
            Type::Class(fields) => {
                let class = format!("{}{ty}", self.among(&["C", "D"]));
                node!(New, class, commas(self.expressions(&fields, depth)), name)
            }
            Type::Struct(fields) => {
                let mut order: Vec<usize> = (0..fields.len()).collect();
                self.rng.shuffle(&mut order);
                let field = |at| node!(Initialiser, at, self.expression(fields[at], depth));
                node!(Record, name, commas(order.into_iter().map(field)))
            }
            Type::Enum(cases) => {
                let index = self.rng.usize(..cases.len());
                node!(Case, name, case(index, self.expressions(&cases[index], depth)))
            }
            Type::Nullable(_) if self.one_in(4) => node!(Null, ty, name),
            Type::Nullable(inner) => node!(Present, self.expression(inner, depth), name, ty),
            Type::Array(element) => {
                node!(Array, name, commas(self.expressions(&[element; ARRAY_LENGTH], depth)))
            }
            Type::Closure(result) => self.lambda(result, depth),
        }
    }

    fn lambda(&mut self, result: Ty, depth: u32) -> Node {
        let (param, cost) = (self.fresh("v"), std::mem::take(&mut self.cost));
        let body = self.apart(|g| {
            let mut variables = std::mem::take(&mut g.scope.variables);
            variables.retain(|variable| variable.is_capturable);
            g.scope = Scope {
                variables,
                returns: Some((Some(result), false)),
                may_await: g.is_axle() && g.one_in(4),
                nesting: g.scope.nesting,
                repeats: 1,
                budget: CLOSURE_BUDGET,
                ..Scope::default()
            };
            g.declare(&param, INT, false);
            lines([g.statements(depth.min(1)), g.exit(depth.min(1)).unwrap()])
        });
        self.cost = cost;
        node!(Lambda, param, self.name(result), body)
    }

    fn closure_call(&mut self, ty: Ty, depth: u32) -> Option<Node> {
        let closure = self.type_where(|it| *it == Type::Closure(ty))?;
        self.afford(CLOSURE_BUDGET)?;
        Some(node!(Call, self.expression(closure, depth), self.expression(INT, depth)))
    }

    fn projection(&mut self, ty: Ty, depth: u32) -> Option<Node> {
        let holder = self.type_where(|it| {
            it.fields().contains(&ty) || [Type::Array(ty), Type::Nullable(ty)].contains(it)
        })?;
        let whole = self.expression(holder, depth);
        Some(match self.types[holder].clone() {
            Type::Array(_) => node!(Element, whole, self.index(depth)),
            Type::Nullable(_) => node!(OrElse, whole, self.expression(ty, depth)),
            record => {
                let fields = record.fields();
                node!(Field, whole, self.pick((0..fields.len()).filter(|&at| fields[at] == ty))?)
            }
        })
    }

    /// The field through which any object may refer to one of the first class.
    pub fn link(&mut self, depth: u32) -> Option<Node> {
        (self.traits.has_cycles || self.traits.has_weak_links).then_some(())?;
        let class = self.type_where(|it| matches!(it, Type::Class(_)))?;
        Some(node!(Link, self.expression(class, depth)))
    }

    fn is_reckless(&mut self) -> bool {
        self.traits.may_panic && self.one_in(10)
    }

    pub fn index(&mut self, depth: u32) -> Node {
        if self.one_in(2) {
            return self.rng.usize(..ARRAY_LENGTH).into();
        }
        let bound = ARRAY_LENGTH + usize::from(self.is_reckless());
        node!(Infix, node!(Cast, self.expression(INT, depth), "u8"), "%", bound)
    }

    fn operation(&mut self, ty: Ty, depth: u32) -> Option<Node> {
        match self.types[ty].clone() {
            Type::Bool => self.test(depth),
            Type::Number(_) => self.arithmetic(ty, depth),
            Type::Text if self.one_in(2) => Some(self.description(depth)),
            Type::Text if self.is_axle() && self.one_in(3) => {
                let number = self.type_where(Type::is_number)?;
                let [text, number] = [TEXT, number].map(|ty| self.expression(ty, depth));
                Some(node!(Call, "clip", node!(Infix, text, "+", number)))
            }
            Type::Text => Some(node!(Call, "clip", self.infix(TEXT, &["+"], depth))),
            _ => None,
        }
    }

    /// A string that shows a value of any type.
    pub fn description(&mut self, depth: u32) -> Node {
        let ty = self.any_type();
        node!(Call, "clip", show(ty, self.expression(ty, depth)))
    }

    fn infix(&mut self, ty: Ty, operators: &[&str], depth: u32) -> Node {
        node!(Infix, self.expression(ty, depth), self.among(operators), self.expression(ty, depth))
    }

    fn test(&mut self, depth: u32) -> Option<Node> {
        let ty = self.any_type();
        Some(match self.types[ty].clone() {
            Type::Number(_) | Type::Text => {
                self.infix(ty, &["==", "!=", "<", "<=", ">", ">="], depth)
            }
            Type::Nullable(_) => node!(IsNull, self.expression(ty, depth)),
            Type::Class(_) if self.one_in(2) => node!(IsSubclass, self.expression(ty, depth), ty),
            Type::Class(_) => self.infix(ty, &["==", "!="], depth),
            Type::Struct(_) | Type::Enum(_) if self.is_axle() => self.infix(ty, &["=="], depth),
            _ if self.one_in(4) => node!(Prefix, "!", self.expression(BOOL, depth)),
            _ => self.infix(BOOL, &["&&", "||", "!="], depth),
        })
    }

    fn arithmetic(&mut self, ty: Ty, depth: u32) -> Option<Node> {
        let integer = u32::from(self.types[ty].is_integer());
        let signed = u32::from(matches!(self.types[ty], Type::Number(it) if !it.starts_with('u')));
        self.choose(&[
            (4, &|g| Some(g.infix(ty, &["+", "-", "*"], depth))),
            (2 * integer, &|g| Some(g.infix(ty, &["&", "|", "^", "<<", ">>"], depth))),
            (integer, &|g| Some(node!(Prefix, "~", g.expression(ty, depth)))),
            (signed, &|g| Some(node!(Prefix, "-", g.expression(ty, depth)))),
            (integer, &|g| g.is_axle().then(|| g.infix(ty, &[">>>"], depth))),
            (1 - integer, &|g| Some(g.infix(ty, &["/"], depth))),
            (integer, &|g| {
                let [left, right] = [(); 2].map(|()| g.expression(ty, depth));
                let odd = node!(Infix, right, "|", u8::from(!g.is_reckless()));
                Some(node!(Infix, left, g.among(&["/", "%"]), odd))
            }),
            (3, &|g| {
                let from = g.type_where(Type::is_number)?;
                Some(node!(Cast, g.expression(from, depth), g.name(ty)))
            }),
            (1, &|g| Some(node!(Cast, node!(Length, g.expression(TEXT, depth)), g.name(ty)))),
            (2, &|g| {
                let class = g.type_where(|it| matches!(it, Type::Class(_)))?;
                Some(node!(Cast, node!(Identity, g.expression(class, depth)), g.name(ty)))
            }),
        ])
    }

    fn choice(&mut self, ty: Ty, depth: u32) -> Option<Node> {
        if self.one_in(2) {
            return self.matching([Form::Match, Form::Arm], depth, &|g| g.expression(ty, depth));
        }
        Some(Node::Form(Form::Choose, self.expressions(&[BOOL, ty, ty], depth)))
    }

    /// A `match` on an enum or a number.
    pub fn matching(
        &mut self,
        [whole, arm]: [Form; 2],
        depth: u32,
        body: &dyn Fn(&mut Self) -> Node,
    ) -> Option<Node> {
        let ty = self.type_where(|it| matches!(it, Type::Enum(_) | Type::Number("i32")))?;
        let subject = self.expression(ty, depth);
        let arms: Vec<Node> = if let Type::Enum(cases) = self.types[ty].clone() {
            let arm = |(index, payloads): (usize, &Vec<Ty>)| {
                self.nested(|g| {
                    let names: Vec<String> = payloads.iter().map(|_| g.fresh("v")).collect();
                    names.iter().zip(payloads).for_each(|(name, &ty)| g.declare(name, ty, false));
                    let pattern = case(index, names.iter().map(Node::from).collect());
                    Node::Form(arm, vec![node!(Pattern, g.name(ty), pattern), body(g)])
                })
            };
            cases.iter().enumerate().map(arm).collect()
        } else {
            let arm = |pattern: &str| Node::Form(arm, vec![pattern.into(), self.nested(body)]);
            ["0 | 2", "3..=7", "_"].map(arm).into()
        };
        let arms = if whole == Form::Match { commas(arms) } else { lines(arms) };
        Some(Node::Form(whole, vec![subject, arms]))
    }

    fn after_overwriting(&mut self, ty: Ty) -> Option<Node> {
        self.needs(Form::Sequence)?;
        self.nested(|g| Some(node!(Sequence, g.overwrite()?, g.expression(ty, 0))))
    }

    /// Statements in the middle of an expression, which may change or leave the rest of it.
    fn sequence(&mut self, ty: Ty, depth: u32) -> Option<Node> {
        self.needs(Form::Sequence)?;
        Some(self.nested(|g| node!(Sequence, g.statements(depth.min(1)), g.expression(ty, depth))))
    }
}
