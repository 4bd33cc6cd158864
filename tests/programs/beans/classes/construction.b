// Arguments, then field defaults, then `init`. Methods are virtual even during `init`.
// out: arg
// out: base default
// out: own default
// out: base init sees 4
// out: lamp base secret 1 7 own
// out: base default
// out: own default
// out: base init sees 12
// out: true false
// out: assigned afterwards
import std.io

fn note(text: string) -> int {
    io.println(text)
    return text.len()
}

class Fixture {
    kind: string
    priv code: int = 1
    serial: int = note("base default")

    fn init(kind: string) {
        self.kind = kind
        io.println("base init sees {self.glow()}")
    }

    fn glow() -> int { return 1 }
    priv fn secret() -> string { return "base secret {self.code}" }
    fn reveal() -> string { return self.secret() }
}

class Lamp extends Fixture {
    watts: int
    code: string = "own"
    lit: int = note("own default")

    fn init(watts: int) {
        self.watts = watts
        super.init("lamp")
    }

    override fn glow() -> int { return super.glow() + self.watts }
    fn secret() -> int { return 7 }
}

class Spot extends Lamp {
    override fn glow() -> int { return super.glow() * 2 }
}

class Late { name: string }

fn main() {
    let lamp: Lamp = new(note("arg"))
    io.println("{lamp.kind} {lamp.reveal()} {lamp.secret()} {lamp.code}")
    let spot: Fixture = new Spot(5)
    io.println("{spot == spot} {spot == lamp}")
    let late: Late = new Late()
    late.name = "assigned afterwards"
    io.println(late.name)
}
