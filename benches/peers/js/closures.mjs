/** @typedef {(x: number) => number} Change */

/** @type {(first: Change, second: Change) => Change} */
const compose = (first, second) => (x) => second(first(x));

/** @type {(numbers: number[], round: number, total: number) => number} */
function play(numbers, round, total) {
  const factor = (round % 7) + 1;
  return numbers
    .map(compose((x) => x + round, (x) => x * factor))
    .filter((x) => (x & 3) !== (round & 3))
    .reduce((sum, x) => (sum * factor + x) & 0xfffff, total);
}

const rounds = Number(process.argv[2]);
const numbers = Array.from({ length: 100 }, (_, i) => i);
let total = 0;
for (let round = 0; round < rounds; round++) total = play(numbers, round, total);
console.log(String(total));
