// Inserting and removing move whole items, here and on another thread.
// out: r1:false:-1;r2:true:-2;r0:true:0;
// out: r1:false:-1;r2:true:-2;r0:true:0;
import std.io
import std.thread

struct Row {
    flag: bool
    name: string
    cells: [int; 2]
}

fn shuffle(rows: List<Row>) -> string {
    for i: int in 0..50 { rows.insert(i / 2, Row { flag: i % 2 == 0, name: "r{i}", cells: [i, -i] }) }
    for rows.len() > 3 { rows.remove(rows.len() / 3) }
    var text: string = ""
    for row: Row in rows { text = "{text}{row.name}:{row.flag}:{row.cells[1]};" }
    return text
}

fn main() {
    io.println(shuffle([]))
    let rows: List<Row> = []
    rows.reserve(64)
    io.println(thread.spawn(fn() move(rows) -> string { return shuffle(rows) }).join())
}
