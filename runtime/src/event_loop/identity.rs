//! Numbers for tasks and chains, by which a lock knows its holder.
//!
//! An address would not do: a newcomer at that of a holder who died would inherit its locks. Few
//! tasks and chains ever ask, so each gets its number when it first does.

use std::cell::{OnceCell, RefCell};
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use super::EventLoop;
use crate::Frame;

/// In the `depth` of a frame: its chain has a number, which for any but the root is at its address.
pub(super) const IS_NUMBERED: u32 = 1 << 31;

/// A long search leaves the number on one frame in so many, so that a recursion that locks at each
/// level takes linear time.
const LABEL_SPACING: usize = 32;

#[derive(Default)]
pub(super) struct Identities {
    task: OnceCell<u64>,
    /// A dead frame's entry stays until its address is used again.
    chains: RefCell<FxHashMap<Frame, u64>>,
}

fn fresh() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl EventLoop {
    #[inline]
    pub fn task_number(&self) -> u64 {
        *self.extras().identities.task.get_or_init(fresh)
    }

    /// The number of the chain that `frame` is in.
    #[inline]
    pub fn chain_number(&self, frame: Frame) -> u64 {
        if frame != self.root {
            return self.search_chain(frame);
        }
        set_numbered(frame);
        self.task_number()
    }

    fn search_chain(&self, frame: Frame) -> u64 {
        let (mut top, mut distance) = (frame, 0);
        for caller in frame.callers().skip(1) {
            if is_numbered(top) {
                break;
            }
            (top, distance) = (caller, distance + 1);
        }
        let chains = &self.extras().identities.chains;
        let label = |frame: Frame, number| {
            set_numbered(frame);
            chains.borrow_mut().insert(frame, number);
        };
        let number = if top == self.root {
            set_numbered(top);
            self.task_number()
        } else if is_numbered(top) {
            chains.borrow()[&top]
        } else {
            let number = fresh();
            label(top, number);
            number
        };
        let on_the_way = frame.callers().step_by(LABEL_SPACING).take(distance / LABEL_SPACING);
        on_the_way.for_each(|frame| label(frame, number));
        number
    }
}

fn set_numbered(frame: Frame) {
    frame.depth.set(frame.depth.get() | IS_NUMBERED);
}

#[inline]
pub(super) fn is_numbered(frame: Frame) -> bool {
    frame.depth.get() & IS_NUMBERED != 0
}
