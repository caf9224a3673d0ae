import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { Core } from '../../src-main/core/index.ts';

export const root = join(import.meta.dirname, '../..');
export const cliEntry = join(root, 'src-main/cli/main.ts');

/** Public datasets and awkward inputs lie beside the checkout. Tests that need them skip without them. */
export const shared = (...parts) => join(root, '../shared', ...parts);
export const hasShared = existsSync(shared('data'));
export const NEEDS_SHARED = 'needs the public data in ../shared';

const cleanUps = [];
afterAll(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

/** Runs when the test file ends, latest first. */
export const atEnd = (cleanUp) => cleanUps.push(cleanUp);

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'spanwise-'));
  atEnd(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

export function openCore(folder = tempFolder()) {
  const core = new Core(folder);
  atEnd(() => core.workspace.db.open && core.close());
  return core;
}

/** Runs the real command line with --json. */
export function cli(workspace, args, env = {}) {
  const argv = [cliEntry, ...args, '--workspace', workspace, '--json'];
  return new Promise((resolve) => {
    execFile(process.execPath, argv, { env: { ...process.env, ...env }, maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, json: stdout ? JSON.parse(stdout) : undefined, stderr }),
    );
  });
}
