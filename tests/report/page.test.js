// The HTML report, in headless Chromium. With $SCREENSHOTS set to a folder, pictures go there.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { chromium } from 'playwright-core';
import { folder, hotframe, inRepository } from './hotframe.js';

const executablePath = process.env.CHROMIUM ?? execSync('command -v chromium', { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath });
after(() => browser.close());

async function withReport(name, check) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 }, offline: true });
  const [url, faults] = [pathToFileURL(join(folder, name)).href, []];
  page.on('pageerror', (error) => faults.push(error));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (request) => request.url() === url || faults.push(request.url()));
  await page.goto(url);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
  await check(page);
  assert.deepEqual(faults, []);
}

const names = (page) => page.locator('#functions tbody td:first-child').allTextContents();
const shownNanos = (page) => page.evaluate('view.length');

/** How many pixels of the timeline's first track have a tier's colour. */
const painted = (page, tier) => page.evaluate((tier) => {
  const { data } = pen.getImageData(GUTTER, AXIS, view.pixels, TRACK);
  const colour = parseInt(getComputedStyle(canvas).getPropertyValue(`--${tier}`).slice(1), 16);
  return data.filter((_, at) => at % 4 === 0 && ((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]) === colour).length;
}, tier);

test('the report of a stall leads to its cause', async () => {
  copyFileSync(inRepository('examples/stall.axle'), join(folder, 'stall.axle'));
  hotframe('profile', '--html', 'stall.html', 'stall.axle');
  await withReport('stall.html', async (page) => {
    assert.deepEqual((await names(page)).slice(0, 2), ['longestChain', 'collatzSteps']);
    await page.click('#functions th:has-text("resumes")');
    assert.equal((await names(page))[0], 'heartbeat');
    await page.click('#functions th:has-text("resumes")');
    assert.equal((await names(page))[0], 'collatzSteps');

    await page.click('#functions button:text("longestChain")');
    assert.match(await page.textContent('.shown .code'), /async fn longestChain/);
    assert.equal(await page.textContent('.listing tr:has-text("sleep(10)") td:nth-child(3)'), '40');

    await page.click('#flame button:has-text("collatzSteps")');
    const boxes = await page.locator('#flame button').allTextContents();
    assert.deepEqual(boxes.map((box) => box.split(' ')[0]), ['all', 'main', 'report', 'longestChain', 'collatzSteps']);
    await page.check('#by-waiting');
    assert.equal(await page.locator('#flame button:has-text("heartbeat")').count(), 1);

    const whole = await shownNanos(page);
    await page.click('#slow-steps tr:has-text("longestChain") td:nth-child(4) button');
    await page.click('#zoom-in');
    assert.ok((await shownNanos(page)) < whole);
    await page.hover('#timeline', { position: { x: 600, y: 35 } });
    assert.match(await page.textContent('#pointed'), /longestChain ran for/);
  });
});

test('a million events can be explored down to one step', async () => {
  writeFileSync(join(folder, 'ring.axle'), `
    async fn member() { for (i of 0..5000) { await Async::sleep(0); } }
    async fn main() { let ring = new Future<void>[100]; for (i of 0..100) { ring[i] = member(); } await Async::all(ring); }`);
  hotframe('trace', '--jit-after', '4000', '-o', 'ring.jsonl', 'ring.axle');
  hotframe('profile', '--html', 'ring.html', 'ring.jsonl');
  await withReport('ring.html', async (page) => {
    assert.match(await page.textContent('#summary'), /500,102 resumes/);
    assert.ok((await painted(page, 'interp')) > 0 && (await painted(page, 'jit')) > 0);
    await page.hover('#timeline', { position: { x: 800, y: 35 } });
    for (let turn = 0; turn < 40 && (await shownNanos(page)) > 100_000; turn++) await page.mouse.wheel(0, -200);
    assert.ok((await shownNanos(page)) <= 100_000);
    await page.evaluate('setView(tracks[0].starts[400000], 5 * (tracks[0].ends[400000] - tracks[0].starts[400000]))');
    await page.hover('#timeline', { position: { x: 90, y: 35 } });
    assert.match(await page.textContent('#pointed'), /member ran for .* \(jit\)/);
  });
});

test('paths and source stay text', async () => {
  const [file, markup] = ['<img src=x>&amp;.axle', '</script><!--<script>throw 1</script><b>'];
  writeFileSync(join(folder, file), `async fn main() { await Async::sleep(1); } // ${markup}`);
  hotframe('profile', '--html', 'markup.html', file);
  await withReport('markup.html', async (page) => {
    assert.equal(await page.textContent('h1'), file);
    assert.ok((await page.textContent('.code')).endsWith(markup));
    assert.equal(await page.locator('img, b').count(), 0);
  });
});
