// The tables, which sort by any column.

/**
 * @template T
 * @typedef {{title: string, key: (row: T) => number | string, show?: (row: T) => Node | string}} Column
 */

/** @type {(text: string, follow: () => void) => HTMLElement} */
const link = (text, follow) => Object.assign(element('button', 'link', text), { onclick: follow });

/** @type {(at: string, text?: string) => HTMLElement} */
const sourceLink = (at, text = at) => link(text, () => showLine(at));

/** @type {<T>(title: string, key: (row: T) => number, format: (value: number) => string) => Column<T>} */
const numberColumn = (title, key, format) => ({ title, key, show: (row) => (key(row) ? format(key(row)) : '–') });

/**
 * @template T
 * @param {string} id
 * @param {T[]} rows
 * @param {Column<T>[]} columns
 * @param {string} sortedBy the title of the column to sort by at first
 */
function sortableTable(id, rows, columns, sortedBy) {
  const body = element('tbody', '');
  const alignments = columns.map(({ key }) => (rows.length > 0 && typeof key(rows[0]) === 'number' ? 'number' : ''));
  const lines = rows.map((row) => {
    const cells = columns.map(({ key, show }, at) => element('td', alignments[at], show?.(row) ?? String(key(row))));
    return { row, line: element('tr', '', ...cells) };
  });
  const headings = columns.map(({ title }, at) => {
    return Object.assign(element('th', alignments[at], element('button', '', title)), { onclick: () => sortBy(at) });
  });

  /** @param {number} at */
  function sortBy(at) {
    const { key } = columns[at];
    const current = headings[at].ariaSort;
    const descends = current ? current === 'ascending' : alignments[at] === 'number';
    headings.forEach((heading) => heading.removeAttribute('aria-sort'));
    headings[at].ariaSort = descends ? 'descending' : 'ascending';
    lines.sort((a, b) => (Number(key(a.row) > key(b.row)) - Number(key(a.row) < key(b.row))) * (descends ? -1 : 1));
    lines.forEach(({ line }) => body.append(line));
  }

  sortBy(columns.findIndex(({ title }) => title === sortedBy));
  byId(id).append(element('thead', '', element('tr', '', ...headings)), body);
}

/** @type {(row: Row) => string} */
function waitsOf(row) {
  const waits = Object.entries(row.wait_ns_by_reason).sort((a, b) => b[1] - a[1]);
  return waits.map(([reason, ns]) => `${reason} ${brief(ns)}`).join(', ');
}

const stalling = new Set(profile.slow_steps.map((step) => step.fn));

sortableTable('functions', profile.functions, [
  { title: 'function', key: (row) => row.fn, show: (row) => sourceLink(row.at, row.fn) },
  numberColumn('instances', (row) => row.instances, grouped),
  numberColumn('resumes', (row) => row.resumes, grouped),
  numberColumn('interp', (row) => row.resumes_interp, grouped),
  numberColumn('jit', (row) => row.resumes_jit, grouped),
  numberColumn('running', (row) => row.run_ns, brief),
  numberColumn('self', (row) => row.self_ns, brief),
  {
    title: 'longest step',
    key: (row) => row.longest_step_ns,
    show: (row) => element('span', stalling.has(row.fn) ? 'stalled' : '', row.instances ? brief(row.longest_step_ns) : '–'),
  },
  numberColumn('frame', (row) => row.frame_bytes, (bytes) => `${bytes} B`),
  numberColumn('compiled at', (row) => row.compiled?.t ?? 0, brief),
  { title: 'waiting', key: (row) => row.wait_ns, show: waitsOf },
], 'running');

sortableTable('sites', profile.await_sites, [
  { title: 'site', key: (site) => site.at, show: (site) => sourceLink(site.at) },
  { title: 'in', key: (site) => site.fn },
  { title: 'for', key: (site) => site.reason },
  numberColumn('waits', (site) => site.count, grouped),
  numberColumn('waited', (site) => site.wait_ns, brief),
  numberColumn('mean', (site) => site.wait_ns / site.count, brief),
], 'waited');

byId('stalls').hidden = profile.slow_steps.length === 0;
sortableTable('slow-steps', profile.slow_steps, [
  { title: 'function', key: (step) => step.fn },
  { title: 'from', key: (step) => step.from ?? '', show: (step) => (step.from ? sourceLink(step.from) : 'its start') },
  { title: 'to', key: (step) => step.to ?? '', show: (step) => (step.to ? sourceLink(step.to) : 'its end') },
  { title: 'at', key: (step) => step.t, show: (step) => link(brief(step.t), () => showStep(step)) },
  numberColumn('held', (step) => step.ns, brief),
], 'held');

