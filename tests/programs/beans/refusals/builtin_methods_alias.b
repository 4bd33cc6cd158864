// A method that passes a move-only payload on needs an owned receiver.
// refuse: needs 'move option' because Option<List<int>> is move-only
// refuse: returns its borrowed receiver
class Holder { option: Option<List<int>> = none }
unique class Builder { fn chain() -> Self { return self } }

fn keep(items: List<int>) -> bool { return true }
fn measure(items: List<int>) -> int { return items.len() }
fn double(n: int) -> int { return 2 * n }
fn retry(n: int) -> Result<int, List<int>> { return ok(n) }
fn build(n: int) -> List<int> { return [n] }

fn main() {
    let option: Option<List<int>> = some([1])
    let holder: Holder = new Holder()
    let success: Result<List<int>, int> = ok([1])
    let failure: Result<int, List<int>> = err([1])
    option.filter(keep) // E0801
    holder.option.filter(keep) // E0801
    success.recover(build) // E0801
    failure.map(double) // E0801
    failure.and_then(retry) // E0801

    option.map(measure)
    success.map(measure)
    failure.recover(measure)
    (move option).filter(keep)

    let builder: Builder = new Builder()
    builder.chain().chain()
    let alias: Builder = builder.chain().chain() // E0801
    let owner: Builder = (move builder).chain()
}
