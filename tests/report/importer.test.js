// Chrome's own trace engine reads the `.json` trace.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { analyzeEvents } from '@paulirish/trace_engine/analyze-trace.mjs';
import { folder, hotframe, inRepository } from './hotframe.js';

test('threads and nested slices are imported', async () => {
  hotframe('trace', '--jit-after', '3', '-o', 't.json', inRepository('tests/observing/programs/counted.axle'));
  const { data } = (await analyzeEvents(JSON.parse(readFileSync(join(folder, 't.json'), 'utf8')))).parsedTrace;
  const threads = [...data.Renderer.processes.get(1).threads.values()];
  assert.deepEqual(threads.map((thread) => thread.name), ['main', 'compiler']);

  const { entries, tree } = threads[0];
  const slices = (name) => entries.filter((entry) => entry.name === name).length;
  assert.deepEqual(['main', 'worker', 'step'].map(slices), [2, 12, 18]);
  assert.equal(tree.maxDepth, 3);
});
