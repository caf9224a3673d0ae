import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeTinyModel } from '../support/tiny-model.ts';
import { cli, root, tempFolder } from '../support/workspace.ts';

test.each([
  [['frobnicate'], 2, 'unknown command'],
  [['train', '--data', 'x', '--name', 'y', '--epochs', 'many'], 2, 'must be a number'],
  [['score', 'run', '--slice', 'a', '--slice', 'b'], 2, '--slice is given twice, as "a" and "b"'],
  [['augment', 'x', '--name', 'y', '--technique', 'swap', '--technique', 'delete'], 2, 'once, with commas'],
  [['score', 'absent'], 1, 'no run named "absent"'],
])('%j exits with %i, a message and one JSON value', async (args, status, message) => {
  const result = await cli(tempFolder(), args);
  expect(result).toMatchObject({ status, json: { error: { message: expect.stringContaining(message) } } });
  expect(result.stderr).toContain(message);
  expect(result.stderr).not.toMatch(/^\s+at /m);
});

test('the demo does the whole job', async () => {
  const from = await writeTinyModel(join(tempFolder(), 'tiny'), { config: { n_layers: 1 } });
  const csv = join(tempFolder(), 'demo.csv');
  const { json } = await cli(tempFolder(), ['demo', '--from', from, '--csv', csv]);
  expect(json).toMatchObject({ questions: 60, pairs: [{ a: 'demo-before', b: 'demo-after' }] });
  expect(readFileSync(csv, 'utf8').match(/-dev-/g)).toHaveLength(60);
});

test('options that npm kept for itself stop the command', () => {
  const args = [join(root, 'build/tasks.ts'), 'cli', 'list', 'runs', '--workspace', tempFolder()];
  const env = { ...process.env, npm_config_dry_run: 'true' };
  expect(spawnSync(process.execPath, args, { env, encoding: 'utf8' })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('npm kept --dry-run'),
  });
});
