import { nextSeed } from "./random.mjs";

class Square {
  /** @param {number} side */
  constructor(side) {
    this.side = side;
  }
  /** @type {(scale: number) => number} */
  area(scale) {
    return this.side * this.side * scale;
  }
}

class Rectangle {
  /** @param {number} width @param {number} height */
  constructor(width, height) {
    this.width = width;
    this.height = height;
  }
  /** @type {(scale: number) => number} */
  area(scale) {
    return this.width * this.height * scale;
  }
}

class Circle {
  /** @param {number} radius */
  constructor(radius) {
    this.radius = radius;
  }
  /** @type {(scale: number) => number} */
  area(scale) {
    return ((this.radius * this.radius * scale * 22) / 7) | 0;
  }
}

/** @type {(shapes: (Square | Rectangle | Circle)[], scale: number) => number} */
function totalArea(shapes, scale) {
  let total = 0;
  for (let i = 0; i < shapes.length; i++) total += shapes[i].area(scale);
  return total;
}

const [count, rounds] = process.argv.slice(2).map(Number);
const shapes = [];
for (let i = 0, seed = 1; i < count; i++) {
  seed = nextSeed(seed);
  const kind = (seed >> 8) % 3;
  shapes.push(kind === 0 ? new Square(i % 10) : kind === 1 ? new Rectangle(i % 10, i % 7) : new Circle(i % 10));
}
let total = 0;
for (let round = 0; round < rounds; round++) total += totalArea(shapes, round & 7);
console.log(String(total));
