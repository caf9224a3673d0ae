import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { reachStep, trainingWorkspace } from '../support/training.ts';
import { atEnd, cli, cliEntry } from '../support/workspace.ts';

const JOB = 1;
const weightsOf = ({ checkpoint }) => readFileSync(join(checkpoint, 'model.safetensors'));

const command = (from, steps, name = 'tuned') => [
  ...['train', '--from', from, '--name', name, '--max-steps', String(steps)],
  ...'--data train --val val --lr 0.005 --batch-size 8 --eval-every 10'.split(' '),
];

/** Starts `train` from the model's parent folder, and waits until it has a best checkpoint. */
async function underWay(steps, { onTerminal = false } = {}) {
  const { core, from } = await trainingWorkspace();
  const { folder } = core.workspace;
  const pretence = onTerminal
    ? ['--import', 'data:text/javascript,process.stdin.isTTY = process.stderr.isTTY = true']
    : [];
  const args = [...pretence, cliEntry, ...command(`./${basename(from)}`, steps), '--workspace', folder, '--json'];
  const child = spawn(process.execPath, args, { cwd: dirname(from) });
  atEnd(() => child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) child[name].on('data', (text) => (output[name] += text));
  const ended = once(child, 'close').then(([status]) => ({ status, ...output }));
  await expect.poll(() => core.call('jobs.list', {}), { timeout: 60_000 }).toHaveLength(1);
  await reachStep(core, JOB, 11);
  return { core, from, folder, child, output, ended };
}

test('after Ctrl+C the same command goes on, and ends with the weights of an unbroken training', async () => {
  const { from, folder, child, ended } = await underWay(400);
  child.kill('SIGINT');
  const { status, stderr } = await ended;
  expect(status).toBe(1);
  expect(stderr).toMatch(/is paused[^]*jobs resume 1[^]*jobs cancel 1 --keep[^]*jobs cancel 1 --discard/);
  expect((await cli(folder, ['jobs'])).json).toMatchObject([
    { state: 'paused', saved: { training: { name: 'tuned' } } },
  ]);
  expect((await cli(folder, command(from, 7))).stderr).toMatch(/being made by job 1/);

  const resumed = await cli(folder, command(from, 400));
  expect(resumed.stderr).toMatch(/Going on with job 1.* Saved at step \d+ of 400/);
  const whole = await cli(folder, command(from, 400, 'whole'));
  expect(weightsOf(resumed.json).equals(weightsOf(whole.json))).toBe(true);
  expect(readdirSync(join(folder, 'job-state'))).toEqual([]);
});

test('after kill -9, `jobs resume` goes on from any folder, to the same weights', async () => {
  const { from, folder, child, ended } = await underWay(400);
  child.kill('SIGKILL');
  await ended;
  expect((await cli(folder, ['jobs'])).json[0].saved.training.best.step).toBeGreaterThanOrEqual(10);
  const { json } = await cli(folder, ['jobs', 'resume', '1']);
  const whole = await cli(folder, command(from, 400, 'whole'));
  expect(weightsOf(json.result).equals(weightsOf(whole.json))).toBe(true);
});

test('`jobs cancel` discards nothing unasked, and --keep makes the model', async () => {
  const { folder, ended } = await underWay(1_000_000);
  const cancelled = await cli(folder, ['jobs', 'cancel', '1']);
  expect(cancelled).toMatchObject({ status: 0, json: { state: 'cancelled' }, stderr: expect.stringMatching(/--keep/) });
  expect((await ended).status).toBe(1);
  expect((await cli(folder, ['list', 'models'])).stderr).toMatch(/held by 1 stopped training/);
  const { json } = await cli(folder, ['jobs', 'cancel', '1', '--keep']);
  expect((await cli(folder, ['list', 'models'])).json).toMatchObject([{ name: 'tuned', best: json.kept.best }]);
});

test('`jobs cancel --discard` stops a running training and leaves nothing', async () => {
  const { core, folder } = await underWay(1_000_000);
  expect((await cli(folder, ['jobs', 'cancel', '1', '--discard'])).json.state).toBe('cancelled');
  expect(readdirSync(join(folder, 'job-state'))).toEqual([]);
  expect(await core.call('models.list', {})).toEqual([]);
});

test('on a terminal Ctrl+C asks, and keeping ends the command with the model', async () => {
  const { child, output, ended } = await underWay(1_000_000, { onTerminal: true });
  child.kill('SIGINT');
  await expect.poll(() => output.stderr, { timeout: 60_000 }).toContain('[k]eep it');
  child.stdin.end('k\n');
  const { status, stdout } = await ended;
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ name: 'tuned', plannedSteps: 1_000_000 });
});
