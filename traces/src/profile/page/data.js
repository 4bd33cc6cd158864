// The profile, and what every part of the page needs to show it.

/**
 * @typedef {{t: number, trigger: string, count: number, ns: number, bytes: number}} Compiled
 * @typedef {{fn: string, at: string, instances: number, resumes: number, resumes_interp: number,
 *   resumes_jit: number, run_ns: number, self_ns: number, wait_ns: number,
 *   wait_ns_by_reason: Record<string, number>, longest_step_ns: number, frame_bytes: number,
 *   compiled: Compiled | null}} Row
 * @typedef {{fn: string, at: string, reason: string, count: number, wait_ns: number}} AwaitSite
 * @typedef {{fn: string, t: number, ns: number, from: string | null, to: string | null}} SlowStep
 * @typedef {{outer: number, name: string, run_ns: number, wait_ns: number, is_plain: boolean}} Stack
 * @typedef {{path: string, text: string}} SourceFile
 */

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @type {{program: string, duration_ns: number, functions: Row[], await_sites: AwaitSite[],
 *   slow_steps: SlowStep[], slow_step_count: number, stacks: Stack[], sources: SourceFile[],
 *   threads: {name: string, slices: number[]}[]}}
 */
const profile = JSON.parse(byId('data').textContent ?? '');

/**
 * Strings among the children become text, never markup.
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/**
 * @param {number} ns
 * @returns {[number, string]} how many nanoseconds make the unit that suits it, and its name
 */
const unitFor = (ns) => (ns < 999.5 ? [1, 'ns'] : ns < 999.5e3 ? [1e3, 'µs'] : ns < 999.5e6 ? [1e6, 'ms'] : [1e9, 's']);

/** @type {(ns: number) => string} */
function brief(ns) {
  const [scale, unit] = unitFor(ns);
  const value = ns / scale;
  return `${scale === 1 || value >= 100 ? Math.round(value) : value.toPrecision(3)} ${unit}`;
}

/** @type {(count: number) => string} */
const grouped = (count) => count.toLocaleString('en');

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;

/** @type {(measure: (row: Row) => number) => number} */
const total = (measure) => profile.functions.reduce((sum, row) => sum + measure(row), 0);

document.title = `${profile.program}: hotframe profile`;
byId('program').textContent = profile.program;
byId('summary').textContent = [
  `${brief(profile.duration_ns)} in all`,
  `${brief(total((row) => row.self_ns))} running`,
  counted(total((row) => row.instances), 'coroutine'),
  counted(total((row) => row.resumes), 'resume'),
  counted(profile.slow_step_count, 'slow step'),
].join(' · ');

