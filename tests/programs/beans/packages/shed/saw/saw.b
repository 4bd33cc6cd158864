package saw

pub fn name() -> string { return "other saw" }
