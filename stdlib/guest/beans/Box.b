pub unique class Box<T> {
    value: T

    pub fn init(move value: T) { self.value = move value }
    pub fn get() -> T { return self.value }
    pub fn set(move value: T) { self.value = move value }
}
