// Interface calls on a list of three classes, mixed at random. Usage: shapes.b SHAPES ROUNDS
import std.io
import std.os

interface Shape {
    fn area(scale: int) -> int
}

class Square implements Shape {
    side: int
    fn init(side: int) { self.side = side }
    fn area(scale: int) -> int { return self.side * self.side * scale }
}

class Rectangle implements Shape {
    width: int
    height: int
    fn init(width: int, height: int) {
        self.width = width
        self.height = height
    }
    fn area(scale: int) -> int { return self.width * self.height * scale }
}

class Circle implements Shape {
    radius: int
    fn init(radius: int) { self.radius = radius }
    fn area(scale: int) -> int { return self.radius * self.radius * scale * 22 / 7 }
}

fn main() {
    let count: int = os.args()[0].to_int().expect("SHAPES")
    let rounds: int = os.args()[1].to_int().expect("ROUNDS")
    let shapes: List<Shape> = []
    var seed: int = 1
    for i: int in 0..count {
        seed = (seed * 1103515245 + 12345) & 0x7fffffff
        match (seed >> 8) % 3 {
            0 => { shapes.push(new Square(i % 10)) }
            1 => { shapes.push(new Rectangle(i % 10, i % 7)) }
            _ => { shapes.push(new Circle(i % 10)) }
        }
    }
    var total: int = 0
    for round: int in 0..rounds {
        for shape: Shape in shapes {
            total += shape.area(round & 7)
        }
    }
    io.println(total)
}
