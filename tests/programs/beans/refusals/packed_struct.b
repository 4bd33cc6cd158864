// refuse: `packed` layouts are not supported
packed struct Header { tag: u8 } // E0102

fn main() {}
