// Builds a table as text, and splits it again. Usage: strings.b ROWS ROUNDS
import std.io
import std.os

fn build(rows: int, round: int) -> string {
    let lines: List<string> = []
    for row: int in 0..rows {
        lines.push("item{row},{row * 7 + round},shelf {row % 13}")
    }
    return lines.join("\n")
}

fn tally(table: string) -> int {
    var total: int = 0
    for line: string in table.split("\n") {
        let fields: List<string> = line.split(",")
        total += fields[1].to_int().expect("a number")
        if fields[2].ends_with("7") {
            total += fields[0].to_upper().replace("ITEM", "#").len()
        }
    }
    return total
}

fn main() {
    let rows: int = os.args()[0].to_int().expect("ROWS")
    let rounds: int = os.args()[1].to_int().expect("ROUNDS")
    var total: int = 0
    for round: int in 0..rounds {
        total += tally(build(rows, round))
    }
    io.println(total)
}
