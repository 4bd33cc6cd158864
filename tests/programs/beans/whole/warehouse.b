// Stock, pricing rules, an event bus, a route finder and a small cache.
// out: bolt    7 3 for 2      5.25
// out: lathe   1 flat     1,250.00
// out: total 1,255.25
// out: refused: short(bolt, 2)
// out: refused: unknown(nut)
// out: some(north)
// out: day ends
// out: north closes
// out: 3 [ran_out(lathe)] true
// out: [some(6), none, some(6), some(4), none] 4
import std.fmt
import std.io

struct Money {
    cents: int = 0

    static fn of(whole: int, cents: int = 0) -> Money { return Money { cents: whole * 100 + cents } }
    fn times(count: int) -> Money { return Money { cents: self.cents * count } }
    inout fn add(other: Money) { self.cents += other.cents }
    fn text() -> string { return "{fmt.group_digits(self.cents / 100, ",")}.{"{100 + self.cents % 100}".last(2)}" }
}

enum Event {
    stocked(sku: string, count: int)
    sold(sku: string, count: int)
    ran_out(sku: string)
}

enum Refusal {
    unknown(sku: string)
    short(sku: string, missing: int)
}

singleton class Bus {
    priv listeners: List<fn(Event)> = []

    fn listen(listener: fn(Event)) { self.listeners.push(listener) }

    fn publish(event: Event) {
        for listener: fn(Event) in self.listeners { listener(event) }
    }
}

interface Pricing {
    fn total(unit: Money, count: int) -> Money { return unit.times(count) }
    fn label() -> string
}

class Flat implements Pricing {
    fn label() -> string { return "flat" }
}

abstract class Offer implements Pricing {
    abstract fn free(count: int) -> int
    override fn total(unit: Money, count: int) -> Money { return unit.times(count - self.free(count)) }
}

class EveryNth extends Offer {
    n: int
    fn init(n: int) { self.n = n }
    override fn free(count: int) -> int { return count / self.n }
    override fn label() -> string { return "{self.n} for {self.n - 1}" }
}

class Product {
    sku: string
    price: Money
    pricing: Pricing = new Flat()
    count: int = 0
    weak home: Option<Warehouse> = none

    fn init(sku: string, price: Money) {
        self.sku = sku
        self.price = price
    }

    fn priced(pricing: Pricing) -> Self {
        self.pricing = pricing
        return self
    }
}

struct Line {
    sku: string
    count: int = 1
}

unique class Receipt {
    lines: List<string> = []
    total: Money = Money {}

    fn note(product: Product, count: int) {
        let cost: Money = product.pricing.total(product.price, count)
        var total: Money = self.total
        total.add(cost)
        self.total = total
        self.lines.push("{product.sku:-6}{count:3} {product.pricing.label():-8}{cost.text():9}")
    }
}

class Warehouse {
    name: string
    products: OrderedMap<string, Product> = {}

    fn init(name: string) { self.name = name }
    fn deinit() { io.println("{self.name} closes") }

    fn stock(product: Product, count: int) {
        product.home = some(self)
        product.count += count
        self.products[product.sku] = product
        Bus.instance.publish(Event.stocked(product.sku, count))
    }

    priv fn find(line: Line) -> Result<Product, Refusal> {
        if !self.products.contains_key(line.sku) { return err(Refusal.unknown(line.sku)) }
        let product: Product = self.products[line.sku]
        if product.count < line.count { return err(Refusal.short(line.sku, line.count - product.count)) }
        return ok(product)
    }

    fn sell(order: List<Line>) -> Result<Receipt, Refusal> {
        for line: Line in order { self.find(line)? }
        let receipt: Receipt = new Receipt()
        for line: Line in order {
            let product: Product = self.find(line)?
            product.count -= line.count
            receipt.note(product, line.count)
            Bus.instance.publish(Event.sold(line.sku, line.count))
            if product.count == 0 { Bus.instance.publish(Event.ran_out(line.sku)) }
        }
        return ok(move receipt)
    }
}

class Heap<T> {
    priv items: List<T> = []
    priv before: fn(T, T) -> bool

    fn init(before: fn(T, T) -> bool) { self.before = before }

    priv fn swap(a: int, b: int) {
        let held: T = self.items[a]
        self.items[a] = self.items[b]
        self.items[b] = held
    }

    fn push(item: T) {
        self.items.push(item)
        var at: int = self.items.len() - 1
        for at > 0 && self.before(self.items[at], self.items[(at - 1) / 2]) {
            self.swap(at, (at - 1) / 2)
            at = (at - 1) / 2
        }
    }

    fn pop() -> Option<T> {
        let top: T = self.items.first()?
        self.swap(0, self.items.len() - 1)
        self.items.pop()
        var at: int = 0
        for {
            var best: int = at
            for child: int in 2 * at + 1..=2 * at + 2 {
                if child < self.items.len() && self.before(self.items[child], self.items[best]) { best = child }
            }
            if best == at { return some(top) }
            self.swap(at, best)
            at = best
        }
    }
}

struct Cell { row: int, column: int }
struct Step { cell: Cell, cost: int }

fn cheapest(floor: List<List<u8>>, goal: Cell) -> Option<int> {
    let moves: [[int; 2]; 4] = [[0, 1], [1, 0], [0, -1], [-1, 0]]
    let done: Map<Cell, bool> = {}
    let frontier: Heap<Step> = new Heap(fn(a: Step, b: Step) -> bool { return a.cost < b.cost })
    frontier.push(Step { cell: Cell { row: 0, column: 0 }, cost: 0 })
    for {
        let step: Step = frontier.pop()?
        if step.cell == goal { return some(step.cost) }
        if !done.insert(step.cell, true) { continue }
        for offset: [int; 2] in moves {
            let next: Cell = Cell { row: step.cell.row + offset[0], column: step.cell.column + offset[1] }
            if next.row < 0 || next.row >= floor.len() || next.column < 0 || next.column >= floor[0].len() { continue }
            let toll: u8 = floor[next.row][next.column]
            if toll != 0 { frontier.push(Step { cell: next, cost: step.cost + toll as int }) }
        }
    }
}

class Cache<K implements Eq & Hash, V> {
    entries: OrderedMap<K, V> = {}
    room: int
    misses: int = 0

    fn init(room: int = 2) { self.room = room }

    fn fetch(key: K, make: fn(K) -> V) -> V {
        let known: Option<V> = self.entries.get(key)
        if known.is_none() { self.misses += 1 }
        let value: V = match known { some(value) => value, none => make(key) }
        self.entries.remove(key)
        self.entries[key] = value
        if self.entries.len() > self.room { self.entries.remove(self.entries.keys()[0]) }
        return value
    }
}

fn report(outcome: Result<Receipt, Refusal>) {
    match outcome {
        ok(receipt) => {
            for line: string in receipt.lines { io.println(line) }
            io.println("total {receipt.total.text()}")
        }
        err(refusal) => io.println("refused: {refusal}")
    }
}

fn trade(bolts: Product) {
    let warehouse: Warehouse = new Warehouse("north")
    defer io.println("day ends")
    warehouse.stock(bolts, 10)
    warehouse.stock(new Product("lathe", Money.of(1250)), 1)
    report(warehouse.sell([Line { sku: "bolt", count: 7 }, Line { sku: "lathe" }]))
    report(warehouse.sell([Line { sku: "bolt", count: 5 }]))
    report(warehouse.sell([Line { sku: "nut" }]))
    io.println(bolts.home.map(fn(home: Warehouse) -> string { return home.name }))
}

fn main() {
    var units: int = 0
    let alarms: List<Event> = []
    Bus.instance.listen(fn(event: Event) {
        match event {
            stocked(_, count) => { units += count }
            sold(_, count) => { units -= count }
            ran_out(_) => alarms.push(event)
        }
    })
    let bolts: Product = new Product("bolt", Money.of(1, 5)).priced(new EveryNth(3))
    trade(bolts)
    io.println("{units} {alarms} {bolts.home.is_none()}")

    let floor: List<List<u8>> = [[1, 9, 1], [1, 0, 1], [1, 1, 1]]
    let routes: Cache<Cell, Option<int>> = new()
    let search: fn(Cell) -> Option<int> = fn(goal: Cell) -> Option<int> { return cheapest(floor, goal) }
    let costs: List<Option<int>> = []
    for code: int in [2, 11, 2, 22, 11] {
        costs.push(routes.fetch(Cell { row: code / 10, column: code % 10 }, search))
    }
    io.println("{costs} {routes.misses}")
}
