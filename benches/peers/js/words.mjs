import { nextSeed } from "./random.mjs";

/** @type {(words: number, distinct: number) => Map<string, {count: number}>} */
function tally(words, distinct) {
  const counts = new Map();
  for (let i = 0, seed = 1; i < words; i++) {
    seed = nextSeed(seed);
    const word = `word${(seed >> 8) % distinct}`;
    const entry = counts.get(word);
    if (entry) entry.count++;
    else counts.set(word, { count: 1 });
  }
  return counts;
}

const counts = tally(Number(process.argv[2]), Number(process.argv[3]));
let most = 0;
for (const { count } of counts.values()) most = Math.max(most, count);
console.log(`${counts.size} ${most}`);
