// `if true` has two paths, like any other `if`.
// refuse: value 'names' may have been moved
// refuse: await needs a direct call to an async function
// refuse: value 'job' may have been moved
async fn one() -> int { return 1 }

async fn main() {
    let names: List<string> = []
    async let job: int = one()
    if true {
        let taken: List<string> = move names
        await job
    }
    names.len() // E0800
    await job // E0811 E0800
}
