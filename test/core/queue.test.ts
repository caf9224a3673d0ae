import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { UserError } from '../../src-main/contract/errors.ts';
import { jobHandlers } from '../../src-main/core/jobs/handlers.ts';
import { progressMeter } from '../../src-main/core/jobs/progress.ts';
import { JobQueue } from '../../src-main/core/jobs/queue.ts';
import { Workspace } from '../../src-main/core/workspace/workspace.ts';
import { atEnd, tempFolder } from '../support/workspace.ts';

/** A process's view of a workspace, with jobs that run until the test ends them. */
function open(folder, started = []) {
  const workspace = new Workspace(folder);
  const gates = {};
  const runner = (traits) => ({
    ...traits,
    title: (_workspace, name) => name,
    async run(_workspace, name, { signal, scratch, stateFolder }) {
      started.push(name);
      gates[name] = { ...Promise.withResolvers(), scratch, stateFolder };
      return Promise.race([gates[name].promise, once(signal, 'abort').then(() => signal.throwIfAborted())]);
    },
  });
  const runners = {
    heavy: runner({ heavy: true }),
    light: runner({ heavy: false }),
    long: runner({ heavy: true, resumable: true }),
  };
  const kinds = Object.fromEntries(Object.keys(runners).map((kind) => [kind, { input: z.string() }]));
  const queue = new JobQueue(workspace, kinds, runners);
  const close = async () => workspace.db.open && (await queue.close(), workspace.close());
  atEnd(close);
  return { workspace, queue, gates, started, close, call: (name, input) => jobHandlers[name](workspace, input, queue) };
}

test('heavy jobs of two processes run once each, one at a time, in the order that the user gives', async () => {
  const folder = tempFolder();
  const started = [];
  const one = open(folder, started);
  const two = open(folder, started);
  const first = one.queue.add('heavy', 'first');
  two.queue.add('heavy', 'second');
  const third = one.queue.add('heavy', 'third');
  two.queue.add('light', 'import');
  await expect.poll(() => started).toEqual(['first', 'import']);

  two.call('jobs.move', { id: third.id, direction: 'earlier' });
  one.gates.first.resolve(7);
  expect(await two.queue.wait(first.id)).toMatchObject({ state: 'done', result: 7 });
  expect(existsSync(one.gates.first.scratch)).toBe(false);
  await expect.poll(() => started).toEqual(['first', 'import', 'third']);

  one.gates.third.reject(new UserError('refused', 'No.'));
  expect(await one.queue.wait(third.id)).toMatchObject({
    state: 'failed',
    failure: { kind: 'refused', message: 'No.' },
  });
  await expect.poll(() => started).toEqual(['first', 'import', 'third', 'second']);
});

test('another process can cancel a job, and retry it', async () => {
  const folder = tempFolder();
  const one = open(folder);
  const two = open(folder);
  const { id } = one.queue.add('heavy', 'training');
  await expect.poll(() => one.started).toEqual(['training']);
  expect(() => two.call('jobs.pause', { id })).toThrow('cannot be paused');
  two.call('jobs.cancel', { id });
  expect((await two.queue.wait(id)).state).toBe('cancelled');
  two.call('jobs.resume', { id });
  await expect.poll(() => two.started).toEqual(['training']);
});

test('after a quit, resumable jobs go on unless the user paused them, and others fail with the reason', async () => {
  const folder = tempFolder();
  const before = open(folder);
  before.queue.add('long', 'interrupted');
  const paused = before.queue.add('long', 'paused');
  const lost = before.queue.add('heavy', 'lost');
  before.call('jobs.pause', paused);
  await expect.poll(() => before.started).toEqual(['interrupted']);
  await before.close();

  const after = open(folder);
  after.queue.resumeInterrupted();
  await expect.poll(() => after.started).toEqual(['interrupted']);
  expect(after.queue.get(paused.id).state).toBe('paused');
  expect(after.queue.get(lost.id)).toMatchObject({
    state: 'failed',
    failure: { message: expect.stringMatching(/stopped before/) },
  });
});

test("jobs that wait in the window's queue outlast a quit, in order, but neither a started one nor a command's", async () => {
  const folder = tempFolder();
  const window = open(folder);
  const command = open(folder);
  const start = (input) => window.call('jobs.start', { kind: 'heavy', input });
  const running = start('running');
  const oneOff = command.queue.add('heavy', 'one-off');
  start('first');
  const second = start('second');
  await expect.poll(() => window.started).toEqual(['running']);
  expect(() => window.call('jobs.pause', running)).toThrow('cannot be paused');
  await command.close();
  await window.close();

  const between = open(folder);
  expect(between.queue.get(second.id).state).toBe('paused');
  await between.close();

  const after = open(folder);
  after.queue.resumeInterrupted();
  await expect.poll(() => after.started).toEqual(['first']);
  after.gates.first.resolve();
  await expect.poll(() => after.started).toEqual(['first', 'second']);
  expect([running, oneOff].map(({ id }) => after.queue.get(id).state)).toEqual(['failed', 'failed']);
});

test("a job's saved state outlasts cancelling and clearing, and goes when the job is done", async () => {
  const { queue, gates, started, call } = open(tempFolder());
  const { id } = queue.add('long', 'training');
  await expect.poll(() => started).toHaveLength(1);
  const { stateFolder } = gates.training;
  mkdirSync(stateFolder, { recursive: true });
  call('jobs.cancel', { id });
  await queue.wait(id);
  call('jobs.clear', {});
  expect(call('jobs.list', {})).toMatchObject([{ id, state: 'cancelled' }]);

  call('jobs.resume', { id });
  await expect.poll(() => started).toHaveLength(2);
  expect(existsSync(stateFolder)).toBe(true);
  gates.training.resolve();
  await expect.poll(() => existsSync(stateFolder)).toBe(false);
});

test('a job whose start the database refuses fails, rather than waits for ever', async () => {
  const { workspace, queue, started } = open(tempFolder());
  const { id } = queue.add('heavy', 'training');
  workspace.db.pragma('query_only = ON');
  expect(await queue.wait(id)).toMatchObject({ state: 'failed', failure: { kind: 'system' } });
  workspace.db.pragma('query_only = OFF');
  expect(started).toEqual([]);
});

test('time left comes from the rate within the current phase', () => {
  let time = 0;
  let saved = undefined;
  const meter = progressMeter(
    (progress) => (saved = progress),
    () => time,
  );
  meter.report({ phase: 'Downloading', done: 0, total: 1 });
  time = 100_000;
  meter.report({ phase: 'Training', done: 10, total: 40, detail: 'curve' });
  time = 120_000;
  meter.report({ phase: 'Training', done: 20, total: 40 });
  meter.stop();
  expect(saved).toMatchObject({ secondsLeft: 40, detail: 'curve' });
});
