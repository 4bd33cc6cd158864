package hen

import cycle.egg

pub fn lay() { egg.hatch() }
