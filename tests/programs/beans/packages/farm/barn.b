package main

// The same name as in the other file, for another package.
import shed.saw

partial class Barn {
    fn store() -> string { return saw.name() }
}
