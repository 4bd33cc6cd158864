package saw

pub enum Kind { rough, fine }
pub struct Size { pub teeth: int }

pub class Blade {
    pub static made: int = 0
    kind: Kind

    pub fn init(kind: Kind) {
        self.kind = kind
        Blade.made += 1
    }
}
