import { join } from 'node:path';
import { expect, test } from 'vitest';
import { editedDataset } from '../../../src-main/core/lineage/edited-data.ts';
import { seededRandom } from '../../../src-main/domain/random.ts';
import { readPassages } from '../../../src-main/store/datasets.ts';
import { annotatedExample, spanOf } from '../../support/annotations.ts';
import { addDataset, addRun, CAFE, MILL } from '../../support/runs.ts';
import { tempFolder } from '../../support/workspace.ts';

test('tags go on a question, an answer or a slice, and are counted per run', async () => {
  const { core, runIds, on, keys } = await annotatedExample();
  await on('fire', 'tag', { tag: 'Needs Cause' });
  await on('fire', 'tag', { tag: 'needs-cause', runId: runIds[1] });
  const selection = { runIds, query: 'domain:history wrong:base' };
  const slice = await core.call('annotations.tagSlice', { selection, runId: runIds[0], tag: 'needs-cause' });
  expect(slice).toEqual({ label: 'Put needs-cause on 2 answers', changed: 2 });
  expect(await keys('tag:needs-cause')).toEqual(['year', 'fire']);

  const counts = async (query) => (await core.call('annotations.tagCounts', { selection: { runIds, query } })).at(-1);
  expect(await counts('')).toMatchObject({ questions: 2, onQuestion: 1, onAnswer: [2, 1, 0] });
  expect(await counts('qtype:when')).toMatchObject({ questions: 1, onQuestion: 0, onAnswer: [1, 0, 0] });
});

test('an acceptance holds for every run with that answer, also one that comes later', async () => {
  const { core, dataset, runIds, on, detail } = await annotatedExample();
  await on('fire', 'accept', { text: 'lightning' });
  await on('cost', 'accept', { text: '' });
  const later = await addRun(core, dataset, 'later', { fire: 'Lightning.' });
  const accepted = async (key) => (await detail(key, { runIds: [...runIds, later.id] })).answers.map((a) => a.accepted);
  expect(await accepted('fire')).toEqual([true, false, false, true]);
  // A missing prediction is not the answer "no answer".
  expect(await accepted('cost')).toEqual([true, false, false, false]);
  await on('fire', 'accept', { text: 'the lightning' });
  expect(await accepted('fire')).toEqual([false, false, false, false]);
});

test('a corrected gold lies beside the imported one, and scores can follow either', async () => {
  const { core, dataset, on, keys, detail } = await annotatedExample();
  const imported = [...readPassages(core.workspace.db, dataset.id)];
  await on('opens', 'correct', { edit: { action: 'move', entry: 0, span: spanOf(CAFE, ' nine') } });
  expect(await keys('right:all -id:built')).toEqual([]);
  expect(await keys('right:all -id:built', { gold: 'corrected' })).toEqual(['opens']);
  expect([...readPassages(core.workspace.db, dataset.id)]).toEqual(imported);
  const [, cafe] = editedDataset(core.workspace, dataset.id).passages;
  expect(cafe.questions[1]).toMatchObject({ answers: ['nine'], spans: [spanOf(CAFE, 'nine')] });

  await on('built', 'correct', { edit: { action: 'add', span: spanOf(MILL, 'Otto') } });
  await on('built', 'correct', { edit: { action: 'remove', entry: 1 } });
  expect((await detail('built')).corrected).toBeNull();
});

test('a wrong edit is refused with its cause, and leaves no step', async () => {
  const { core, on } = await annotatedExample();
  const other = await addDataset(core, 'other', [['x', MILL, [['built', 'Who?', 'Otto']]]]);
  const stranger = await addRun(core, other, 'stranger', { built: 'Otto' });
  const add = (span) => on('bakes', 'correct', { edit: { action: 'add', span } });
  await expect(add({ start: 5, end: 5000 })).rejects.toThrow('text of its passage');
  await expect(add({ start: 1, end: 6 })).rejects.toThrow('text of its passage');
  await expect(add({ start: 9, end: 4 })).rejects.toThrow('text of its passage');
  await expect(on('bakes', 'correct', { edit: { action: 'remove', entry: 3 } })).rejects.toThrow('no such gold');
  await expect(on('bakes', 'tag', { tag: 'new', runId: stranger.id })).rejects.toThrow('did not answer');
  await expect(on('bakes', 'tag', { tag: "'; DROP TABLE tags" })).rejects.toThrow('A tag starts with');
  await expect(core.call('annotations.saveTag', { id: 1, name: 'Bad gold' })).rejects.toThrow('exists already');
  expect(await core.call('annotations.history', {})).toEqual({ undo: null, redo: null });
});

test('saves made while a note is typed are undone as one', async () => {
  const { core, on } = await annotatedExample();
  await on('fire', 'note', { text: 'First.' });
  await on('fire', 'note', { text: 'First. Sec' });
  await on('fire', 'note', { text: 'First. Second.', continued: true });
  await core.call('annotations.undo', {});
  expect((await on('fire', 'get')).notes).toEqual([{ runId: null, text: 'First.' }]);
  await on('fire', 'review');
  await expect(core.call('annotations.redo', {})).rejects.toThrow('nothing to redo');
});

test('undo and redo walk back and forth through every state, scores included', async () => {
  const { core, runIds, on } = await annotatedExample();
  const tables = [
    'tags WHERE NOT removed',
    'taggings',
    'notes',
    'verdicts',
    'gold_corrections',
    'reviews',
    'answers',
    'question_facts',
  ];
  const state = () =>
    tables.map((table) => core.workspace.db.prepare(`SELECT * FROM ${table}`).all().map(JSON.stringify).sort());
  const tagAt = async (n) => (await core.call('annotations.tags', {})).at(-1 - n).id;
  const span = (n) => spanOf(MILL, ['Otto', '1874', 'lightning'][n]);
  const edits = [
    (key, n) => on(key, 'tag', { tag: `tag${n}`, runId: runIds[n - 1] }),
    (key, n) => on(key, 'note', { text: ['', 'a', 'b'][n], runId: runIds[n % 2] }),
    (key, n) => on(key, 'accept', { text: ['Otto', 'in 1874', ''][n] }),
    (key, n) => on(key, 'correct', { edit: { action: n ? 'add' : 'replace', span: span(n) } }),
    (key, n) => on(key, 'correct', { edit: { action: n ? 'unanswerable' : 'restore' } }),
    (key) => on(key, 'review'),
    (_, n) => core.call('annotations.tagSlice', { selection: { runIds, query: 'differ:any' }, tag: `tag${n}` }),
    async (_, n) => core.call('annotations.removeTag', { id: await tagAt(n) }),
    async (_, n) => core.call('annotations.moveTag', { id: await tagAt(n), direction: 'earlier' }),
  ];
  const random = seededRandom(3);
  const oneOf = (list) => list[Math.floor(random() * list.length)];
  const states = [state()];
  for (let step = 0; step < 60; step++) {
    const { changed } = await oneOf(edits)(oneOf(['year', 'fire', 'cost']), oneOf([0, 1, 2]));
    if (changed > 0) states.push(state());
  }
  expect(states.length).toBeGreaterThan(40);
  for (const expected of states.toReversed().slice(1)) {
    await core.call('annotations.undo', {});
    expect(state()).toEqual(expected);
  }
  for (const expected of states.slice(1)) {
    await core.call('annotations.redo', {});
    expect(state()).toEqual(expected);
  }
});

test('tags and notes on a run in the trash count nowhere, until it is restored', async () => {
  const { core, dataset, runIds, on, keys } = await annotatedExample();
  const others = { runIds: runIds.slice(1) };
  const run = { kind: 'run', id: runIds[0] };
  await on('fire', 'tag', { tag: 'article', runId: run.id });
  await on('fire', 'note', { text: 'odd', runId: run.id });
  const counts = async () => [
    ...(
      await Array.fromAsync(['tag:article', 'note:odd', 'is:tagged', 'is:noted'], (query) => keys(query, others))
    ).map((found) => found.length),
    (await core.call('annotations.tagCounts', { selection: others })).length,
    (await core.call('annotations.export', { datasetId: dataset.id, file: join(tempFolder(), 'a.json') })).questions,
  ];
  await core.call('items.delete', run);
  expect(await counts()).toEqual([0, 0, 0, 0, 0, 0]);
  await core.call('items.restore', run);
  expect(await counts()).toEqual([1, 1, 1, 1, 1, 1]);
});

test('a to-do list can be started before its tag exists', async () => {
  const { on, keys } = await annotatedExample();
  const all = await keys('');
  expect(await keys('-tag:done')).toEqual(all);
  await on(all[0], 'tag', { tag: 'done' });
  expect(await keys('-tag:done')).toEqual(all.slice(1));
});
