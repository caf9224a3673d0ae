import { expect, test } from 'vitest';
import { readPassages } from '../../../src-main/store/datasets.ts';
import { annotatedExample, spanOf } from '../../support/annotations.ts';
import { addRun, CAFE, MILL } from '../../support/runs.ts';
import { openCore } from '../../support/workspace.ts';

const write = (core, question, text, answer, dataset = 'mine') =>
  core.call('annotations.addQuestion', {
    dataset,
    passage: { text },
    question,
    ...(answer ? { spans: [spanOf(text, answer)] } : { unanswerable: true }),
  });
const sizes = async (core) => (await core.call('datasets.list', {})).map(({ name, questions }) => [name, questions]);

test('written questions gather in one dataset that can be trained on and searched', async () => {
  const core = openCore();
  await write(core, 'Who rebuilt it?', MILL, 'Otto');
  await write(core, 'Who bakes?', CAFE, 'Zoë');
  const { datasetId } = await write(core, 'Who paid?', MILL);
  const dataset = await core.call('datasets.get', { id: datasetId });
  expect(dataset).toMatchObject({ questions: 3, passages: 2, trainable: 3, scoring: 'squad2' });
  expect([...readPassages(core.workspace.db, datasetId)][1].questions[0].answers).toEqual(['Zoë']);
  expect((await core.call('questions.list', { selection: { datasetId, query: 'question:paid' } })).total).toBe(1);
  await expect(write(core, 'Who paid?', MILL)).rejects.toThrow('already');
  const bare = { dataset: 'mine', passage: { text: MILL }, question: 'Why?' };
  await expect(core.call('annotations.addQuestion', bare)).rejects.toThrow('needs either an answer');
});

test('undo takes a question back, down to its dataset, and redo gives the same dataset again', async () => {
  const core = openCore();
  await write(core, 'Who rebuilt it?', MILL, 'Otto');
  const [first] = await core.call('datasets.list', {});
  await write(core, 'Who paid?', CAFE);
  const [second] = await core.call('datasets.list', {});
  await core.call('annotations.undo', {});
  expect(await core.call('datasets.list', {})).toEqual([first]);
  await core.call('annotations.undo', {});
  expect(await sizes(core)).toEqual([]);
  await core.call('annotations.redo', {});
  await core.call('annotations.redo', {});
  expect((await core.call('datasets.list', {}))[0].fingerprint).toBe(second.fingerprint);
});

test('a dataset with a run never changes: later questions go to one copy', async () => {
  const core = openCore();
  const { datasetId, key } = await write(core, 'Who rebuilt it?', MILL, 'Otto');
  await addRun(core, { id: datasetId }, 'run', { [key]: 'Otto' });
  await expect(core.call('annotations.undo', {})).rejects.toThrow('stays in "mine"');
  await write(core, 'Who bakes?', CAFE, 'Zoë');
  await write(core, 'Who sells?', CAFE, 'Otto');
  expect(await sizes(core)).toEqual([
    ['mine', 1],
    ['mine-2', 3],
  ]);
});

test('a copy of an imported dataset takes its corrected golds', async () => {
  const { core, on } = await annotatedExample();
  await on('opens', 'correct', { edit: { action: 'replace', span: spanOf(CAFE, 'nine') } });
  const { datasetId } = await write(core, 'Who rebuilt it?', MILL, 'Otto', 'village');
  expect(await sizes(core)).toEqual([
    ['village', 7],
    ['village-2', 8],
  ]);
  expect([...readPassages(core.workspace.db, datasetId)][1].questions[1].answers).toEqual(['nine']);
});
