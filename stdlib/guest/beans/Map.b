// Both maps keep the order of insertion, though only one promises to.

import axle.std.core.table

pub unique class Map<K implements Eq & Hash & Copy, V> extends Entries<K, V> {
    pub fn clone() -> Map<K, V> {
        let copy: Map<K, V> = new Map<K, V>()
        self.copy_to(copy)
        return move copy
    }
}

pub unique class OrderedMap<K implements Eq & Hash & Copy, V> extends Entries<K, V> {
    pub fn clone() -> OrderedMap<K, V> {
        let copy: OrderedMap<K, V> = new OrderedMap<K, V>()
        self.copy_to(copy)
        return move copy
    }
}

unique class Entries<K, V> extends table.Table<K, V> {
    // Counts the changes that a loop cannot follow.
    changes: int = 0

    pub fn len() -> int { return self.count as int }
    pub fn contains_key(key: K) -> bool { return self.hasKey(key) }

    pub fn get(key: K) -> Option<V> {
        let position: i32 = self.lockAndFind(key, table.hashOf(key))
        if position >= 0 { return some(self.readAndUnlock(position)) }
        native.unlock_table(self)
        return none
    }

    fn index(key: K) -> V {
        let position: i32 = self.lockAndFind(key, table.hashOf(key))
        if position < 0 { self.panic_missing_key(key) }
        return self.readAndUnlock(position)
    }

    // The caller holds the lock.
    fn panic_missing_key(key: K) {
        native.unlock_table(self)
        native.panic("map key not found: {native.describe(key)}{native.describe_sharing(self)}")
    }

    fn set_index(key: K, move value: V) { self.set(key, move value) }

    pub fn set(key: K, move value: V) {
        let hash: i32 = table.hashOf(key)
        let position: i32 = self.lockAndFind(key, hash)
        if position < 0 {
            self.changes += 1
            self.appendAndUnlock(key, hash, value)
        } else {
            self.overwriteAndUnlock(position, value)
        }
    }

    pub fn insert(key: K, move value: V) -> bool {
        let hash: i32 = table.hashOf(key)
        if self.lockAndFind(key, hash) >= 0 {
            native.unlock_table(self)
            return false
        }
        self.changes += 1
        self.appendAndUnlock(key, hash, value)
        return true
    }

    pub fn remove(key: K) -> bool {
        let position: i32 = self.lockAndFind(key, table.hashOf(key))
        if position < 0 {
            native.unlock_table(self)
            return false
        }
        self.changes += 1
        self.removeAndUnlock(position)
        return true
    }

    pub fn clear() {
        native.lock_table(self)
        self.changes += 1
        self.clearAndUnlock()
    }

    pub fn reserve(capacity: int) {
        check_count("reserve capacity", capacity)
        native.lock_table(self)
        self.changes += 1
        if capacity > self.entries.len() { self.rebuild(capacity) }
        native.unlock_table(self)
    }

    pub fn keys() -> List<K> {
        let keys: List<K> = new List<K>(self.len())
        for key: K, _: V in self { keys.push(key) }
        return move keys
    }

    pub fn values() -> List<V> {
        let values: List<V> = new List<V>(self.len())
        for _: K, value: V in self { values.push(value) }
        return move values
    }

    fn copy_to(copy: Entries<K, V>) {
        copy.reserve(self.len())
        for key: K, value: V in self { copy.set(key, native.clone(value)) }
    }

    fn equals(other: Entries<K, V>) -> bool {
        for key: K, value: V in self {
            if !native.equal(other.get(key), some(value)) { return false }
        }
        return self.len() == other.len()
    }

    fn version() -> int { return self.changes }

    // The first position from this one on that has an entry, or -1.
    fn next_entry(from: int, version: int) -> int {
        native.lock_table(self)
        if version != self.changes { self.panic_changed() }
        let position: i32 = self.skipGaps(from as i32)
        let found: int = if position < self.end { position as int } else { -1 }
        native.unlock_table(self)
        return found
    }

    fn key_at(position: int, version: int) -> K {
        if native.is_shared(self) { return self.get_shared_entry(position, version).key }
        return self.entries[position].key
    }

    fn value_at(position: int, version: int) -> V {
        if native.is_shared(self) { return self.get_shared_entry(position, version).value }
        return self.entries[position].value
    }

    // Another thread may have changed the map since `next_entry`.
    fn get_shared_entry(position: int, version: int) -> table.Entry<K, V> {
        native.rarely()
        native.lock_table(self)
        if version != self.changes { self.panic_changed() }
        let entry: table.Entry<K, V> = self.entries[position]
        native.unlock_table(self)
        return entry
    }

    // The caller holds the lock.
    fn panic_changed() {
        native.unlock_table(self)
        native.panic("map changed during iteration{native.describe_sharing(self)}")
    }
}
