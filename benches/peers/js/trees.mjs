/** @typedef {{left: Tree | null, right: Tree | null}} Tree */

/** @type {(depth: number) => Tree} */
function grow(depth) {
  return depth === 0 ? { left: null, right: null } : { left: grow(depth - 1), right: grow(depth - 1) };
}

/** @type {(tree: Tree) => number} */
function count({ left, right }) {
  return left === null || right === null ? 1 : 1 + count(left) + count(right);
}

const deepest = Number(process.argv[2]);
const kept = grow(deepest);
for (let depth = 4; depth <= deepest; depth += 4) {
  let nodes = 0;
  for (let i = 0; i < 1 << (deepest - depth + 4); i++) nodes += count(grow(depth));
  console.log(`depth ${depth}: ${nodes}`);
}
console.log(`kept: ${count(kept)}`);
