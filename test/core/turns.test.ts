import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { forEachInTurns, writeInTurns } from '../../src-main/core/jobs/turns.ts';
import { watchTransactions } from '../../src-main/store/database.ts';
import { addDataset, addRun } from '../support/runs.ts';
import { openCore } from '../support/workspace.ts';

/** Time passes only where a test says so. */
let clock = 0;
beforeEach(() => void vi.spyOn(performance, 'now').mockImplementation(() => clock));
afterEach(() => vi.restoreAllMocks());

const numbers = (length) => Array.from({ length }, (_, i) => i);

test('items are made outside transactions, and written in order in short ones, however their cost changes', async () => {
  const { db } = openCore().workspace;
  function* items() {
    for (const i of numbers(3000)) {
      expect(db.inTransaction).toBe(false);
      clock += i % 500 === 0 ? 1000 : 0;
      yield i;
    }
  }
  const written = [];
  const held = [];
  const stopWatching = watchTransactions((milliseconds) => held.push(milliseconds));
  await writeInTurns(db, items(), (i) => {
    expect(db.inTransaction).toBe(true);
    clock += i < 2900 ? 0.01 : 20;
    written.push(i);
  });
  stopWatching();
  expect(written).toEqual(numbers(3000));
  expect(Math.max(...held)).toBeLessThanOrEqual(70);
  expect(held.length).toBeLessThan(70);
  expect(db.pragma('synchronous', { simple: true })).toBe(2);
});

test.each([
  ['computing', (visit, job) => forEachInTurns(numbers(1000), visit, job)],
  ['writing', (visit, job) => writeInTurns(openCore().workspace.db, numbers(1000), visit, job)],
])('%s hears a stop within a turn', async (_, work) => {
  const controller = new AbortController();
  let done = 0;
  const visit = () => {
    clock += 10;
    if (++done === 20) setImmediate(() => controller.abort());
  };
  await expect(work(visit, controller)).rejects.toThrow('abort');
  expect(done).toBeLessThanOrEqual(25);
});

test('a passage with more questions than a turn holds is stored once, and scored whole', async () => {
  vi.mocked(performance.now).mockImplementation(() => (clock += 3));
  const core = openCore();
  const questions = numbers(450).map((i) => [`q${i}`, `Who is ${i}?`, 'Ida']);
  const dataset = await addDataset(core, 'crowded', [['news', 'Ida bakes.', questions]]);
  expect(dataset).toMatchObject({ passages: 1, questions: 450 });
  const answers = Object.fromEntries(numbers(450).map((i) => [`q${i}`, i < 90 ? 'Ida' : 'bakes']));
  const run = await addRun(core, dataset, 'run', answers);
  expect(run).toMatchObject({ answered: 450, em: 20 });
  const selection = { runIds: [run.id], query: 'passage:bakes question:who' };
  expect(await core.call('slices.summary', { selection })).toMatchObject({ questions: 450 });
});
