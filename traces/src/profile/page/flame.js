// The flame graph, outermost coroutines first.

const FLAME_ROW = 22;
/** A narrower box, as a share of the width, could not be seen. */
const MIN_FLAME_SHARE = 0.001;

/** @type {number[][]} The stacks that extend each one. */
const extensions = profile.stacks.map(() => []);
profile.stacks.forEach(({ outer }, index) => index > 0 && extensions[outer].push(index));

/** @param {number} focus the stack to give the whole width to */
function drawFlame(focus) {
  const byWaiting = /** @type {HTMLInputElement} */ (byId('by-waiting')).checked;
  const totals = profile.stacks.map(() => 0);
  for (let index = totals.length - 1; index > 0; index--) {
    const { outer, run_ns, wait_ns } = profile.stacks[index];
    // A caller waits for as long as its callee does, so their waits do not add up.
    totals[index] = byWaiting ? Math.max(totals[index], wait_ns) : totals[index] + run_ns;
    totals[outer] += totals[index];
  }
  const flame = byId('flame');
  flame.replaceChildren();
  let rows = 0;

  /** @type {(index: number, row: number, left: number, share: number) => void} */
  function addBox(index, row, left, share) {
    const { name, is_plain } = profile.stacks[index];
    const title = `${name || 'all'} · ${brief(totals[index])}`;
    const box = element('button', is_plain ? 'plain' : 'coroutine', title);
    Object.assign(box, { title, onclick: () => drawFlame(index) });
    Object.assign(box.style, { top: `${row * FLAME_ROW}px`, left: `${100 * left}%`, width: `${100 * share}%` });
    flame.append(box);
    rows = Math.max(rows, row + 1);
  }

  /** @type {(index: number, row: number, left: number) => void} */
  function addExtensions(index, row, left) {
    for (const inner of [...extensions[index]].sort((a, b) => totals[b] - totals[a])) {
      const share = totals[inner] / totals[focus];
      if (!(share >= MIN_FLAME_SHARE)) break;
      addBox(inner, row, left, share);
      addExtensions(inner, row + 1, left);
      left += share;
    }
  }

  const path = [focus];
  while (path[0] !== 0) path.unshift(profile.stacks[path[0]].outer);
  path.forEach((index, row) => addBox(index, row, 0, 1));
  addExtensions(focus, path.length, 0);
  flame.style.height = `${rows * FLAME_ROW}px`;
}

byId('by-running').onchange = byId('by-waiting').onchange = () => drawFlame(0);
drawFlame(0);

