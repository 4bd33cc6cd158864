import axle.std.core.sort

// The list is `count` elements of `items` from `offset` on. The other elements are empty, so the
// array's own teardown drops the items back to front.
//
// An operation locks the list if that is shared between threads. None of the program's code, such
// as a `deinit` or a comparator, may run under the lock, and no other list may be used.
pub unique class List<T> {
    items: Array<T>
    offset: int = 0
    count: int = 0

    fn init(capacity: int) { self.items = new Array<T>(capacity) }

    fn init(items: Array<T>, count: int) {
        self.items = items
        self.count = count
    }

    pub fn len() -> int { return self.count }
    pub fn is_empty() -> bool { return self.count == 0 }

    fn index(index: int) -> T {
        native.lock_list(self)
        if (index as u64) >= (self.count as u64) { self.panic_out_of_range("list index", index) }
        if native.is_shared(self) { return self.read_and_unlock(index) }
        return self.items[self.offset + index]
    }

    fn set_index(index: int, move item: T) {
        native.lock_list(self)
        if (index as u64) >= (self.count as u64) { self.panic_out_of_range("list index", index) }
        if native.is_shared(self) { self.set_and_unlock(index, move item) } else { self.items[self.offset + index] = move item }
    }

    pub fn get(index: int) -> Option<T> {
        native.lock_list(self)
        let item: Option<T> = if lies_below(index, self.count) { some(self.items[self.offset + index]) } else { none }
        native.unlock_list(self)
        return item
    }

    pub fn first() -> Option<T> { return self.get(0) }

    pub fn last() -> Option<T> {
        native.lock_list(self)
        let item: Option<T> = if self.count > 0 { some(self.items[self.offset + self.count - 1]) } else { none }
        native.unlock_list(self)
        return item
    }

    pub fn push(move item: T) {
        native.lock_list(self)
        let count: int = self.count
        var end: int = self.offset + count
        if end == self.items.len() {
            self.reallocate(2 * count + 4, 0)
            end = count
        }
        self.items[end] = move item
        self.count = count + 1
        native.unlock_list(self)
    }

    pub fn pop() -> Option<T> {
        native.lock_list(self)
        if self.count == 0 {
            native.unlock_list(self)
            return none
        }
        self.count -= 1
        let item: T = native.take(self.items[self.offset + self.count])
        native.unlock_list(self)
        return some(move item)
    }

    // Shifts the items on the shorter side of `index`.
    pub fn insert(index: int, move item: T) {
        native.lock_list(self)
        let count: int = self.count
        if !lies_below(index, count + 1) { self.panic_out_of_range("insert at", index) }
        let is_in_front: bool = 2 * index < count
        let is_full: bool = if is_in_front { self.offset == 0 } else { self.offset + count == self.items.len() }
        if is_full { self.reallocate(2 * count + 4, count / 2 + 2) }
        if is_in_front { self.offset -= 1 }
        let vacant: int = if is_in_front { self.offset } else { self.offset + count }
        self.items[vacant] = move item
        self.move_item(vacant, self.offset + index)
        self.count = count + 1
        native.unlock_list(self)
    }

    // Shifts the items on the shorter side of `index`.
    pub fn remove(index: int) -> T {
        native.lock_list(self)
        if !lies_below(index, self.count) { self.panic_out_of_range("list index", index) }
        self.count -= 1
        let is_in_front: bool = 2 * index < self.count
        let vacated: int = if is_in_front { self.offset } else { self.offset + self.count }
        self.move_item(self.offset + index, vacated)
        if is_in_front { self.offset += 1 }
        let item: T = native.take(self.items[vacated])
        native.unlock_list(self)
        return move item
    }

    // One at a time, so that a `deinit` which uses the list finds it whole.
    pub fn clear() {
        for self.count > 0 { self.pop() }
    }

    pub fn reserve(capacity: int) {
        check_count("reserve capacity", capacity)
        native.lock_list(self)
        if capacity > self.items.len() - self.offset {
            self.reallocate(if capacity > 2 * self.count { capacity } else { 2 * self.count }, 0)
        }
        native.unlock_list(self)
    }

    pub fn reverse() {
        native.lock_list(self)
        let items: Array<T> = self.items
        let offset: int = self.offset
        let last: int = offset + self.count - 1
        for i: int in 0..self.count / 2 {
            let item: T = native.take(items[offset + i])
            items[offset + i] = native.take(items[last - i])
            items[last - i] = move item
        }
        native.unlock_list(self)
    }

    pub fn clone() -> List<T> { return self.clone_range(0, self.count) }

    pub fn slice(from: int, to: int) -> List<T> {
        check_range_in(self, "list slice", from, to, self.count)
        return self.clone_range(from, to)
    }

    fn clone_range(from: int, to: int) -> List<T> {
        let part: Array<T> = new Array<T>(to - from)
        for i: int in 0..part.len() { part[i] = native.clone(self[from + i]) }
        return new List<T>(part, to - from)
    }

    pub fn contains(target: T) -> bool { return self.index_of(target).is_some() }

    pub fn index_of(target: T) -> Option<int> {
        for i: int in 0..self.count {
            if native.equal(self[i], target) { return some(i) }
        }
        return none
    }

    pub fn min() -> Option<T> { return self.extreme(false) }
    pub fn max() -> Option<T> { return self.extreme(true) }

    fn extreme(is_greatest: bool) -> Option<T> {
        if self.count == 0 { return none }
        var best: T = self[0]
        for i: int in 1..self.count {
            let item: T = self[i]
            if (if is_greatest { native.less(best, item) } else { native.less(item, best) }) { best = item }
        }
        return some(best)
    }

    pub fn join(separator: string) -> string {
        var text: string = ""
        for i: int in 0..self.count {
            if i > 0 { text = text + separator }
            text = text + native.text(self[i])
        }
        return text
    }

    pub fn sort() {
        let original: Array<T> = self.to_array()
        self.apply_sort(original, sort.ascending(original))
    }

    pub fn sort_by(less: fn(T, T) -> bool) {
        let original: Array<T> = self.to_array()
        let order: CheckedOrder<T> = CheckedOrder { list: self, length: original.len(), less: less }
        let sorted: Array<T> = sort.sorted(original, order)
        self.check_length(original.len())
        self.apply_sort(original, sorted)
    }

    pub fn sort_by_key(key: fn(T) -> int) {
        let original: Array<T> = self.to_array()
        let keys: Array<int> = new Array<int>(original.len())
        for i: int in 0..keys.len() {
            keys[i] = key(original[i])
            self.check_length(keys.len())
        }
        self.apply_sort(original, sort.byKeys(original, keys))
    }

    fn to_array() -> Array<T> {
        native.lock_list(self)
        let items: Array<T> = self.items
        let offset: int = self.offset
        let copy: Array<T> = new Array<T>(self.count)
        for i: int in 0..copy.len() { copy[i] = items[offset + i] }
        native.unlock_list(self)
        return copy
    }

    // Items that were replaced during the sort stay removed, and their replacements go last.
    fn apply_sort(original: Array<T>, sorted: Array<T>) {
        native.lock_list(self)
        native.reorder_elements(self.items, self.offset, self.count, original, sorted)
        native.unlock_list(self)
    }

    fn text() -> string { return "[{self.join(", ")}]" }

    fn equals(other: List<T>) -> bool {
        let count: int = self.count
        if count != other.count { return false }
        for i: int in 0..count {
            if !native.equal(self[i], other[i]) { return false }
        }
        return true
    }

    fn hash() -> int {
        var hash: int = self.count
        for item: T in self { hash = native.word_hash(hash ^ native.hash(item)) }
        return hash
    }

    fn read_and_unlock(index: int) -> T {
        native.rarely()
        let item: T = self.items[self.offset + index]
        native.unlock_list(self)
        return item
    }

    // The old item is dropped after unlocking.
    fn set_and_unlock(index: int, move item: T) {
        native.rarely()
        let items: Array<T> = self.items
        let old: T = native.take(items[self.offset + index])
        items[self.offset + index] = move item
        native.unlock_list(self)
    }

    // `from` and `to` are indices into `items`.
    fn move_item(from: int, to: int) {
        if from != to { native.move_element(self.items, from, to) }
    }

    // The caller holds the lock.
    fn panic_out_of_range(what: string, index: int) {
        let count: int = self.count
        native.unlock_list(self)
        native.rarely()
        out_of_range_in(self, "{what} {index}", count)
    }

    // The panic is inline, so that compiled callers keep no registers across the call.
    fn check_length(length: int) {
        if self.count != length { native.panic(self.describe_resize(length)) }
    }

    fn describe_resize(length: int) -> string {
        native.rarely()
        return "list changed during sort (length {length} -> {self.count}){native.describe_sharing(self)}"
    }

    // Callers derive `capacity` from `count`, so a list that is used as a queue stays bounded.
    fn reallocate(capacity: int, offset: int) {
        native.rarely()
        let items: Array<T> = new Array<T>(capacity)
        native.move_elements(self.items, self.offset, items, offset, self.count)
        self.items = items
        self.offset = offset
    }
}

// Orders by `less`, and panics if its previous call resized `list`.
struct CheckedOrder<T> implements sort.Order<T> {
    list: List<T>
    length: int
    less: fn(T, T) -> bool

    fn precedes(a: T, b: T) -> bool {
        self.list.check_length(self.length)
        return self.less(a, b)
    }
}
