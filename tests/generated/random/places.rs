//! The places that values are read from and assigned to.

use super::generator::Generator;
use super::syntax::{Form, Node, node};
use super::types::{TEXT, Ty, Type};

/// A way from a variable or static to something that it holds.
#[derive(Clone)]
struct Path {
    ty: Ty,
    node: Node,
    is_assignable: bool,
    /// The assignable places on the way, with this one.
    through: Vec<(Ty, Node)>,
}

impl Path {
    fn new(ty: Ty, node: Node, is_assignable: bool, before: &[(Ty, Node)]) -> Self {
        let through = before.iter().cloned().chain(is_assignable.then(|| (ty, node.clone())));
        Self { ty, is_assignable, through: through.collect(), node }
    }
}

impl Generator {
    /// A read of a variable or static, or of something that one holds.
    pub fn stored(&mut self, ty: Ty) -> Option<Node> {
        let variables = self.scope.variables.iter();
        let variables =
            variables.map(|it| Path::new(it.ty, (&it.name).into(), it.is_assignable, &[]));
        let statics = self.statics.iter().enumerate();
        let statics = statics.map(|(at, &ty)| Path::new(ty, node!(Static, at), true, &[]));
        let (mut pending, mut found): (Vec<_>, _) =
            (variables.chain(statics).collect(), Vec::new());
        while let Some(path) = pending.pop() {
            let holder = &self.types[path.ty];
            let is_local = matches!(path.node, Node::Word(_));
            let is_open = matches!(holder, Type::Class(_))
                || (path.is_assignable && (is_local || self.is_axle()));
            for (at, &field) in holder.fields().iter().enumerate() {
                let node = node!(Field, path.node.clone(), at);
                pending.push(Path::new(field, node, is_open, &path.through));
            }
            if let Type::Array(element) = *holder {
                let node = node!(Element, path.node.clone(), self.rng.usize(..2));
                pending.push(Path::new(element, node, true, &path.through));
            }
            found.extend((path.ty == ty).then_some(path));
        }
        let Path { node, through, .. } = self.pick(found)?;
        if !through.is_empty() {
            self.scope.last_read = through;
        }
        Some(node)
    }

    /// Puts a new value where one was just read, and so frees what may still be borrowed.
    pub fn overwrite(&mut self) -> Option<Node> {
        let (ty, place) = self.pick(self.scope.last_read.clone())?;
        let value = if ty == TEXT { self.description(0) } else { self.built(ty, 0) };
        Some(node!(Assign, place, "", value))
    }

    pub fn variable(&mut self, ty: Ty) -> Option<Node> {
        let variables = self.scope.variables.clone().into_iter();
        Some(self.pick(variables.filter(|it| it.ty == ty && it.is_assignable))?.name.into())
    }

    pub fn place(&mut self, ty: Ty, depth: u32) -> Option<Node> {
        self.choose(&[
            (4, &|g| g.variable(ty)),
            (1, &|g| Some(node!(Static, g.statics.iter().position(|&it| it == ty)?))),
            (5, &|g| {
                let holder = g.type_where(|it| it.fields().contains(&ty))?;
                let whole = match g.types[holder] {
                    Type::Class(_) => g.expression(holder, depth),
                    _ if g.is_axle() => g.place(holder, depth)?,
                    _ => g.variable(holder)?,
                };
                let fields = g.types[holder].fields().to_vec();
                Some(node!(Field, whole, g.pick((0..fields.len()).filter(|&at| fields[at] == ty))?))
            }),
            (3, &|g| {
                let array = g.type_where(|it| *it == Type::Array(ty))?;
                Some(node!(Element, g.expression(array, depth), g.index(depth)))
            }),
        ])
    }

    pub fn assignment(&mut self, depth: u32) -> Option<Node> {
        let ty = self.any_type();
        let place = self.place(ty, depth / 2)?;
        let is_element = matches!(place, Node::Form(Form::Element, _));
        let may_compound = self.is_axle() || (ty != TEXT && !is_element);
        let operator = match self.types[ty] {
            Type::Number(_) if may_compound => self.among(&["", "+", "-", "*"]),
            Type::Text if may_compound => self.among(&["", "+"]),
            _ => "",
        };
        let mut value = self.expression(ty, depth);
        if ty == TEXT && (operator == "+" || self.one_in(2)) {
            value = node!(Call, "clip", value);
            if operator.is_empty() {
                value = node!(Infix, self.expression(TEXT, 0), "+", value);
            }
        }
        Some(node!(Assign, place, operator, value))
    }
}
