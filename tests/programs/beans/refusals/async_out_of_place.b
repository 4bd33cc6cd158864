// refuse: expected end of statement
async fn tick() -> int { return 0 }

fn main() {
    async let job: int = tick() // E0100
}
