// refuse: '?' is not in the body of a function
class Settings {
    static port: int = "eighty".to_int()? // E0403
    retries: int = "three".to_int()? // E0403
}

fn main() {}
