package saw

pub fn cut(blade: Blade) -> string { return "{blade.kind} cut" }
