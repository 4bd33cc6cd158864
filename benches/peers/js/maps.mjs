import { nextSeed } from "./random.mjs";

/** @type {(operations: number, keys: number) => string} */
function churn(operations, keys) {
  /** @type {Map<number, number>} */
  const stock = new Map();
  let found = 0, held = 0;
  for (let i = 0, seed = 1; i < operations; i++) {
    seed = nextSeed(seed);
    const key = ((seed >> 8) % keys) * 7;
    if (i % 4 === 0) stock.set(key, i & 1023);
    else if (i % 4 === 1) stock.delete(key);
    else found += stock.get(key) ?? 0;
  }
  for (const [key, amount] of stock) held += key + amount;
  return `${stock.size} ${found} ${held}`;
}

console.log(churn(Number(process.argv[2]), Number(process.argv[3])));
