// refuse: expected end of statement
async fn main() {
    let f: fn() = async fn() {} // E0100
}
