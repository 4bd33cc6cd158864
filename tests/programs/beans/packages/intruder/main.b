// refuse: 'latch' is private to 'shed'
// refuse: 'init' of 'shed.Locked' is private
// refuse: 'code' of 'shed.Locked' is private
// refuse: package 'shed' has no function 'close'
// refuse: add 'import std.io' to this file
package main

import shed

fn main() {
    shed.latch()
    shed.close()
    io.println(new shed.Locked().code)
}
