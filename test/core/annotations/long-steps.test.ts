import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { addDataset, addRun, MILL } from '../../support/runs.ts';
import { cliEntry, openCore, tempFolder } from '../../support/workspace.ts';

const QUESTIONS = 15_000;
const keys = Array.from({ length: QUESTIONS }, (_, index) => `q${index}`);
const TABLES = ['tags WHERE NOT removed', 'taggings', 'notes', 'gold_corrections', 'answers', 'question_facts'];

async function setUp() {
  const core = openCore();
  const { db, folder } = core.workspace;
  const dataset = await addDataset(core, 'large', [['d', MILL, keys.map((key) => [key, 'Who?', 'Mara Lund'])]]);
  await addRun(core, dataset, 'run', Object.fromEntries(keys.map((key) => [key, 'Otto'])));
  const file = join(tempFolder(), 'annotations.json');
  const gold = { state: 'unanswerable', answers: [], spans: [] };
  const questions = keys.map((id) => ({ id, tags: ['fresh'], note: 'Theirs', gold }));
  writeFileSync(file, JSON.stringify({ format: 'spanwise-annotations', version: 1, questions }));
  const changesUnderWay = db
    .prepare('SELECT count(*) FROM annotation_steps s JOIN annotation_changes ON step_id = s.id WHERE owner NOT NULL')
    .pluck();
  return {
    core,
    folder,
    file,
    datasetId: dataset.id,
    idOf: (key) => core.call('annotations.find', { datasetId: dataset.id, key }),
    importIt: () => core.call('annotations.import', { datasetId: dataset.id, file }),
    state: async () => [
      TABLES.map((table) => db.prepare(`SELECT * FROM ${table}`).all().map(JSON.stringify).sort().join()),
      await core.call('datasets.list', {}),
      await core.call('annotations.history', {}),
    ],
    async halfway() {
      while (changesUnderWay.get() === 0) await setImmediate();
    },
  };
}

describe.each(['SIGKILL', 'SIGINT'])('%s halfway leaves nothing', (signal) => {
  test.each([
    ['an import', [], (file) => ['import', 'annotations', file, '--dataset', 'large']],
    ['tagging a slice', [], () => ['annotate', 'tag', 'fresh', '--dataset', 'large', '--where', 'wrong:all']],
    ['deleting a tag', ['import'], () => ['tags', 'delete', 'fresh']],
    ['an undo', ['import'], () => ['annotate', 'undo']],
    ['a redo', ['import', 'undo'], () => ['annotate', 'redo']],
  ])('of %s', async (_, earlier, command) => {
    const { core, folder, file, importIt, state, halfway } = await setUp();
    if (earlier.includes('import')) await importIt();
    if (earlier.includes('undo')) await core.call('annotations.undo', {});
    const before = await state();
    const child = spawn(process.execPath, [cliEntry, ...command(file), '--workspace', folder]);
    const exited = once(child, 'exit');
    await halfway();
    child.kill(signal);
    expect((await exited)[0]).not.toBe(0);
    if (signal === 'SIGKILL') openCore(folder);
    expect(await state()).toEqual(before);
  });
});

test('an import is one step to undo and to redo, scores and counts included', async () => {
  const { core, datasetId, importIt, state } = await setUp();
  const before = (await state()).slice(0, 2);
  await importIt();
  expect((await core.call('datasets.get', { id: datasetId })).current.unanswerable).toBe(QUESTIONS);
  const after = await state();
  await core.call('annotations.undo', {});
  expect((await state()).slice(0, 2)).toEqual(before);
  await core.call('annotations.redo', {});
  expect(await state()).toEqual(after);
});

test('an edit goes in between the turns of an import, and outlives its failure', async () => {
  const { core, datasetId, idOf, importIt, halfway } = await setUp();
  const questionId = await idOf('q0');
  const untouchedId = await idOf('q1');
  const importing = importIt();
  await halfway();
  await core.call('annotations.note', { questionId, text: 'Mine' });
  await core.call('annotations.tag', { questionId: await idOf(keys.at(-1)), tag: 'fresh', on: true });
  await core.call('items.delete', { kind: 'dataset', id: datasetId });
  await expect(importing).rejects.toThrow('was deleted during the import');
  await core.call('items.restore', { kind: 'dataset', id: datasetId });
  const kept = { notes: [{ text: 'Mine' }], taggings: [], correction: null };
  expect(await core.call('annotations.get', { questionId })).toMatchObject(kept);
  expect((await core.call('annotations.get', { questionId: untouchedId })).notes).toEqual([]);
  const counts = await core.call('annotations.tagCounts', { selection: { datasetId } });
  expect(counts).toMatchObject([{ name: 'fresh', questions: 1 }]);
});

test('an undo waits for the step that is under way, and takes that back', async () => {
  const { core, importIt, halfway } = await setUp();
  const importing = importIt();
  await halfway();
  expect((await core.call('annotations.undo', {})).label).toBe('Import annotations of 15,000 questions');
  await importing;
});
