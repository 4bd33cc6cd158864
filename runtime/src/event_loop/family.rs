//! Structured children: coroutines that run in the order of their tree, not of a queue.
//!
//! The visible rule is a *pass* over the tree. A member runs if it can; otherwise the child that
//! it awaits is polled, and then its other children, those of the innermost call first and each
//! call's in order of declaration. Only a member that is unstarted or has been woken does anything
//! when polled. So a pass visits just the paths between those, which are marked as *due*, and a
//! lone wake costs the same however many members are parked.
//!
//! A member's frame stays in the loop's `waiting` list until its turn. The `depth` of a member's
//! handle, and of the frame that it waits in, holds its index.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::EventLoop;
use crate::frame::flag;
use crate::limits::MAX_HANDLE_DEPTH;
use crate::list::unlink;
use crate::{Context, Frame, poller, report};

type Index = u32;

/// A child's place among its parent's: the number of its call's first child, then its own.
type Order = (Reverse<u64>, u64);

#[derive(Default)]
struct Member {
    parent: Index,
    level: u32,
    order: Order,
    /// The frame to resume when this pass reaches it.
    runnable: Option<Frame>,
    /// The same, for the next pass.
    woken: Option<Frame>,
    /// The child that it awaits.
    target: Option<Index>,
    due: BTreeMap<Order, Index>,
    /// The last pass in which the path from it upwards was marked.
    marked_in: u64,
}

pub(crate) struct Family {
    /// The task's own function is first.
    members: Vec<Member>,
    vacant: Vec<Index>,
    /// The member that is running, or that the pass has reached.
    cursor: Index,
    /// How many members have a `runnable` frame.
    runnable: usize,
    woken: Vec<Index>,
    births: u64,
    pass: u64,
}

impl Family {
    fn new() -> Self {
        let (vacant, woken) = Default::default();
        Self {
            members: vec![Member::default()],
            vacant,
            cursor: 0,
            runnable: 0,
            woken,
            births: 0,
            pass: 0,
        }
    }

    fn at(&mut self, index: Index) -> &mut Member {
        &mut self.members[index as usize]
    }

    /// Returns the child's group, which is `group` unless that is zero.
    fn adopt(&mut self, handle: Frame, group: u64) -> u64 {
        self.births += 1;
        let group = if group == 0 { self.births } else { group };
        let (parent, order) = (self.cursor, (Reverse(group), self.births));
        let index = self.vacant.pop().unwrap_or_else(|| {
            self.members.push(Member::default());
            self.members.len() as Index - 1
        });
        let level = self.at(parent).level + 1;
        if level > MAX_HANDLE_DEPTH {
            report::fatal(format_args!(
                "stack overflow: children nest over {MAX_HANDLE_DEPTH} deep"
            ));
        }
        self.at(parent).due.insert(order, index);
        let child = self.at(index);
        (child.parent, child.level, child.order, child.runnable) =
            (parent, level, order, Some(handle));
        self.runnable += 1;
        handle.depth.set(index);
        group
    }

    /// Takes a member out of this pass and the next.
    fn withdraw(&mut self, index: Index) {
        let member = self.at(index);
        member.woken = None;
        self.runnable -= usize::from(member.runnable.take().is_some());
    }

    fn remove(&mut self, index: Index) {
        let member = self.at(index);
        let (parent, order) = (member.parent, member.order);
        (member.target, member.marked_in) = (None, 0);
        self.at(parent).due.remove(&order);
        self.at(parent).target.take_if(|target| *target == index);
        self.vacant.push(index);
        if self.cursor == index {
            self.cursor = parent;
        }
    }

    /// The frame whose turn it is.
    fn next(&mut self) -> Option<Frame> {
        if self.runnable == 0 {
            self.begin_pass();
        }
        self.runnable = self.runnable.checked_sub(1)?;
        loop {
            let target = self.at(self.cursor).target.map(|target| self.at(target).order);
            let member = self.at(self.cursor);
            if let Some(frame) = member.runnable.take() {
                return Some(frame);
            }
            let child = target.and_then(|order| member.due.remove(&order));
            self.cursor =
                child.or_else(|| Some(member.due.pop_first()?.1)).unwrap_or(member.parent);
        }
    }

    /// Marks the paths from the woken members up to where they meet, and starts there.
    fn begin_pass(&mut self) {
        self.pass += 1;
        while let Some(mut index) = self.woken.pop() {
            let Some(frame) = self.at(index).woken.take() else { continue };
            self.at(index).runnable = Some(frame);
            self.runnable += 1;
            if self.runnable == 1 {
                self.cursor = index;
            }
            while index != self.cursor && self.at(index).marked_in != self.pass {
                if self.at(index).level > self.at(self.cursor).level {
                    index = self.mark(index);
                } else {
                    self.cursor = self.mark(self.cursor);
                }
            }
        }
    }

    /// Lets this pass run a woken member, unless it has gone by it already.
    fn admit(&mut self, index: Index) {
        // Each climbs to where the two paths meet, and remembers the child that it came by.
        let ((mut theirs, mut their_branch), (mut ours, mut our_branch)) =
            ((index, index), (self.cursor, None));
        while theirs != ours {
            if self.at(theirs).level > self.at(ours).level {
                (their_branch, theirs) = (theirs, self.at(theirs).parent);
            } else {
                (our_branch, ours) = (Some(ours), self.at(ours).parent);
            }
        }
        let target = self.at(ours).target;
        let mut turn = |branch| (target != Some(branch), self.at(branch).order);
        if theirs == index || our_branch.is_some_and(|ours| turn(their_branch) < turn(ours)) {
            return;
        }
        self.at(index).runnable = self.at(index).woken.take();
        self.runnable += 1;
        let mut index = index;
        while index != ours {
            index = self.mark(index);
        }
    }

    /// Makes a member due in its parent, which it returns.
    fn mark(&mut self, index: Index) -> Index {
        self.at(index).marked_in = self.pass;
        let Member { parent, order, .. } = *self.at(index);
        self.at(parent).due.insert(order, index);
        parent
    }
}

impl EventLoop {
    #[inline]
    fn with_family<T>(&self, access: impl FnOnce(&mut Family) -> T) -> Option<T> {
        self.extras.get()?.family.borrow_mut().as_mut().map(access)
    }

    #[inline]
    pub(super) fn has_family(&self) -> bool {
        self.with_family(|_| ()).is_some()
    }

    /// From now on this loop runs a tree of children, with the running chain as its root.
    pub fn enter_family(&self) {
        self.extras().family.replace(Some(Family::new()));
    }

    /// Makes a handle that was registered just now a child of the running member.
    pub fn adopt_child(&self, handle: Frame, group: u64) -> u64 {
        unlink(handle);
        self.waiting.push_back(handle);
        handle.set(flag::CHILD);
        self.with_family(|family| family.adopt(handle, group)).expect("only a family has children")
    }

    pub fn await_child(&self, cx: &Context, frame: Frame, child: Frame) {
        self.with_family(|family| family.at(family.cursor).target = Some(child.depth.get()));
        self.wait(cx, frame, child, None);
    }

    /// Unwinds a child now. The child that it awaits is one of its locals, and follows in its turn.
    pub fn cancel_child(&self, cx: &Context, child: Frame) {
        if child.is(flag::SETTLED) {
            return;
        }
        if cx.stack_is_low() {
            report::fatal(format_args!("stack overflow while cancelling nested children"));
        }
        self.with_family(|family| family.withdraw(child.depth.get()));
        let innermost = child.innermost();
        innermost.stop_waiting();
        innermost.set(flag::INTERRUPTED);
        self.step_now(cx, innermost);
    }

    pub(super) fn child_finished(&self, cx: &Context, child: Frame) {
        cx.drain_inbox();
        self.with_family(|family| family.remove(child.depth.get()));
    }

    /// Notes whose frame it is that is about to wait.
    #[inline]
    pub(super) fn note_member(&self, frame: Frame) {
        self.with_family(|family| frame.depth.set(family.cursor));
    }

    /// Keeps a woken frame for the next pass, though a wait whose descriptor was closed ends as soon
    /// as it is polled. False if this loop has no family.
    #[inline]
    pub(super) fn wake_member(&self, frame: Frame, ticket: Option<Frame>) -> bool {
        let noted = self.with_family(|family| {
            family.at(frame.depth.get()).woken = Some(frame);
            family.woken.push(frame.depth.get());
            if ticket.is_some_and(poller::was_closed) {
                family.admit(frame.depth.get());
            }
        });
        noted.inspect(|()| self.waiting.push_back(frame)).is_some()
    }

    /// The next frame of a family, taken out of its list.
    #[inline]
    pub(super) fn next_member(&self, cx: &Context) -> Option<Frame> {
        // This follows each member's step, while the cursor still says who may have closed a
        // descriptor.
        cx.drain_inbox();
        self.with_family(Family::next)?.inspect(|&frame| unlink(frame))
    }
}
