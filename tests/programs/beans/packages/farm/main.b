// out: rough cut 1 other saw
// out: 3 other saw open
package main

import std.io
import farm.tools.saws
import shed
import shed.saw as other

partial class Barn {
    fn blade() -> saw.Blade { return new saw.Blade(saw.Kind.rough) }
}

fn main() {
    let barn: Barn = new Barn()
    io.println("{saw.cut(barn.blade())} {saw.Blade.made} {barn.store()}")
    let size: saw.Size = saw.Size { teeth: 3 }
    io.println("{size.teeth} {other.name()} {shed.open()}")
}
