//! Shared mutable storage. A race-free program accesses a cell only under its lock.
//!
//! In a template, `$cell` is the cell's place, `$type` its payload type, `$initial` a payload value
//! and `$decode` the payload's decoder. An access sees the counter `i` and a payload `value`.

use super::Kind;
use super::builder::{Builder, choose_weighted};
use super::payloads::Payload;
use crate::harness::Dialect;

/// Iterations of a racing loop, over all of its executions.
const SHORT_RACE_LENGTH: u32 = 500;
const LONG_RACE_LENGTH: u32 = 8000;

#[derive(Clone, Copy)]
enum Access {
    Read,
    Write,
    WriteThenRead,
}

#[derive(Clone, Copy)]
struct Storage {
    type_name: &'static str,
    initializer: &'static str,
    writes: &'static [&'static str],
    reads: &'static [&'static str],
    is_collection: bool,
}

const AXLE_STORAGE: [(u32, Storage); 6] = [
    (
        4,
        Storage {
            type_name: "$type",
            initializer: "$initial",
            writes: &["$cell = value;"],
            reads: &["$decode($cell);"],
            is_collection: false,
        },
    ),
    (
        2,
        Storage {
            type_name: "Slots<$type>",
            initializer: "new Slots<$type>($initial)",
            writes: &[
                "$cell.items[i % 2] = value;",
                "$cell.items = [value, value];",
                "$cell.items[0] = $cell.items[1];",
            ],
            reads: &[
                "$decode($cell.items[i % 2]);",
                "for (item of $cell.items) { $decode(item); }",
            ],
            is_collection: false,
        },
    ),
    (
        1,
        Storage {
            type_name: "Captured<$type>",
            initializer: "new Captured<$type>($initial)",
            writes: &["$cell.store(value);"],
            reads: &["$decode($cell.load());"],
            is_collection: false,
        },
    ),
    (
        1,
        Storage {
            type_name: "string",
            initializer: "\"<>\"",
            writes: &[
                "if ($cell.byteLength < 200) { $cell += \"<é>\"; } else { $cell = \"<${i}>\"; }",
            ],
            reads: &["checkText($cell);"],
            is_collection: false,
        },
    ),
    (
        4,
        Storage {
            type_name: "ArrayList<$type>",
            initializer: "new ArrayList<$type>(8)",
            writes: &[
                "if ($cell.size() < 4) { $cell.add(value); }",
                "if ($cell.size() < 40) { $cell.add(value); } else { $cell.clear(); }",
                "if ($cell.isEmpty()) { $cell.add(value); } else { $cell.set(0, value); }",
            ],
            reads: &[
                "if (!$cell.isEmpty()) { $decode($cell.remove(0)); }",
                "$decode($cell.getOrDefault(i % 4, value));",
                "if (i % 16 == 0) { for (item of $cell) { $decode(item); } }",
            ],
            is_collection: true,
        },
    ),
    (
        2,
        Storage {
            type_name: "HashMap<i32, $type>",
            initializer: "new HashMap<i32, $type>()",
            writes: &[
                "$cell.put(i % 23, value);",
                "if (i % 50 == 49) { $cell.clear(); } else { $cell.put(i % 61, value); }",
            ],
            reads: &["$decode($cell.getOrDefault(i % 23, value));", "$cell.remove(i % 7);"],
            is_collection: true,
        },
    ),
];

const BEANS_STORAGE: [(u32, Storage); 7] = [
    (
        4,
        Storage {
            type_name: "$type",
            initializer: "$initial",
            writes: &["$cell = value"],
            reads: &["$decode($cell)"],
            is_collection: false,
        },
    ),
    (
        2,
        Storage {
            type_name: "[Element<$type>; 2]",
            initializer: "[Element { item: $initial }, Element { item: $initial }]",
            writes: &[
                "$cell[i % 2] = Element { item: value }",
                "$cell = [Element { item: value }, $cell[0]]",
            ],
            reads: &[
                "$decode($cell[i % 2].item)",
                "for element: Element<$type> in $cell { $decode(element.item) }",
            ],
            is_collection: false,
        },
    ),
    (
        1,
        Storage {
            type_name: "string",
            initializer: "\"<>\"",
            writes: &["if $cell.len() < 200 { $cell = \"{$cell}<é>\" } else { $cell = \"<{i}>\" }"],
            reads: &["check_text($cell)"],
            is_collection: false,
        },
    ),
    (
        3,
        Storage {
            type_name: "WeakSlot<$type>",
            initializer: "new WeakSlot<$type>()",
            writes: &[
                "$cell.publish(value, true)",
                "$cell.publish(value, false)",
                "$cell.publish(value, i % 3 == 0)",
            ],
            reads: &[
                "match $cell.target { some(slot) => { $decode(slot.get_item()) } none => {} }",
            ],
            is_collection: false,
        },
    ),
    (
        3,
        Storage {
            type_name: "Weak<$type>",
            initializer: "new Shared<$type>($initial).downgrade()",
            writes: &[
                "if true {\nlet owner: Shared<$type> = new Shared<$type>(value)\n$cell = owner.downgrade()\n$decode(owner.get())\n}",
            ],
            reads: &[
                "match $cell.upgrade() { some(owner) => { $decode(owner.get()) } none => {} }",
            ],
            is_collection: false,
        },
    ),
    (
        2,
        Storage {
            type_name: "List<$type>",
            initializer: "[]",
            writes: &[
                "if $cell.len() < 4 { $cell.push(value) }",
                "if $cell.len() < 40 { $cell.insert(0, value) } else { $cell.clear() }",
            ],
            reads: &[
                "if !$cell.is_empty() { $decode($cell.remove(0)) }",
                "$decode($cell.pop().or(value))",
                "$decode($cell.get(i % 4).or(value))",
            ],
            is_collection: true,
        },
    ),
    (
        1,
        Storage {
            type_name: "Map<int, $type>",
            initializer: "{}",
            writes: &["$cell.set(i % 23, value)"],
            reads: &["$decode($cell.get(i % 23).or(value))", "$cell.remove(i % 7)"],
            is_collection: true,
        },
    ),
];

pub struct Cell {
    /// The declaration of its field in the world class. Empty for a static.
    pub field: String,
    storage: Storage,
    place: String,
    payload: Payload,
}

impl Cell {
    fn expand_template(&self, template: &str) -> String {
        template
            .replace("$cell", &self.place)
            .replace("$type", &self.payload.type_name)
            .replace("$initial", &self.payload.encode("1"))
            .replace("$decode", self.payload.decode("").trim_end_matches("()"))
    }
}

impl Builder {
    pub fn generate_cell(&mut self) -> Cell {
        let options: &[_] = self.select_dialect(&AXLE_STORAGE[..], &BEANS_STORAGE[..]);
        let storage = choose_weighted(&mut self.rng, options);
        let (payload, id) = (self.generate_payload(), self.allocate_id());
        let (end, separator) = self.select_dialect((";", "::"), ("", "."));
        let place = format!("actor.world.cell{id}");
        let mut cell = Cell { field: String::new(), storage, place, payload };
        let Storage { type_name, initializer, .. } = storage;
        let field = cell.expand_template(&format!("cell{id}: {type_name} = {initializer}{end}\n"));
        if self.kind == Kind::Racing && self.is_one_in(3) {
            self.declare(&format!("class Statics{id} {{\nstatic {field}}}"));
            self.has_static_cells = true;
            cell.place = format!("Statics{id}{separator}cell{id}");
        } else {
            cell.field = field;
        }
        cell
    }

    /// Generates a loop that reads `cell`, writes it or does both.
    pub fn generate_accesses(&mut self, cell: &Cell, iteration_count: u32) -> String {
        let access = self.choose(&[Access::Read, Access::Write, Access::WriteThenRead]);
        self.generate_access_loop(cell, access, iteration_count)
    }

    fn generate_access_loop(
        &mut self,
        cell: &Cell,
        access: Access,
        iteration_count: u32,
    ) -> String {
        let Storage { reads, writes, is_collection, .. } = cell.storage;
        self.may_panic |= is_collection && self.kind == Kind::Racing;
        let (read, write) = (self.choose(reads), self.choose(writes));
        let accesses = match access {
            Access::Read => read.into(),
            Access::Write => write.into(),
            Access::WriteThenRead => format!("{write}\n{read}"),
        };
        let id = self.rng.u32(..1000);
        let [even, odd] = [id, id + 1].map(|id| cell.payload.encode(&id.to_string()));
        // Stores of existing values are more frequent, while new values race with their release.
        let value = match (self.is_one_in(3), self.dialect) {
            (true, _) => cell.payload.encode(self.select_dialect("i as i64", "i")),
            (false, Dialect::Axle) => "i % 2 == 0 ? even : odd".into(),
            (false, Dialect::Beans) => "if i % 2 == 0 { even } else { odd }".into(),
        };
        let (end, block) = self.select_dialect((";", "{"), ("", "if true {"));
        let header = match self.dialect {
            Dialect::Axle => format!("for (i of 0..{iteration_count})"),
            Dialect::Beans => format!("for i: int in 0..{iteration_count}"),
        };
        cell.expand_template(&format!(
            "{block}\nlet even: $type = {even}{end}\nlet odd: $type = {odd}{end}
            {header} {{\nlet value: $type = {value}{end}\n{accesses}\n}}\n}}"
        ))
    }

    /// Generates unsynchronised accesses to one of `cells`, which run `execution_count` times.
    pub fn generate_race(&mut self, cells: &[Cell], execution_count: u32) -> String {
        let cell = &cells[self.rng.usize(..cells.len())];
        self.generate_accesses(cell, (SHORT_RACE_LENGTH / execution_count).max(2))
    }

    /// Generates the race that a worker starts with, which is long enough to overlap the others'.
    /// The first worker writes the first cell and the second reads it, so that some accesses conflict.
    pub fn generate_long_race(
        &mut self,
        cells: &[Cell],
        worker: usize,
        execution_count: u32,
    ) -> String {
        let iteration_count = LONG_RACE_LENGTH / execution_count;
        match worker {
            0 => self.generate_access_loop(&cells[0], Access::Write, iteration_count),
            1 => self.generate_access_loop(&cells[0], Access::Read, iteration_count),
            _ => self.generate_accesses(&cells[cells.len() - 1], iteration_count / 4),
        }
    }
}
