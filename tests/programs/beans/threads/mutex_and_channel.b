// out: 2000 2001000
// out: some([first]) some([second])
import std.io
import std.thread

fn main() {
    let totals: Mutex<List<int>> = new Mutex([0])
    let jobs: Channel<int> = new Channel(2)
    let workers: List<Thread<int>> = []
    for i: int in 0..4 {
        workers.push(thread.spawn(fn() -> int {
            var count: int = 0
            for {
                match jobs.receive() {
                    some(job) => { totals.with_lock(fn(sums: List<int>) { sums[0] = sums[0] + job }) }
                    none => { return count }
                }
                count += 1
            }
        }))
    }
    for job: int in 1..=2000 { jobs.send(job) }
    jobs.close()
    var handled: int = 0
    for worker: Thread<int> in workers { handled += worker.join() }
    totals.with_lock(fn(sums: List<int>) { io.println("{handled} {sums[0]}") })

    let mail: Channel<List<string>> = new Channel(3)
    for word: string in ["first", "second", "left over"] { mail.send([word]) }
    mail.close()
    io.println("{mail.receive()} {mail.receive()}")
}
