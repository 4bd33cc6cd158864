// What every program sees. Every run parses this file, so it is kept short.

pub enum Option<T> {
    none
    some(value: T)

    pub fn is_some() -> bool { return match self { some(_) => true, none => false } }
    pub fn is_none() -> bool { return !self.is_some() }
    pub fn or(move fallback: T) -> T { return match self { some(value) => value, none => move fallback } }

    pub fn expect(message: string) -> T {
        return match self { some(value) => value, none => native.panic(message) }
    }

    pub fn map<U>(change: fn(T) -> U) -> Option<U> {
        return match self { some(value) => some(change(value)), none => none }
    }

    pub fn and_then<U>(next: fn(T) -> Option<U>) -> Option<U> {
        return match self { some(value) => next(value), none => none }
    }

    pub fn filter(keeps: fn(T) -> bool) -> Option<T> {
        return match self { some(value) => if keeps(value) { self } else { none }, none => none }
    }
}

pub enum Result<T, E = Error> {
    ok(value: T)
    err(error: E)

    pub fn is_ok() -> bool { return match self { ok(_) => true, err(_) => false } }
    pub fn or(move fallback: T) -> T { return match self { ok(value) => value, err(_) => move fallback } }

    pub fn expect(message: string) -> T {
        return match self { ok(value) => value, err(_) => native.panic(message) }
    }

    pub fn map<U>(change: fn(T) -> U) -> Result<U, E> {
        return match self { ok(value) => ok(change(value)), err(error) => err(error) }
    }

    pub fn and_then<U>(next: fn(T) -> Result<U, E>) -> Result<U, E> {
        return match self { ok(value) => next(value), err(error) => err(error) }
    }

    pub fn recover(replace: fn(E) -> T) -> T {
        return match self { ok(value) => value, err(error) => replace(error) }
    }
}

pub class Error {
    pub msg: string
    pub kind: string

    fn init(msg: string, kind: string) {
        self.msg = msg
        self.kind = kind
    }

    fn equals(other: Error) -> bool { return self.msg == other.msg && self.kind == other.kind }
    fn hash() -> int { return native.string_hash(self.msg) }
}

pub fn panic(message: string) -> never { native.panic(message) }

fn out_of_range(what: string, length: int) { native.panic(describe_range_error(what, length)) }

// Adds a note if `collection` is shared between threads.
fn out_of_range_in<C>(collection: C, what: string, length: int) {
    native.panic(describe_range_error(what, length) + native.describe_sharing(collection))
}

fn describe_range_error(what: string, length: int) -> string { return "{what} out of range (len {length})" }

fn check_range(what: string, from: int, to: int, length: int) {
    if !is_valid_range(from, to, length) { out_of_range("{what} {from}..{to}", length) }
}

fn check_range_in<C>(collection: C, what: string, from: int, to: int, length: int) {
    if !is_valid_range(from, to, length) { out_of_range_in(collection, "{what} {from}..{to}", length) }
}

fn is_valid_range(from: int, to: int, length: int) -> bool { return 0 <= from && from <= to && to <= length }

fn check_count(what: string, count: int) {
    if count < 0 { native.panic("negative {what} {count}") }
}

fn lies_below(index: int, length: int) -> bool { return (index as u64) < (length as u64) }
