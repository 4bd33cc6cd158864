// Runs the debug build, or $HOTFRAME, in a scratch folder.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), 'hotframe-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

export function hotframe(...args) {
  execFileSync(process.env.HOTFRAME ?? inRepository('target/debug/hotframe'), args, { cwd: folder, stdio: 'pipe' });
}
