// refuse: package import cycle: cycle.hen -> cycle.egg -> cycle.hen
package main

import cycle.hen

fn main() { hen.lay() }
