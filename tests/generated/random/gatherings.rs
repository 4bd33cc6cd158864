//! Arrays of handles, and the ways to wait for them together.

use super::generator::Generator;
use super::syntax::{Form, Node, commas, lines, node};
use super::types::{Ty, show};

const MAX_MEMBERS: u32 = 4;

impl Generator {
    pub fn gathering(&mut self, depth: u32) -> Option<Node> {
        self.needs(Form::LetHandles).filter(|()| self.scope.may_await)?;
        let ty = self.awaitable_type()?;
        let (handles, count) = (self.fresh("h"), self.rng.u32(1..=MAX_MEMBERS));
        let mut steps = vec![self.members(&handles, ty, count, depth / 2)?];
        steps.extend(self.one_in(3).then(|| self.statement(0)));

        let (each, limit) = (self.fresh("v"), self.among(&[0, 1, 3, 7]));
        let print = |value: Node| node!(Discard, node!(Print, show(ty, value)));
        let visit = |all: Node, body: Node| node!(EachItem, &each, "", all, body);
        let print_all = |values: Node| visit(values, print((&each).into()));
        match self.rng.u32(..9) {
            0 => steps.push(visit((&handles).into(), print(node!(Await, &each)))),
            1 => steps.push(visit((&handles).into(), node!(Cancel, &each))),
            2 => steps.push(print(node!(Winner, &handles))),
            3 | 4 => {
                let joined = self.fresh("h");
                steps.push(node!(Join, &joined, &handles));
                // The joined handle must not see a later change to the array.
                let other = self.future(ty, 0).map(|(other, _)| other);
                steps.extend(other.map(|other| node!(Assign, node!(At, &handles, 0), "", other)));
                steps.extend(self.one_in(2).then(|| self.statement(0)));
                steps.push(match self.rng.u32(..4) {
                    0 => node!(Cancel, joined),
                    1 if self.scope.may_raise => print_all(node!(Timeout, joined, limit)),
                    _ => print_all(node!(Await, joined)),
                });
            }
            _ => steps.push(print_all(node!(AwaitEach, &handles))),
        }
        // With this, the array outlives the wait.
        let progress = node!(Discard, node!(Print, node!(IsDone, &each)));
        steps.extend(self.one_in(3).then(|| visit(handles.into(), progress)));
        Some(lines(steps))
    }

    /// Declares the array, which is written out or filled by a loop.
    fn members(&mut self, handles: &str, ty: Ty, count: u32, depth: u32) -> Option<Node> {
        if self.one_in(2) {
            let members = (0..count).map_while(|_| Some(self.future(ty, depth)?.0));
            let members: Vec<Node> = members.collect();
            members.first()?;
            return Some(node!(LetHandles, handles, self.name(ty), commas(members)));
        }
        let (member, _) = self.apart(|g| {
            g.scope.repeats *= count;
            g.scope.in_loop = false;
            g.future(ty, depth)
        })?;
        let (form, at) = (self.among(&[Form::LetSlots, Form::LetFixedSlots]), self.fresh("i"));
        let fill = node!(Count, &at, count, node!(Assign, node!(At, handles, &at), "", member));
        Some(lines([Node::Form(form, vec![handles.into(), self.name(ty), count.into()]), fill]))
    }
}
