// The methods of strings. Every offset counts bytes.

extend string {
    pub fn len() -> int { return native.length(self) }
    pub fn is_empty() -> bool { return self.len() == 0 }
    pub fn contains(part: string) -> bool { return native.string_find(self, part, 0) >= 0 }
    pub fn starts_with(part: string) -> bool { return native.string_has_at(self, part, 0) }
    pub fn ends_with(part: string) -> bool { return native.string_has_at(self, part, self.len() - part.len()) }

    pub fn first(count: int) -> string { return native.string_slice(self, 0, count) }

    pub fn last(count: int) -> string {
        return if count > 0 { native.string_slice(self, self.len() - count, self.len()) } else { "" }
    }

    pub fn slice(from: int, to: int) -> string {
        check_range("slice", from, to, self.len())
        return native.string_slice(self, from, to)
    }

    pub fn byte_at(index: int) -> int {
        if !lies_below(index, self.len()) { out_of_range("byte index {index}", self.len()) }
        return native.byte_at(self, index) as int
    }

    pub fn repeat(times: int) -> string {
        check_count("repeat count", times)
        return permitted(native.string_repeat(self, times))
    }

    pub fn find(part: string) -> Option<int> { return found(native.string_find(self, part, 0)) }
    pub fn rfind(part: string) -> Option<int> { return found(native.string_find_last(self, part)) }
    pub fn find_byte(value: int, from: int) -> int { return native.string_find_byte(self, value, from) }

    pub fn trim() -> string { return native.string_trim(self) }
    pub fn trim_start() -> string { return native.string_trim_start(self) }
    pub fn trim_end() -> string { return native.string_trim_end(self) }
    pub fn to_upper() -> string { return native.string_ascii_upper(self) }
    pub fn to_lower() -> string { return native.string_ascii_lower(self) }

    // Unicode's full case folding, for caseless comparison. The round trip through upper case would
    // turn a dotless i into an i, and leaves a final sigma distinct.
    pub fn fold_case() -> string {
        if native.is_ascii(self) { return self.to_lower() }
        let parts: List<string> = []
        for part: string in self.split("ı") {
            parts.push(native.string_lower(native.string_upper(native.string_lower(part))))
        }
        return parts.join("ı").replace("ς", "σ")
    }

    // The non-empty parts between runs of Unicode white space.
    pub fn split_whitespace() -> List<string> {
        let words: List<string> = []
        var start: int = 0
        var offset: int = 0
        for offset < self.len() {
            var code_point: int = self.byte_at(offset)
            var end: int = offset + 1
            if code_point >= 0x80 {
                end = offset + native.sequence_length(self, offset)
                code_point = native.char_at(native.string_slice(self, offset, end), 0) as int
            }
            if is_whitespace(code_point) {
                if start < offset { words.push(native.string_slice(self, start, offset)) }
                start = end
            }
            offset = end
        }
        if start < offset { words.push(native.string_slice(self, start, offset)) }
        return move words
    }

    pub fn replace(old: string, replacement: string) -> string {
        return permitted(native.string_replace(self, old, replacement))
    }

    pub fn split(separator: string) -> List<string> {
        // It has at least one part, so it would grow to this at once.
        let parts: List<string> = new List<string>(4)
        var from: int = 0
        for !separator.is_empty() {
            let to: int = native.string_find(self, separator, from)
            if to < 0 { break }
            parts.push(native.string_slice(self, from, to))
            from = to + separator.len()
        }
        parts.push(native.string_slice(self, from, self.len()))
        return move parts
    }

    pub fn lines() -> List<string> {
        let text: string = if self.has_byte_order_mark() { self.last(self.len() - 3) } else { self }
        let lines: List<string> = text.replace("\r\n", "\n").split("\n")
        if lines[lines.len() - 1].is_empty() { lines.pop() }
        return move lines
    }

    fn has_byte_order_mark() -> bool {
        return self.len() >= 3 && self.byte_at(0) == 0xef && self.byte_at(1) == 0xbb && self.byte_at(2) == 0xbf
    }

    pub fn chars() -> List<string> {
        let chars: List<string> = []
        var from: int = 0
        for from < self.len() {
            let to: int = from + native.sequence_length(self, from)
            chars.push(native.string_slice(self, from, to))
            from = to
        }
        return move chars
    }

    pub fn count_chars(from: int, to: int) -> int {
        check_range("character range", from, to, self.len())
        return native.sequence_count(self, from, to)
    }

    pub fn range_equals(from: int, to: int, other: string) -> bool {
        check_range("slice", from, to, self.len())
        return to - from == other.len() && native.string_has_at(self, other, from)
    }

    pub fn to_int() -> Result<int> { return self.parsed(parse_int(self.trim_start()), "int") }
    pub fn to_float() -> Result<float> { return self.parsed(native.parse_float(self.trim_start()), "float") }

    pub fn parse_int_range_or(from: int, to: int, fallback: int) -> int {
        let value: int = parse_int(self.slice(from, to))
        return if native.failed() { fallback } else { value }
    }

    fn parsed<T>(value: T, wanted: string) -> Result<T> {
        if native.failed() { return err("can't read '{self}' as {wanted}", "invalid") }
        return ok(value)
    }
}

fn parse_int(text: string) -> int {
    return native.parse_int(text, -0x8000_0000_0000_0000, 0x7fff_ffff_ffff_ffff)
}

// Unicode's White_Space property.
fn is_whitespace(code_point: int) -> bool {
    return match code_point {
        0x09..=0x0d | 0x20 | 0x85 | 0xa0 | 0x1680 | 0x2000..=0x200a => true
        0x2028 | 0x2029 | 0x202f | 0x205f | 0x3000 => true
        _ => false
    }
}

fn found(offset: int) -> Option<int> { return if offset < 0 { none } else { some(offset) } }

fn permitted(text: string) -> string {
    if native.failed() { native.panic(native.failure_text()) }
    return text
}
