pub unique class Arena<T> {
    values: List<T>

    pub fn init(capacity: int) {
        check_count("arena capacity", capacity)
        self.values = new List<T>(capacity)
    }

    pub fn add(move value: T) -> int {
        native.lock_table(self)
        let handle: int = self.len()
        self.values.push(move value)
        native.unlock_table(self)
        return handle
    }

    pub fn at(handle: int) -> T {
        if !lies_below(handle, self.len()) { out_of_range_in(self, "arena handle {handle}", self.len()) }
        return self.values[handle]
    }

    pub fn get(handle: int) -> Option<T> { return self.values.get(handle) }
    pub fn len() -> int { return self.values.len() }
    pub fn clear() { self.values.clear() }
}
