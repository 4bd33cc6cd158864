// A JSON parser and printer.
// out: {"name":"a\"b\n","tags":[1,-25,[true,null]],"none":{}}
// out: object 3 some(-25) none
// out: true
// out: expected , at 1:4
// out: unexpected character at 2:3
// out: open string at 1:6
// out: too deep at 1:6
// out: trailing text at 1:3
// out: can't read '-' as float
// out: second a at 1:13
// out: unexpected end at 1:1
import std.io

enum Json {
    null
    boolean(value: bool)
    number(value: float)
    text(value: string)
    array(items: List<Json>)
    object(fields: OrderedMap<string, Json>)

    fn kind() -> string {
        return match self {
            null => "null",
            boolean(_) => "boolean",
            number(_) => "number",
            text(_) => "text",
            array(_) => "array",
            object(_) => "object",
        }
    }

    fn field(name: string) -> Option<Json> {
        match self {
            object(fields) => { return fields.get(name) }
            _ => { return none }
        }
    }

    fn at(index: int) -> Option<Json> {
        return match self { array(items) => items.get(index), _ => none }
    }

    fn depth() -> int {
        var deepest: int = 0
        match self {
            array(items) => {
                for item: Json in items { deepest = larger(deepest, item.depth()) }
            }
            object(fields) => {
                for name: string, value: Json in fields { deepest = larger(deepest, value.depth()) }
            }
            _ => { return 0 }
        }
        return deepest + 1
    }
}

fn larger<T implements Order>(a: T, b: T) -> T { return if a > b { a } else { b } }

struct Position {
    line: int = 1
    column: int = 1

    inout fn pass(byte: int) {
        if byte == 10 {
            self.line += 1
            self.column = 1
        } else {
            self.column += 1
        }
    }

    fn describe() -> string { return "{self.line}:{self.column}" }
}

class Parser {
    static max_depth: int = 4

    priv source: string
    priv offset: int = 0
    priv position: Position = Position {}

    fn init(source: string) { self.source = source }

    static fn parse(source: string) -> Result<Json> {
        let parser: Parser = new(source)
        let value: Json = parser.value(0)?
        parser.skip_space()
        if parser.peek().is_some() { return parser.fail("trailing text") }
        return ok(value)
    }

    priv fn fail<T>(what: string) -> Result<T> {
        return err("{what} at {self.position.describe()}", "syntax")
    }

    priv fn peek() -> Option<int> {
        if self.offset >= self.source.len() { return none }
        return some(self.source.byte_at(self.offset))
    }

    priv fn advance() {
        var position: Position = self.position
        position.pass(self.peek().or(0))
        self.position = position
        self.offset += 1
    }

    priv fn skip_space() {
        for {
            match self.peek().or(0) {
                9 | 10 | 13 | 32 => { self.advance() }
                _ => { break }
            }
        }
    }

    priv fn eat(word: string) -> bool {
        self.skip_space()
        let end: int = self.offset + word.len()
        if end > self.source.len() || !self.source.range_equals(self.offset, end, word) { return false }
        for self.offset < end { self.advance() }
        return true
    }

    priv fn need(word: string) -> Result<bool> {
        return if self.eat(word) { ok(true) } else { self.fail("expected {word}") }
    }

    priv fn value(depth: int) -> Result<Json> {
        if depth > Parser.max_depth { return self.fail("too deep") }
        if self.eat("null") { return ok(Json.null) }
        if self.eat("true") { return ok(Json.boolean(true)) }
        if self.eat("false") { return ok(Json.boolean(false)) }
        if self.eat("[") { return self.array(depth + 1) }
        if self.eat("\{") { return self.object(depth + 1) }
        return match self.peek().or(-1) {
            34 => ok(Json.text(self.quoted()?)),
            45 | 48..=57 => self.number().map(fn(n: float) -> Json { return Json.number(n) }),
            -1 => self.fail("unexpected end"),
            _ => self.fail("unexpected character"),
        }
    }

    priv fn number() -> Result<float> {
        let start: int = self.offset
        let belongs: fn(int) -> bool = fn(byte: int) -> bool { return "+-.e0123456789".find_byte(byte, 0) >= 0 }
        for self.peek().filter(belongs).is_some() { self.advance() }
        return self.source.slice(start, self.offset).to_float()
    }

    priv fn quoted() -> Result<string> {
        self.need("\"")?
        let out: Bytes = new Bytes(0)
        var escaped: bool = false
        for {
            match self.peek() {
                none => { return self.fail("open string") }
                some(byte) => {
                    self.advance()
                    if escaped {
                        out.push(if byte == 110 { 10 } else { byte })
                        escaped = false
                    } else if byte == 92 {
                        escaped = true
                    } else if byte == 34 {
                        return ok(out.to_string())
                    } else {
                        out.push(byte)
                    }
                }
            }
        }
    }

    priv fn array(depth: int) -> Result<Json> {
        var items: List<Json> = []
        for !self.eat("]") {
            if !items.is_empty() { self.need(",")? }
            items.push(self.value(depth)?)
        }
        return ok(Json.array(move items))
    }

    priv fn object(depth: int) -> Result<Json> {
        var fields: OrderedMap<string, Json> = {}
        for !self.eat("\}") {
            if fields.len() > 0 { self.need(",")? }
            let name: string = self.quoted()?
            self.need(":")?
            if !fields.insert(name, self.value(depth)?) { return self.fail("second {name}") }
        }
        return ok(Json.object(move fields))
    }
}

fn quote(text: string) -> string {
    return "\"{text.replace("\"", "\\\"").replace("\n", "\\n")}\""
}

fn render(json: Json) -> string {
    let parts: List<string> = []
    match json {
        null => { return "null" }
        boolean(value) => { return "{value}" }
        number(value) => { return "{value}" }
        text(value) => { return quote(value) }
        array(items) => {
            for item: Json in items { parts.push(render(item)) }
            return "[{parts.join(",")}]"
        }
        object(fields) => {
            for name: string in fields.keys() { parts.push("{quote(name)}:{render(fields[name])}") }
            return "\{{parts.join(",")}\}"
        }
    }
}

fn second_tag(json: Json) -> Option<string> { return some(render(json.field("tags")?.at(1)?)) }

fn main() {
    let source: string = "\{ \"name\": \"a\\\"b\\n\",\n \"tags\": [1, -2.5e1, [true, null]], \"none\": \{\} \}"
    let json: Json = Parser.parse(source).expect("it is well formed")
    io.println(render(json))
    io.println("{json.kind()} {json.depth()} {second_tag(json)} {second_tag(Json.null)}")
    io.println(Parser.parse(render(json)).or(Json.null) == json)
    for bad: string in ["[1 2]", "[1,\n  ?]", "\"open", "[[[[[1]]]]]", "1 1", "-", "\{\"a\":1,\"a\":2\}", ""] {
        match Parser.parse(bad) {
            ok(value) => io.println("accepted {render(value)}"),
            err(error) => io.println(error.msg),
        }
    }
}
