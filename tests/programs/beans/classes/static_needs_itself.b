// err: static 'egg' is used before its initialiser has finished
// exit: 3
class Farm {
    static egg: int = Farm.hen + 1
    static hen: int = Farm.egg + 1
}

fn main() {}
