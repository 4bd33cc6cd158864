// The timeline. Drawing costs a search for each pixel, however many slices there are.

const GUTTER = 84;
const AXIS = 24;
const TRACK = 30;
const BAR = TRACK - 6;
const MIN_LABELLED = 20;
const MIN_VIEW_NS = 200;
const TIERS = ['interp', 'jit'];

/**
 * `before` has, for each tier, the time that it ran before each slice.
 * @typedef {{name: string, starts: Float64Array, ends: Float64Array, kinds: Uint32Array, before: Float64Array[]}} Track
 * @type {Track[]}
 */
const tracks = profile.threads.map(({ name, slices }) => {
  const count = slices.length / 3;
  const [starts, ends, kinds] = [new Float64Array(count), new Float64Array(count), new Uint32Array(count)];
  const before = TIERS.map(() => new Float64Array(count + 1));
  for (let at = 0, now = 0; at < count; at++) {
    const length = slices[3 * at + 1];
    starts[at] = now + slices[3 * at];
    ends[at] = now = starts[at] + length;
    kinds[at] = slices[3 * at + 2];
    before.forEach((sums, tier) => (sums[at + 1] = sums[at] + (kinds[at] % 2 === tier ? length : 0)));
  }
  return { name, starts, ends, kinds, before };
});

const compilations = profile.functions.flatMap(({ fn, compiled }) => (compiled ? [{ fn, ...compiled }] : []));
const canvas = /** @type {HTMLCanvasElement} */ (byId('timeline'));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
const wholeRun = Math.max(profile.duration_ns, MIN_VIEW_NS);
const view = { start: 0, length: wholeRun, pixels: 1 };

/** @type {(t: number) => number} */
const xOf = (t) => GUTTER + ((t - view.start) / view.length) * view.pixels;
/** @type {(x: number) => number} */
const timeAt = (x) => view.start + ((x - GUTTER) / view.pixels) * view.length;

/** @type {(track: Track, t: number) => number} The first slice that ends after `t`. */
function sliceAfter({ ends }, t) {
  let [low, high] = [0, ends.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ends[middle] > t) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** @type {(track: Track, tier: number, t: number) => number} */
function ranBefore(track, tier, t) {
  const at = sliceAfter(track, t);
  return track.before[tier][at] + (track.kinds[at] % 2 === tier ? Math.max(0, t - track.starts[at]) : 0);
}

/** @type {(start: number, end: number, y: number, height: number, label?: string) => void} */
function drawSpan(start, end, y, height, label = '') {
  const [left, right] = [Math.max(GUTTER, xOf(start)), Math.min(GUTTER + view.pixels, xOf(end))];
  if (right < left) return;
  pen.fillRect(left, y, Math.max(1, right - left - 0.5), height);
  if (label && right - left > MIN_LABELLED && pen.measureText(label).width + 8 < right - left) {
    pen.fillStyle = '#1c2128';
    pen.fillText(label, left + 4, y + height / 2);
  }
}

/** @type {(track: Track, y: number, colours: string[]) => void} */
function drawTrack(track, y, colours) {
  const [first, last] = [sliceAfter(track, view.start), sliceAfter(track, view.start + view.length)];
  /** @type {(at: number) => void} */
  const drawSlice = (at) => {
    pen.fillStyle = colours[track.kinds[at] % 2];
    drawSpan(track.starts[at], track.ends[at], y, BAR, profile.stacks[track.kinds[at] >> 1].name);
  };
  if (last - first < view.pixels) {
    for (let at = first; at <= Math.min(last, track.ends.length - 1); at++) drawSlice(at);
    return;
  }
  // Too many to draw: each column is as tall as the thread was busy, but a long step keeps its name.
  for (let x = GUTTER; x < GUTTER + view.pixels; x++) {
    const at = sliceAfter(track, timeAt(x));
    if (xOf(track.starts[at]) <= x && xOf(track.ends[at]) > x + MIN_LABELLED) {
      drawSlice(at);
      x = Math.floor(xOf(track.ends[at]));
    }
    let top = y + BAR;
    colours.forEach((colour, tier) => {
      const ran = ranBefore(track, tier, timeAt(x + 1)) - ranBefore(track, tier, timeAt(x));
      const height = ran > 0 ? Math.max(1, (BAR * ran * view.pixels) / view.length) : 0;
      pen.fillStyle = colour;
      pen.fillRect(x, (top -= height), 1, height);
    });
  }
}

/** @type {(colour: (name: string) => string, height: number) => void} */
function drawAxis(colour, height) {
  const roughStep = (110 * view.length) / view.pixels;
  const power = 10 ** Math.floor(Math.log10(roughStep));
  const step = power * ([1, 2, 5].find((factor) => power * factor >= roughStep) ?? 10);
  const [scale, unit] = unitFor(view.start + view.length);
  const decimals = Math.max(0, Math.ceil(Math.log10(scale / step) - 1e-9));
  for (let tick = Math.ceil(view.start / step); tick * step <= view.start + view.length; tick++) {
    pen.fillStyle = colour('rule');
    pen.fillRect(xOf(tick * step), 0, 1, height);
    pen.fillStyle = colour('faint');
    pen.fillText(`${((tick * step) / scale).toFixed(decimals)} ${unit}`, xOf(tick * step) + 4, 8);
  }
}

function drawTimeline() {
  const height = AXIS + TRACK * (tracks.length + 1);
  canvas.style.height = `${height}px`;
  [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, height * devicePixelRatio];
  view.pixels = Math.max(1, canvas.clientWidth - GUTTER);
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { font: '12px system-ui, sans-serif', textBaseline: 'middle' });
  const style = getComputedStyle(canvas);
  /** @type {(name: string) => string} */
  const colour = (name) => style.getPropertyValue(`--${name}`);

  drawAxis(colour, height);
  [...tracks.map((track) => track.name), 'compiler'].forEach((name, row) => {
    pen.fillText(name, 0, AXIS + TRACK * row + BAR / 2, GUTTER - 6);
  });
  tracks.forEach((track, row) => drawTrack(track, AXIS + TRACK * row, TIERS.map(colour)));
  for (const { fn, t, ns } of compilations) {
    pen.fillStyle = colour('plain');
    drawSpan(t - ns, t, AXIS + TRACK * tracks.length, BAR, fn);
  }
  pen.fillStyle = colour('slow');
  profile.slow_steps.forEach(({ t, ns }) => drawSpan(t, t + ns, AXIS - 6, 4));
}

/** @type {(start: number, length: number) => void} */
function setView(start, length) {
  view.length = Math.min(wholeRun, Math.max(MIN_VIEW_NS, length));
  view.start = Math.min(wholeRun - view.length, Math.max(0, start));
  drawTimeline();
  byId('pointed').textContent = `Showing ${brief(view.length)} from ${brief(view.start)}`;
}

/** @type {(factor: number, around?: number) => void} */
function zoom(factor, around = view.start + view.length / 2) {
  const length = Math.max(MIN_VIEW_NS, view.length * factor);
  setView(around - ((around - view.start) * length) / view.length, length);
}

/** @param {SlowStep} step */
function showStep({ t, ns }) {
  setView(t - ns / 2, 2 * ns);
  canvas.scrollIntoView({ block: 'center' });
}

/** @type {(x: number, y: number) => string} */
function describePoint(x, y) {
  const [t, reach, row] = [timeAt(x), (2 * view.length) / view.pixels, Math.floor((y - AXIS) / TRACK)];
  const near = compilations.find((it) => row === tracks.length && t > it.t - it.ns - reach && t < it.t + reach);
  if (near) return `${near.fn} compiled in ${brief(near.ns)}, to ${near.bytes} bytes (${near.trigger}: ${near.count})`;
  const track = tracks[row];
  if (!track) return brief(Math.max(0, t));
  const at = [t, t - reach].map((time) => sliceAfter(track, time)).find((it) => track.starts[it] < t + reach);
  if (at === undefined) return `${brief(Math.max(0, t))}: idle`;
  const [name, tier] = [profile.stacks[track.kinds[at] >> 1].name || 'start-up', TIERS[track.kinds[at] % 2]];
  return `${brief(track.starts[at])}: ${name} ran for ${brief(track.ends[at] - track.starts[at])} (${tier})`;
}

canvas.addEventListener('wheel', (event) => {
  event.preventDefault();
  zoom(Math.exp(event.deltaY / 300), timeAt(event.offsetX));
}, { passive: false });
canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
canvas.onpointermove = (event) => {
  if (event.buttons) setView(timeAt(GUTTER - event.movementX), view.length);
  else byId('pointed').textContent = describePoint(event.offsetX, event.offsetY);
};
byId('zoom-in').onclick = () => zoom(1 / 2);
byId('zoom-out').onclick = () => zoom(2);
byId('zoom-all').onclick = () => setView(0, wholeRun);
addEventListener('resize', drawTimeline);
setView(0, wholeRun);

