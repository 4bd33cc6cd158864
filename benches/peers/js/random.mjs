/** @type {(seed: number) => number} */
export const nextSeed = (seed) => (Math.imul(seed, 1103515245) + 12345) & 0x7fffffff;
