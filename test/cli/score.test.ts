import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { term } from '../../src-main/domain/query/syntax.ts';
import { addDataset, addExample, addRun } from '../support/runs.ts';
import { cli, hasShared, NEEDS_SHARED, openCore, shared, tempFolder } from '../support/workspace.ts';

describe.skipIf(!hasShared)(`public data (${NEEDS_SHARED})`, () => {
  test.each(['robustqa/val', 'xquad/xquad.en.json'])(
    'scores and disagreements on %s are the official ones',
    async (name) => {
      const expected = JSON.parse(readFileSync(shared('data/expected.json'), 'utf8'))[name];
      const path = shared('data', name);
      const files = name.endsWith('.json') ? [path] : readdirSync(path).map((file) => join(path, file));
      const core = openCore();
      await core.run('datasets.import', { files, name });
      const exactly = ({ em, f1, ...counts }) => ({
        em: expect.closeTo(em, 10),
        f1: expect.closeTo(f1, 10),
        ...counts,
      });

      for (const [run, { file, domains = {}, ...scores }] of Object.entries(expected.runs)) {
        await core.run('predictions.import', {
          file: shared('data', file),
          datasetId: core.idOf('dataset', name),
          name: run,
        });
        expect(await core.call('runs.score', { id: core.idOf('run', run) })).toMatchObject({
          ...exactly(scores),
          domains: Object.fromEntries(Object.entries(domains).map(([domain, part]) => [domain, exactly(part)])),
        });
      }

      const runIds = Object.keys(expected.runs).map((run) => core.idOf('run', run));
      const size = async (query) => (await core.call('slices.summary', { selection: { runIds, query } })).questions;
      const { allDiffer, anyDiffer, pairs } = expected.compare;
      expect([await size('differ:all'), await size('differ:any')]).toEqual([allDiffer, anyDiffer]);
      for (const { a, b, differ } of pairs) expect(await size(term('differ', [a, b]))).toBe(differ);
    },
  );
});

test('the command line scores, lists, saves and exports a slice', async () => {
  const core = openCore();
  await addExample(core);
  const spanwise = (...args) => cli(core.workspace.folder, args);

  expect((await spanwise('list', 'runs')).json.map(({ name }) => name)).toContain('tuned');
  expect((await spanwise('questions', 'base', '--where', 'wrong:base', '--save', 'errors')).json.questions).toBe(4);
  expect((await spanwise('score', 'tuned', '--slice', 'errors')).json).toMatchObject({ em: 50, questions: 4 });
  const { json } = await spanwise(
    'questions',
    'base',
    'tuned',
    '--slice',
    'errors',
    '--where',
    '-domain:history',
    '--limit',
    '1',
  );
  expect(json).toMatchObject({ questions: 2, rows: [{ id: 'bakes', answers: { tuned: { em: 100 } } }] });

  const file = join(tempFolder(), 'flagged.csv');
  await spanwise('questions', '--dataset', 'village', '--where', 'is:flagged', '--csv', file, '--columns', 'id,gold');
  expect(readFileSync(file, 'utf8')).toBe('\uFEFFid,gold\r\nopens,9 am\r\n');

  const { status, stderr } = await spanwise('score', 'base', '--where', 'len>3 right:bsae');
  expect(status).toBe(2);
  expect(stderr).toMatch(/Did you mean base\?\n {2}len>3 right:bsae\n {14}\^{4}\n/);
});

test('a saved slice is not overwritten unasked', async () => {
  const core = openCore();
  await core.call('slices.save', { name: 'long', query: 'len>20' });
  await expect(core.call('slices.save', { name: 'long', query: 'len>30' })).rejects.toThrow(/exists already/);
  await core.call('slices.save', { name: 'long', query: 'len>30', replace: true });
  expect(await core.call('slices.list', {})).toMatchObject([{ name: 'long', query: 'len>30' }]);
});

test('a run on questions without gold has no score, rather than zero', async () => {
  const core = openCore();
  const dataset = await addDataset(core, 'test', [['d', 'Otto left.', [['q', 'Who left?', 'unlabelled']]]]);
  const run = await addRun(core, dataset, 'r', { q: 'Otto' });
  expect(run.f1).toBeNull();
  expect(await core.call('runs.score', { id: run.id })).toMatchObject({
    em: null,
    f1: null,
    questions: 0,
    unlabelled: 1,
  });
});
