package egg

import cycle.hen

pub fn hatch() { hen.lay() }
