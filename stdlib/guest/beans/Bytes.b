// The bytes past `count` may hold anything. `data` only ever grows, and does so before `count`,
// so an index that was checked against `count` is valid even if threads race.
pub unique class Bytes {
    data: Array<i8>
    count: int

    pub fn init(size: int) {
        check_count("size", size)
        self.data = new Array<i8>(size)
        self.count = size
    }

    pub static fn filled(size: int, value: int) -> Bytes {
        let bytes: Bytes = new Bytes(size)
        bytes.fill(value)
        return move bytes
    }

    pub static fn from(text: string) -> Bytes {
        let bytes: Bytes = new Bytes(text.len())
        native.bytes_store_text(bytes.data, 0, text)
        return move bytes
    }

    pub fn len() -> int { return self.count }

    pub fn reserve(capacity: int) {
        check_count("reserve capacity", capacity)
        if capacity > self.data.len() { self.grow(capacity) }
    }

    pub fn resize(size: int) {
        check_count("size", size)
        let count: int = self.count
        if size > self.data.len() { self.grow(size) }
        native.bytes_fill(self.data, count, size - count, 0)
        self.count = size
    }

    pub fn fill(value: int) { native.bytes_fill(self.data, 0, self.count, value) }

    pub fn get(index: int) -> int {
        self.check(index)
        return self.data[index] as u8 as int
    }

    pub fn set(index: int, value: int) {
        self.check(index)
        self.data[index] = value as i8
    }

    pub fn push(value: int) {
        let at: int = self.lengthen(1)
        self.data[at] = value as i8
    }

    pub fn get_u8(at: int) -> int { return self.load("u8", at, 1) }
    pub fn get_u16(at: int) -> int { return self.load("u16", at, 2) }
    pub fn get_u32(at: int) -> int { return self.load("u32", at, 4) }
    pub fn get_u64(at: int) -> int { return self.load("u64", at, 8) }
    pub fn get_i64(at: int) -> int { return self.load("i64", at, 8) }
    pub fn put_u8(at: int, value: int) { self.store("u8", at, 1, value) }
    pub fn put_u16(at: int, value: int) { self.store("u16", at, 2, value) }
    pub fn put_u32(at: int, value: int) { self.store("u32", at, 4, value) }
    pub fn put_u64(at: int, value: int) { self.store("u64", at, 8, value) }
    pub fn put_i64(at: int, value: int) { self.store("i64", at, 8, value) }

    pub fn slice(from: int, to: int) -> Bytes {
        let part: Bytes = new Bytes(0)
        part.append_range(self, from, to)
        return move part
    }

    pub fn copy_from(source: Bytes, at: int) {
        check_range_in(self, "byte slice", at, at + source.count, self.count)
        native.bytes_copy(self.data, at, source.data, 0, source.count)
    }

    pub fn append(source: Bytes) { self.append_valid_range(source, 0, source.count) }

    pub fn append_range(source: Bytes, from: int, to: int) {
        check_range_in(source, "byte slice", from, to, source.count)
        self.append_valid_range(source, from, to)
    }

    fn append_valid_range(source: Bytes, from: int, to: int) {
        let at: int = self.lengthen(to - from)
        native.bytes_copy(self.data, at, source.data, from, to - from)
    }

    pub fn append_string(text: string) {
        let at: int = self.lengthen(text.len())
        native.bytes_store_text(self.data, at, text)
    }

    pub fn append_int_text(value: int) { self.append_string(native.int_text(value)) }

    pub fn append_i64(value: int) {
        let at: int = self.lengthen(8)
        native.bytes_store(self.data, at, 8, value)
    }

    pub fn append_uvarint(value: int) {
        var rest: u64 = value as u64
        for rest >= 0x80 {
            self.push((rest | 0x80) as int)
            rest = rest >> 7
        }
        self.push(rest as int)
    }

    pub fn get_uvarint(at: int) -> int {
        var value: int = 0
        for place: int in 0..10 {
            let digit: int = self.get(at + place)
            value = value | (digit & 0x7f) << 7 * place
            if digit < 0x80 { return value }
        }
        native.panic("the uvarint at {at} is longer than 10 bytes")
    }

    pub static fn uvarint_size(value: int) -> int { return (70 - native.leading_zeros(value | 1)) / 7 }

    pub fn crc32(from: int, to: int) -> int {
        check_range_in(self, "byte slice", from, to, self.count)
        return native.bytes_crc32(self.data, from, to - from)
    }

    pub fn to_string() -> string { return native.string_of_bytes(self.data, 0, self.count) }

    pub fn to_string_until_nul() -> string {
        var end: int = 0
        for end < self.count && self.data[end] != 0 { end += 1 }
        return native.string_of_bytes(self.data, 0, end)
    }

    fn equals(other: Bytes) -> bool {
        return self.count == other.count && native.bytes_equal(self.data, other.data, self.count)
    }

    fn hash() -> int { return native.string_hash(self.to_string()) }

    fn check(index: int) {
        if !lies_below(index, self.count) { out_of_range_in(self, "byte index {index}", self.count) }
    }

    fn load(kind: string, at: int, width: int) -> int {
        if at < 0 || at > self.count - width { out_of_range_in(self, "{kind} read at {at}", self.count) }
        return native.bytes_load(self.data, at, width)
    }

    fn store(kind: string, at: int, width: int, value: int) {
        if at < 0 || at > self.count - width { out_of_range_in(self, "{kind} write at {at}", self.count) }
        native.bytes_store(self.data, at, width, value)
    }

    // Gives the old length.
    fn lengthen(added: int) -> int {
        let count: int = self.count
        if added > self.data.len() - count { self.grow(count + added) }
        self.count = count + added
        return count
    }

    fn grow(capacity: int) {
        native.rarely()
        native.lock_list(self)
        // Another thread may have grown it since the caller's test.
        if capacity > self.data.len() {
            let doubled: int = 2 * self.data.len()
            let data: Array<i8> = new Array<i8>(if capacity > doubled { capacity } else { doubled })
            native.bytes_copy(data, 0, self.data, 0, self.count)
            self.data = data
        }
        native.unlock_list(self)
    }
}
