//! The limits on a program's text, each far above real use.

/// Bytes in one source file: about two million lines, and well within a span's 32 bits.
pub const MAX_SOURCE_BYTES: u64 = 64 << 20;

/// Levels of blocks, brackets and type arguments. The parser recurses on each.
pub const MAX_NESTING: u16 = 500;

/// Operators, calls and `else if`s stacked on one another. Each makes the tree a level deeper, and
/// every later pass recurses over it.
pub const MAX_CHAIN: usize = 3000;

/// Tokens searched for the `>` that makes a `<` in an expression the start of type arguments.
/// Unbounded, a long run of comparisons would take quadratic time.
pub const MAX_TYPE_LOOKAHEAD: usize = 256;

/// The width or places of a format, so that a slip of the hand cannot ask for gigabytes.
pub const MAX_FORMAT_WIDTH: u32 = 1_000_000;

/// Errors shown by one run. More would only scroll the first ones away.
pub const MAX_ERRORS_SHOWN: usize = 200;

/// Bytes of a source line shown on each side of an error. Generated lines can be megabytes long.
pub const EXCERPT_BYTES: usize = 120;

/// Names in the path of a `use`. Each of its prefixes is tried against the disk.
pub const MAX_MODULE_DEPTH: usize = 64;

/// Braces inside one another in a `use`. Each name gets a copy of every path around it.
pub const MAX_IMPORT_NESTING: usize = 8;

/// How deep a recursion of functions that never wait may go. Each level takes native stack.
pub const MAX_CALL_DEPTH: u64 = 250_000;

/// How deep a recursion of functions that may wait may go. Each level takes a heap frame.
pub const MAX_AWAIT_DEPTH: u64 = 4_000_000;

/// The places where one function can be suspended. A frame numbers them in 16 bits.
pub const MAX_STATES: usize = u16::MAX as usize;

/// The values that are live at each wait and loop of one function, added up. That grows as the
/// square of the function's size, and each has an entry in a table.
pub const MAX_LIVE_VALUES: usize = 10_000_000;

/// The words that a call gives back, written-through parameters included. The runtime keeps a
/// buffer of this size for them.
pub const MAX_RESULT_WORDS: usize = 4096;

/// Scalars in one struct, tuple or enum value. Each gets a slot or a register of its own.
pub const MAX_VALUE_WORDS: usize = 256;

/// The places in one array element that hold a `T[N]`, however deep. Each gets code to make it.
pub const MAX_INNER_ARRAYS: usize = 512;

/// Names in one type, written out in full. Generic code that keeps nesting its types stops here.
pub const MAX_TYPE_SIZE: u32 = 512;

/// Instances of generic functions and types. Each is compiled on its own.
pub const MAX_INSTANCES: usize = 200_000;

/// Supertypes of one type, however indirect. A member is looked for in each.
pub const MAX_SUPERTYPES: usize = 256;

/// Constants, imports or value types that each need the next. The checker recurses on each.
pub const MAX_DECLARATION_CHAIN: usize = 1024;

/// `defer` and `finally` bodies inside one another. Each is copied to every way out of its block.
pub const MAX_CLEAN_UP_NESTING: usize = 5;

/// Patterns looked at to show that one `match` is exhaustive, which can take exponential time.
pub const MAX_COVERAGE_STEPS: usize = 200_000_000;

/// Parts of one pattern that the same check recurses through.
pub const MAX_COVERAGE_DEPTH: usize = 2048;

/// Errors in one run that get a suggestion. Each costs a search of the names in scope.
pub const MAX_SUGGESTIONS: usize = 200;

/// Elements of a Beans `[T; N]`, as the language sets it.
pub const MAX_ARRAY_LENGTH: u32 = 4096;
