// refuse: a static field needs an initial value
// refuse: a weak field
// refuse: must return 'self'
// refuse: an abstract method belongs in an abstract class
// refuse: 'main.Nameless' lacks the method 'name' of 'main.Named'
// refuse: this must call 'super.init(..)'
// refuse: must be marked 'override'
// refuse: overrides nothing
// refuse: a singleton class cannot have a deinit
// refuse: 'hidden' of 'main.Base' is private
// refuse: 'init' cannot be called directly
// refuse: 'main.Sub' is abstract
// refuse: 'main.One' is a singleton
// refuse: test it with 'as?'
interface Named {
    fn name() -> string
    fn greet() {}
}

class Base {
    priv hidden: int = 0
    static count: int = 0
    static unset: int // E0208
    weak up: Base // E0208
    fn init(n: int) {}
    fn glow() {}
    priv fn secret() {}
    fn chain() -> Self { return new Base(1) } // E0300
    abstract fn open() // E0208
}

class Nameless implements Named {} // E0502
class Confused extends Named { fn name() -> string { return "" } } // E0500
class Listed extends Error {} // E0500
class Generic<T> { static count: int = 0 } // E0208

abstract class Sub extends Base {
    fn init() {} // E0503
    fn glow() {} // E0501
    override fn secret() {} // E0501
    inout fn change() {} // E0208
}

singleton class One { fn deinit() {} } // E0208
singleton class Needy { fn init(n: int) {} } // E0301
class Two extends One {} // E0500
struct Value { fn init() {} } // E0208
pub partial class Split {}
partial class Split implements Send {} // E0115

fn main() {
    let base: Base = new Base(1)
    base.hidden // E0202
    base.secret() // E0202
    base.init(2) // E0503
    Sub.count // E0204
    new Sub() // E0503
    new List<int>() // E0503
    new One() // E0503
    One.instance = One.instance // E0400
    base as Sub // E0303
}
