// out: hello dog, fetched after 0, woof
// out: chirp, no trick, tweet
// out: 4
// out: fetched after 3
// out: bird
// out: some(dog)
import std.io

interface Named {
    fn name() -> string
    fn greet() -> string { return "hello {self.name()}" }
}

interface Pet extends Named {
    fn legs() -> int
    fn trained() -> Self { return self }
}

abstract class Animal implements Pet {
    tricks: int = 0

    abstract fn sound() -> string
    fn legs() -> int { return 4 }

    fn learn() -> Self {
        self.tricks += 1
        return self
    }

    fn learn_two() -> Self { return self.learn().learn() }
}

class Dog extends Animal {
    override fn name() -> string { return "dog" }
    override fn sound() -> string { return "woof" }
    fn fetch() -> string { return "fetched after {self.tricks}" }
}

class Bird extends Animal {
    fn name() -> string { return "bird" }
    override fn sound() -> string { return "tweet" }
    override fn legs() -> int { return 2 }
    override fn greet() -> string { return "chirp" }
}

fn legs_of<T implements Pet>(pet: T) -> T {
    io.println(pet.legs())
    return pet.trained()
}

fn main() {
    let pets: List<Pet> = [new Dog(), new Bird()]
    for pet: Named in pets {
        let trick: string = match pet as? Dog { some(dog) => dog.fetch(), none => "no trick" }
        io.println("{pet.greet()}, {trick}, {(pet as? Animal).expect("animal").sound()}")
    }
    io.println(legs_of(new Dog()).learn_two().trained().learn().fetch())
    io.println((new Bird() as Named).name())
    let maybe: Option<Named> = some(new Dog())
    io.println(maybe.map(fn(it: Named) -> string { return it.name() }))
}
