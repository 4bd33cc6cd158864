// err: field 'name' is read before it is assigned
// exit: 3
import std.io

class Base {
    name: string
    fn init(name: string) { self.name = name }
}

class Sub extends Base {
    fn init() {
        io.println(self.name)
        super.init("late")
    }
}

fn main() { new Sub() }
