//! Every limit of the compiler, beside its reason.

/// The address space reserved for code. All of it must be within the 2 GiB reach of a call. Each
/// promotion takes at least a page.
pub const ARENA_BYTES: usize = 256 << 20;

/// Under a cap on memory, code gets at most one of this many parts of it.
pub const ARENA_PARTS_OF_CAP: usize = 32;

/// Building SSA form and allocating registers both cost a function's size times the locals that
/// cross its blocks. Past this product, further locals live on the stack.
pub const MAX_SIZE_TIMES_VARIABLES: usize = 1 << 19;

/// Past this many loads and stores of frame slots, further locals live on the stack, and are saved
/// by a loop over the state's table.
pub const MAX_INLINE_SAVES: usize = 1 << 13;

/// However large a function is, the locals of its first loop fit in this many variables.
pub const MIN_VARIABLES: usize = 16;

/// Up to this many cases, compares are faster than a jump table.
pub const MAX_COMPARED_CASES: usize = 5;

/// The most operators and operands to work out for the side of a choice that may not be taken.
pub const MAX_SPECULATED_NODES: usize = 5;

/// Cranelift puts off arithmetic until its result is used, and keeps the operands meanwhile. A
/// longer chain of assignments, each from the last, is cut, or it would keep them all at once.
pub const MAX_DEFERRED_ASSIGNMENTS: u32 = 32;

/// Up to this size, stores clear a new object faster than a call does.
pub const MAX_INLINE_ZEROED_BYTES: usize = 128;
