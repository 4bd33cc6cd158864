// The source, with each function's and each await's figures beside its line.

/** A longer file is listed only when it is asked for, so that the page opens quickly. */
const MAX_EAGER_CHARACTERS = 200_000;

/** @typedef {{resumes: number, run_ns: number, waits: number, wait_ns: number}} Figures */
/** @type {Map<string, Figures>} By file and line. */
const figures = new Map();
/** @type {Map<string, () => HTMLElement[]>} For each file, what opens it and gives its lines. */
const listings = new Map();

/** @type {(at: string) => string} */
const withoutLast = (at) => at.slice(0, at.lastIndexOf(':'));

/** @type {(at: string) => Figures} */
function figuresAt(at) {
  const found = figures.get(withoutLast(at)) ?? { resumes: 0, run_ns: 0, waits: 0, wait_ns: 0 };
  figures.set(withoutLast(at), found);
  return found;
}

for (const { at, resumes, self_ns } of profile.functions) {
  figuresAt(at).resumes += resumes;
  figuresAt(at).run_ns += self_ns;
}
for (const { at, count, wait_ns } of profile.await_sites) {
  figuresAt(at).waits += count;
  figuresAt(at).wait_ns += wait_ns;
}
const allRunning = total((row) => row.self_ns) || 1;

/** @type {(path: string, number: number, code: string) => HTMLElement} */
function listedLine(path, number, code) {
  const { resumes = 0, run_ns = 0, waits = 0, wait_ns = 0 } = figures.get(`${path}:${number}`) ?? {};
  const cells = [resumes && grouped(resumes), run_ns && brief(run_ns), waits && grouped(waits), waits && brief(wait_ns), String(number)];
  const line = element('tr', '', ...cells.map((text) => element('td', 'number', text || '')), element('td', 'code', code));
  if (resumes || run_ns || waits) line.style.background = `rgb(var(--heat) / ${0.07 + (0.3 * run_ns) / allRunning})`;
  return line;
}

/** @param {SourceFile} file */
function addListing({ path, text }) {
  const headings = ['resumes', 'self', 'waits', 'waited', 'line', ''].map((title) => element('th', 'number', title));
  const table = element('table', 'listing', element('tr', '', ...headings));
  const details = element('details', '', element('summary', '', path), table);
  /** @type {HTMLElement[]} */
  let lines = [];
  const open = () => {
    if (lines.length === 0) {
      lines = text.trimEnd().split(/\r?\n/).map((code, index) => listedLine(path, index + 1, code));
      lines.forEach((line) => table.append(line));
    }
    details.setAttribute('open', '');
    return lines;
  };
  details.ontoggle = () => details.hasAttribute('open') && open();
  listings.set(path, open);
  byId('sources').append(details);
  if (text.length < MAX_EAGER_CHARACTERS / profile.sources.length) open();
}

/** @param {string} at a file, line and column */
function showLine(at) {
  const path = withoutLast(withoutLast(at));
  const line = listings.get(path)?.()[parseInt(at.slice(path.length + 1)) - 1];
  document.querySelector('.shown')?.classList.remove('shown');
  line?.classList.add('shown');
  line?.scrollIntoView({ block: 'center' });
}

profile.sources.forEach(addListing);
if (profile.sources.length === 0) byId('sources').append(element('p', 'hint', 'The files that the trace names are not here.'));
