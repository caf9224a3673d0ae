import { expect, test } from 'vitest';
import { addDataset, addExample } from '../../../support/runs.ts';
import { openCore } from '../../../support/workspace.ts';

const keysIn = async (core, selection, order = 'dataset') =>
  (await core.call('questions.list', { selection, order })).rows.map(({ key }) => key);

const UNANSWERABLE = { edit: { action: 'unanswerable' } };

test.each([
  ['is:tagged', 'annotations.tag', { runId: null, tag: 'coreference' }],
  ['tag:coreference', 'annotations.tag', { runId: null, tag: 'coreference' }],
  ['qtag:coreference', 'annotations.tag', { runId: null, tag: 'coreference' }],
  ['is:noted', 'annotations.note', { runId: null, text: 'odd' }],
  ['note:odd', 'annotations.note', { runId: null, text: 'odd' }],
  ['is:reviewed', 'annotations.review', {}],
  ['accepted:base', 'annotations.accept', { text: 'Mara Lund' }],
  ['is:corrected', 'annotations.correct', UNANSWERABLE],
])('a list of %s that was shown before follows the next edit', async (query, call, input) => {
  const core = openCore();
  const { runIds } = await addExample(core);
  expect(await keysIn(core, { runIds, query })).toEqual([]);
  await core.call(call, { questionId: 1, ...input });
  expect(await keysIn(core, { runIds, query })).toEqual(['built']);
});

test('a list against the corrected gold follows each correction', async () => {
  const core = openCore();
  const { dataset } = await addExample(core);
  const among = (query) => keysIn(core, { datasetId: dataset.id, gold: 'corrected', query });
  await core.call('annotations.correct', { questionId: 1, ...UNANSWERABLE });
  expect(await among('len:4')).toContain('year');
  await core.call('annotations.correct', { questionId: 2, edit: { action: 'replace', span: { start: 0, end: 9 } } });
  expect(await among('len:4')).not.toContain('year');
});

test('a rejected variant is listed as such at once', async () => {
  const core = openCore();
  const questions = [
    ['a', 'Who bakes?', 'Ida'],
    ['a~1', 'Who is baking?', 'Ida', { original: 'a' }],
  ];
  const { id: datasetId } = await addDataset(core, 'varied', [['news', 'Ida bakes.', questions]]);
  expect(await keysIn(core, { datasetId, query: '-is:rejected' })).toEqual(['a', 'a~1']);
  await core.call('augment.reject', { datasetId, keys: ['a~1'] });
  expect(await keysIn(core, { datasetId, query: '-is:rejected' })).toEqual(['a']);
});
