//! Loops over arrays and lists, whose indices touch the bounds while the length may change.

use super::generator::Generator;
use super::syntax::{Form, Node, commas, lines, node};
use super::types::{Ty, Type, show};

const MAX_LENGTH: usize = 7;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Storage {
    Local,
    /// In a `Pile`, through which a call or another coroutine can replace it.
    Field,
    /// Axle's `ArrayList`.
    List,
    /// Its type has its length.
    Fixed,
}

struct Sweep {
    name: String,
    storage: Storage,
    element: Ty,
    counter: String,
    /// How far the counter keeps from the first element, and from the last.
    margins: [i32; 2],
    /// The length may change during the loop.
    is_disturbed: bool,
}

impl Sweep {
    fn items(&self) -> Node {
        if self.storage == Storage::Field { node!(Items, &self.name) } else { (&self.name).into() }
    }

    fn length(&self) -> Node {
        let form = if self.storage == Storage::List { Form::ListSize } else { Form::Size };
        Node::Form(form, vec![self.items()])
    }
}

fn plus(node: Node, offset: i32) -> Node {
    match offset {
        0 => node,
        1.. => node!(Infix, node, "+", offset),
        _ => node!(Infix, node, "-", -offset),
    }
}

impl Generator {
    pub fn sweep(&mut self, depth: u32) -> Option<Node> {
        let element = self.type_where(|it| !matches!(it, Type::Nullable(_) | Type::Closure(_)))?;
        let length = self.rng.usize(..=MAX_LENGTH);
        let storage = match self.rng.u32(..6) {
            0 | 1 => Storage::Field,
            2 if length > 0 && self.types[element].is_number() => Storage::Fixed,
            3 | 4 if self.traits.has_lists => Storage::List,
            _ => Storage::Local,
        };
        let sweep = Sweep {
            name: self.fresh("a"),
            counter: self.fresh("i"),
            margins: [(); 2].map(|()| self.among(&[0, 0, 1, 2])),
            is_disturbed: storage != Storage::Fixed && self.one_in(3),
            storage,
            element,
        };
        let (name, ty, first) = (&sweep.name, self.name(element), self.elements(element, length));
        let mut steps = vec![match storage {
            Storage::Local => node!(LetItems, name, ty, first),
            Storage::Field => node!(LetPile, name, ty, first),
            Storage::List => node!(LetList, name, ty, first),
            Storage::Fixed => node!(LetFixed, name, ty, first, length),
        }];
        if sweep.is_disturbed && storage == Storage::Field && self.scope.may_await {
            let refill = node!(RefillLater, name, self.expression(element, 0));
            steps.push(node!(Start, self.fresh("h"), "i32", refill));
        }
        let limit = match self.rng.u32(..5) {
            0 => length.into(),
            1 => {
                let saved = self.fresh("n");
                steps.push(node!(LetIndex, &saved, "i32", sweep.length()));
                saved.into()
            }
            _ => sweep.length(),
        };
        steps.push(self.traversal(&sweep, limit, depth));
        let each = self.fresh("v");
        let mut print = vec![node!(Discard, node!(Print, show(element, (&each).into())))];
        // A loop cannot move a local from outside it.
        let handles = std::mem::take(&mut self.handles);
        print.extend(self.one_in(4).then(|| self.disturbance(&sweep)).flatten());
        self.handles = handles;
        steps.push(node!(EachItem, each, self.name(element), sweep.items(), lines(print)));
        Some(lines(steps))
    }

    /// One computed value, and then plain ones, since these are what make a program long.
    fn elements(&mut self, element: Ty, count: usize) -> Node {
        let is_small = matches!(self.types[element], Type::Bool | Type::Number(_) | Type::Text);
        commas((0..count).map(|at| match is_small && at > 0 {
            true => self.built(element, 0),
            false => self.expression(element, 0),
        }))
    }

    fn traversal(&mut self, sweep: &Sweep, limit: Node, depth: u32) -> Node {
        let ([low, high], counter) = (sweep.margins, &sweep.counter);
        let (end, last) = (plus(limit.clone(), -high), plus(limit.clone(), -high - 1));
        let shape = self.rng.u32(..8);
        let body = self.apart(|g| {
            // A `continue` would skip the step of a `while`.
            (g.scope.in_loop, g.scope.repeats) = (shape < 4, g.scope.repeats * MAX_LENGTH as u32);
            let mut body: Vec<Node> = (0..g.rng.u32(1..4)).map(|_| g.access(sweep)).collect();
            body.extend(g.disturbance(sweep));
            body.extend((g.scope.may_await && g.one_in(3)).then(|| node!(Sleep, 0)));
            body.extend(g.one_in(3).then(|| g.statement(depth.min(1))));
            g.rng.shuffle(&mut body);
            lines(body)
        });
        let (first, condition, direction) = match shape {
            0..3 => return node!(Range, counter, low, "..", end, body),
            3 => return node!(Range, counter, low, "..=", last, body),
            4 => (low.into(), node!(Infix, counter, "<", end), "+"),
            5 if self.one_in(2) => (low.into(), node!(Infix, counter, "<=", last), "+"),
            5 => (low.into(), node!(Infix, limit, ">", plus(counter.into(), high)), "+"),
            6 => (last, node!(Infix, counter, ">=", low), "-"),
            _ => (last, node!(Infix, counter, ">", low - 1), "-"),
        };
        let step = node!(Assign, counter, direction, self.among(&[1, 1, 1, 2, 3]));
        let start = node!(LetIndex, counter, self.among(&["i32", "i64"]), first);
        lines([start, node!(While, condition, lines([body, step]))])
    }

    /// Reads or writes an element: one that the margins allow, or else under a test of the index.
    fn access(&mut self, sweep: &Sweep) -> Node {
        let is_reckless = self.traits.may_panic && self.one_in(3);
        let is_tested = !is_reckless && (sweep.is_disturbed || self.one_in(4));
        let slack = i32::from(is_reckless || is_tested);
        let [low, high] = sweep.margins.map(|margin| margin + slack);
        let offset = self.rng.i32(-low..=high);
        let mut index = plus((&sweep.counter).into(), self.among(&[-low, high, offset]));
        if self.one_in(4) {
            index = node!(Infix, plus(sweep.length(), -1), "-", index);
        }
        let [items, at] = [sweep.items(), node!(Index, index.clone())];
        let print = |value| node!(Discard, node!(Print, show(sweep.element, value)));
        let value = self.expression(sweep.element, 0);
        let access = match (sweep.storage, self.one_in(2)) {
            (Storage::List, true) => print(node!(ListAt, items, at, value)),
            (Storage::List, false) => node!(ListSet, items, at, value),
            (_, true) => print(node!(At, items, at)),
            (_, false) => node!(Assign, node!(At, items, at), "", value),
        };
        let tests =
            [node!(Infix, index.clone(), ">=", 0), node!(Infix, index, "<", sweep.length())];
        if is_tested { node!(When, Node::List(" && ", tests.into()), access) } else { access }
    }

    fn disturbance(&mut self, sweep: &Sweep) -> Option<Node> {
        sweep.is_disturbed.then_some(())?;
        let (items, value) = (sweep.items(), self.expression(sweep.element, 0));
        let is_list = sweep.storage == Storage::List || !self.is_axle();
        Some(match self.rng.u32(..4) {
            0 if sweep.storage == Storage::Field => node!(Refill, &sweep.name, value),
            0 | 1 if is_list => node!(Shrink, items),
            2 if is_list => node!(Grow, items, value),
            _ if sweep.storage == Storage::List => node!(Grow, items, value),
            _ => node!(Assign, items, "", node!(Literal, value)),
        })
    }
}
