// A line protocol over loopback, served by children, with the totals audited on threads.
// out: [ok 50, no: ann lacks 30, ok 20]
// out: [no: can't read 'x' as int, no: cannot dance, ok 7, ok 7]
// out: doors close
// out: watchdog stands down
// out: 7 served, 0 open
// out: [7, 20, 30] 57
import std.io
import std.net
import std.thread

enum Command {
    put(account: string, amount: int)
    shift(from: string, to: string, amount: int)
    show(account: string)
}

fn parse(line: string) -> Result<Command> {
    let words: List<string> = line.trim().split(" ")
    return match "{words[0]}/{words.len() - 1}" {
        "put/2" => ok(Command.put(words[1], words[2].to_int()?)),
        "shift/3" => ok(Command.shift(words[1], words[2], words[3].to_int()?)),
        "show/1" => ok(Command.show(words[1])),
        _ => err("cannot {words[0]}", "protocol"),
    }
}

class Ledger {
    balances: OrderedMap<string, int> = {}
    journal: List<int> = []

    priv fn change(account: string, by: int) -> Result<int> {
        let balance: int = self.balances.get(account).or(0) + by
        if balance < 0 { return err("{account} lacks {-balance}", "funds") }
        self.balances[account] = balance
        self.journal.push(by)
        return ok(balance)
    }

    fn apply(command: Command) -> Result<int> {
        match command {
            put(account, amount) => { return self.change(account, amount) }
            shift(from, to, amount) => {
                self.change(from, -amount)?
                return self.change(to, amount)
            }
            show(account) => { return self.change(account, 0) }
        }
    }
}

class Connection {
    static open: int = 0

    stream: net.TcpStream
    pending: string = ""

    fn init(move stream: net.TcpStream) {
        self.stream = move stream
        Connection.open += 1
    }

    fn deinit() { Connection.open -= 1 }

    async fn read_line() -> Result<Option<string>> {
        for !self.pending.contains("\n") {
            if !await net.readable(self.stream.poll_handle()) { return err("it was closed", "closed") }
            let part: Bytes = self.stream.read(7)?
            if part.len() == 0 { return ok(none) }
            self.pending = "{self.pending}{part.to_string()}"
        }
        let end: int = self.pending.find("\n").expect("the loop saw one")
        let line: string = self.pending.first(end)
        self.pending = self.pending.slice(end + 1, self.pending.len())
        return ok(some(line))
    }

    async fn write_line(line: string) -> Result<int> {
        await net.writable(self.stream.poll_handle())
        return self.stream.write_text("{line}\n")
    }
}

async fn serve(peer: Connection, ledger: Ledger) -> Result<int> {
    var served: int = 0
    for {
        match await peer.read_line()? {
            none => { return ok(served) }
            some(line) => {
                let outcome: Result<int> = parse(line).and_then(fn(command: Command) -> Result<int> {
                    return ledger.apply(command)
                })
                await peer.write_line(match outcome { ok(n) => "ok {n}", err(e) => "no: {e.msg}" })?
                served += 1
            }
        }
    }
}

async fn accept(door: net.TcpListener, ledger: Ledger, clients: int) -> Result<int> {
    if clients == 0 { return ok(0) }
    await net.readable(door.poll_handle())
    async let this: Result<int> = serve(new Connection(door.accept()?), ledger)
    async let rest: Result<int> = accept(door, ledger, clients - 1)
    return ok(await this? + await rest?)
}

async fn client(port: int, move script: List<string>) -> Result<List<string>> {
    let server: Connection = new Connection(net.TcpStream.connect("127.0.0.1", port)?)
    let replies: List<string> = []
    for line: string in script {
        await server.write_line(line)?
        replies.push((await server.read_line())?.or("silence"))
    }
    return ok(move replies)
}

async fn watchdog(door: net.UdpSocket) -> bool {
    defer io.println("watchdog stands down")
    return await net.readable(door.poll_handle())
}

async fn day(ledger: Ledger) -> Result<int> {
    let door: net.TcpListener = net.TcpListener.bind("127.0.0.1", 0)?
    let port: int = door.port()?
    defer io.println("doors close")
    async let alarm: bool = watchdog(net.UdpSocket.bind("127.0.0.1", 0)?)
    async let served: Result<int> = accept(door, ledger, 2)
    async let ann: Result<List<string>> = client(port, ["put ann 50", "shift ann cy 80", "shift ann cy 20"])
    async let bob: Result<List<string>> = client(port, ["put bob x", "dance", "put bob 7", "show bob"])
    let first: List<string> = await ann?
    let second: List<string> = await bob?
    io.println(first)
    io.println(second)
    return await served
}

fn audit(journal: List<int>, workers: int) -> int {
    let entries: Channel<int> = new Channel(2)
    let seen: AtomicInt = new AtomicInt(0)
    let threads: List<Thread<int>> = []
    for worker: int in 0..workers {
        threads.push(thread.spawn(fn() -> int {
            var sum: int = 0
            for {
                match entries.receive() {
                    some(amount) => {
                        sum += amount
                        seen.add_and_get(1)
                    }
                    none => { return sum }
                }
            }
        }))
    }
    for amount: int in journal { entries.send(amount) }
    entries.close()
    var total: int = 0
    for worker: Thread<int> in threads { total += worker.join() }
    return if seen.load() == journal.len() { total } else { -1 }
}

async fn main() {
    let ledger: Ledger = new Ledger()
    let served: Result<int> = await day(ledger)
    io.println("{served.or(-1)} served, {Connection.open} open")
    let balances: List<int> = ledger.balances.values()
    balances.sort()
    io.println("{balances} {audit(ledger.journal, 3)}")
}
