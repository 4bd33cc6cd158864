pub class Shared<T> {
    value: T

    pub fn init(move value: T) { self.value = move value }
    pub fn get() -> T { return self.value }
    pub fn downgrade() -> Weak<T> { return new Weak<T>(self) }
}

pub class Weak<T> {
    weak target: Option<Shared<T>>

    fn init(target: Shared<T>) { self.target = some(target) }
    pub fn upgrade() -> Option<Shared<T>> { return self.target }
    pub fn is_expired() -> bool { return self.upgrade().is_none() }
}

// A `weak` field holds a cell, or none. A cell is stored nowhere else, because the escape analysis
// finds its target by the declared type of the field.
fn follow_weak<T>(cell: Option<Resource>) -> Option<T> {
    return match cell { some(present) => native.upgrade(present), none => none }
}

fn aim_weak<T>(target: Option<T>) -> Option<Resource> {
    return match target { some(object) => some(native.downgrade(object)), none => none }
}
