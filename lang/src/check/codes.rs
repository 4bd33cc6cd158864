//! The checker's error codes. E0100 to E0129 belong to syntax and loading, and E0900 to lowering.

macro_rules! codes {
    ($($code:literal $name:ident $meaning:literal)*) => {
        $(#[doc = $meaning] pub(super) const $name: &str = $code;)*

        /// Each code that the checker reports, with its meaning.
        pub const CODES: &[(&str, &str)] = &[$(($code, $meaning)),*];
    };
}

codes! {
    "E0005" UNHANDLED "An exception is neither caught nor declared."
    "E0200" UNKNOWN_NAME "Nothing in scope has this name."
    "E0201" DUPLICATE "A name is declared or given twice."
    "E0202" NOT_VISIBLE "An item or member is not visible from here."
    "E0203" WRONG_KIND "A name stands for the wrong kind of thing, such as a type for a value."
    "E0204" UNKNOWN_MEMBER "A type has no such field, method or variant."
    "E0205" CYCLE "A declaration depends on itself."
    "E0206" UNSUPPORTED "The feature is not supported."
    "E0207" BAD_MAIN "`main` is missing, or has the wrong signature."
    "E0208" BAD_DECLARATION "A declaration has a part that its kind cannot have, or lacks one."
    "E0300" MISMATCH "A value has the wrong type."
    "E0301" ARGUMENT_COUNT "There are too many or too few arguments."
    "E0302" CANNOT_INFER "A type must be written out."
    "E0303" BAD_OPERAND "An operator, cast or loop does not apply to this type."
    "E0304" OUT_OF_RANGE "A literal does not fit its type."
    "E0305" UNMET_BOUND "A type argument does not meet its bound."
    "E0306" MAY_BE_NULL "A value that may be null is used as if it could not be."
    "E0307" NOT_CONSTANT "A constant is needed."
    "E0308" MISSING_FIELD "A struct literal leaves out a field that has no default."
    "E0309" NOT_PRINTABLE "A Beans value cannot be printed, or put inside a string."
    "E0400" NOT_ASSIGNABLE "The target cannot be assigned."
    "E0401" UNASSIGNED "A local may be read before it is assigned."
    "E0402" MISSING_RETURN "A function may end without returning its result."
    "E0403" BAD_JUMP "A `return`, `break`, `continue` or Beans `?` has nowhere to go."
    "E0404" NOT_EXHAUSTIVE "A `match` does not cover every value."
    "E0405" BAD_PATTERN "A pattern cannot match the subject."
    "E0500" BAD_SUPERTYPE "A type cannot inherit from this one."
    "E0501" BAD_OVERRIDE "A method disagrees with the one that it overrides."
    "E0502" MISSING_METHOD "A type lacks a method that it must have."
    "E0503" BAD_CONSTRUCTION "A type cannot be constructed this way."
    "E0600" INFINITE_VALUE "A value type contains itself."
    "E0601" PAST_LIMIT "The program is past one of the checker's limits."
    "E0720" NOT_AWAITABLE "`await` needs a `Future`, and `spawn` needs a call."
    "E0721" AWAIT_IN_CLEAN_UP "`await` is inside `defer` or `finally`."
    "E0722" WAITING_DROP "A `drop` may wait."
    "E0723" LENT_TO_COROUTINE "A `mut` struct is passed to an `async fn` or under `spawn`."
    "E0729" HANDLE_CROSSES "A type that holds a `Future` would cross to another task."
    "E0738" NOT_HANDLES "`await all` needs a `Future<T>[]`."
    "E0739" BAD_JOIN "`Async::all` takes exactly one `Future<T>[]`."
    "E0800" MOVED "A variable is used after it is moved or awaited."
    "E0801" BAD_MOVE "A move-only value would be copied, or a value cannot be moved from here."
    "E0802" BAD_IN_OUT "`inout` is missing, misplaced, or lends something that is not a `var`."
    "E0803" NOT_SENDABLE "A `send fn` captures or returns something that cannot go to another thread."
    "E0810" ASYNC_CALL "A Beans `async fn` is used other than under `await` or `async let`."
    "E0811" BAD_AWAIT "A Beans `await` or `async let` has the wrong operand, or stands where nothing may suspend."
    "E0812" BAD_ASYNC "This kind of Beans function cannot be async."
}
