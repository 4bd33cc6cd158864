//! Removes counting that inlining has made needless, one block at a time.
//!
//! `new Node(make(), make())` retains each argument, releases the null that it replaces, and then
//! releases the argument. All that is left here is the two stores.

use smallvec::SmallVec;

use crate::tree::{Address, Block, Expr, LocalId, Statement};

/// How many retains, or stores to a new instance, are remembered.
const WINDOW: usize = 32;

pub fn simplify(block: &mut Block) {
    let mut kept: Vec<Option<Statement>> = Vec::with_capacity(block.statements.len());
    let mut fresh = Fresh::default();
    // Those that nothing since could have relied on.
    let mut retains: SmallVec<(LocalId, usize), WINDOW> = SmallVec::new();
    for statement in std::mem::take(&mut block.statements) {
        if fresh.makes_needless(&statement) {
            continue;
        }
        match statement {
            Statement::Retain { object: Expr::Local(local), .. } if retains.len() < WINDOW => {
                retains.push((local, kept.len()));
            }
            Statement::Release { object: Expr::Local(local), .. }
                if let Some(pair) =
                    retains.iter().rposition(|(retained, _)| *retained == local) =>
            {
                kept[retains.remove(pair).1] = None;
                continue;
            }
            Statement::Release { .. } | Statement::Native(..) => retains.clear(),
            _ => retains.retain(|(retained, _)| statement.assigned() != Some(*retained)),
        }
        kept.push(Some(statement));
    }
    block.statements = kept.into_iter().flatten().collect();
}

/// The newest instance, for as long as it is only used to reach its fields.
#[derive(Default)]
struct Fresh {
    instance: Option<LocalId>,
    stored: SmallVec<u32, WINDOW>,
    /// The last local to be given one of its fields that is still zero.
    null: Option<LocalId>,
}

impl Fresh {
    fn is_zero(&self, address: &Address) -> bool {
        self.instance.is_some_and(|instance| address.object == Expr::Local(instance))
            && !self.stored.contains(&address.offset)
    }

    fn makes_needless(&mut self, statement: &Statement) -> bool {
        self.null.take_if(|null| statement.assigned() == Some(*null));
        match statement {
            Statement::Release { object: Expr::Local(local), .. } if self.null == Some(*local) => {
                return true;
            }
            Statement::Store(_, address, Expr::Const(_, 0)) if self.is_zero(address) => {
                return true;
            }
            Statement::New(local, _) => *self = Self { instance: Some(*local), ..Self::default() },
            Statement::Set(local, Expr::Load(_, address)) if self.is_zero(address) => {
                self.null = Some(*local)
            }
            Statement::Store(_, address, value)
                if self.is_zero(address) && self.stored.len() < WINDOW =>
            {
                self.stored.push(address.offset);
                self.forget_if_used(value);
            }
            _ => statement.for_each_operand(|operand| self.forget_if_used(operand)),
        }
        false
    }

    fn forget_if_used(&mut self, expr: &Expr) {
        expr.for_each_local(|local| _ = self.instance.take_if(|instance| *instance == local));
    }
}
