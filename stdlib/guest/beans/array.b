// Equality and hashing of `[T; N]`, and of the items of a list.

fn equals<T>(left: Array<T>, right: Array<T>) -> bool { return have_same_start(left, right, left.len()) }
fn hash<T>(items: Array<T>) -> int { return hash_of_start(items, items.len()) }

fn have_same_start<T>(left: Array<T>, right: Array<T>, count: int) -> bool {
    for i: int in 0..count {
        if !native.equal(left[i], right[i]) { return false }
    }
    return true
}

fn hash_of_start<T>(items: Array<T>, count: int) -> int {
    var hash: int = count
    for i: int in 0..count { hash = native.word_hash(hash ^ native.hash(items[i])) }
    return hash
}
