import { nextSeed } from "./random.mjs";

const count = Number(process.argv[2]);
/** @type {{id: number, score: number}[]} */
const players = [];
for (let id = 0, seed = 1; id < count; id++) {
  seed = nextSeed(seed);
  players.push({ id, score: (seed >> 8) % 100000 });
}
players.sort((a, b) => b.score - a.score || a.id - b.id);
console.log(String(players.reduce((checksum, { id }) => (checksum * 31 + id) & 0xfffff, 0)));
