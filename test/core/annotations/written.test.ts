import { join } from 'node:path';
import { expect, test } from 'vitest';
import { trainModel } from '../../../src-main/core/models/train.ts';
import { readPassages } from '../../../src-main/store/datasets.ts';
import { annotatedExample, spanOf } from '../../support/annotations.ts';
import { addRun, CAFE, MILL } from '../../support/runs.ts';
import { writeTinyModel } from '../../support/tiny-model.ts';
import { quietJob } from '../../support/training.ts';
import { openCore, tempFolder } from '../../support/workspace.ts';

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

test('undo and redo keep to the dataset that took the question, whatever it is called by then', async () => {
  const core = openCore();
  const { datasetId: id } = await write(core, 'Who rebuilt it?', MILL, 'Otto', 'w1');
  await write(core, 'Who bakes?', CAFE, 'Zoë', 'w2');
  await write(core, 'Who bakes?', CAFE, 'Zoë', 'w1');
  await core.call('items.rename', { kind: 'dataset', id, name: 'first' });
  const after = async (...steps) => {
    for (const step of steps) await core.call(`annotations.${step}`, {});
    return Object.fromEntries(await sizes(core));
  };
  expect(await after('undo')).toEqual({ first: 1, w2: 1 });
  expect(await after('undo', 'redo', 'redo')).toEqual({ first: 2, w2: 1 });
  expect(await after('undo', 'undo')).toEqual({ first: 1 });
});

test('undo passes over a question whose dataset is in the trash, until it is restored', async () => {
  const core = openCore();
  await write(core, 'Who bakes?', CAFE, 'Zoë', 'w1');
  const { datasetId: id } = await write(core, 'Who bakes?', CAFE, 'Zoë', 'w2');
  await core.call('items.delete', { kind: 'dataset', id });
  expect((await core.call('annotations.undo', {})).label).toBe('Add a question to w1');
  await core.call('items.restore', { kind: 'dataset', id });
  expect(await sizes(core)).toEqual([['w2', 1]]);
  await core.call('annotations.undo', {});
  expect(await sizes(core)).toEqual([]);
});

test('a dataset does not change from the moment that a training or a prediction starts on it', async () => {
  const core = openCore();
  const from = await writeTinyModel(join(tempFolder(), 'tiny'), { config: { n_layers: 1 } });
  const { datasetId } = await write(core, 'Who rebuilt it?', MILL, 'Otto');
  const training = trainModel(core.workspace, { from, datasetId, name: 'm', settings: { maxSteps: 1 } }, quietJob());
  const copy = await write(core, 'Who bakes?', CAFE, 'Zoë');
  await training;
  expect(copy.dataset).toBe('mine-2');

  let added;
  await core.run('predict', { models: [from], datasetId: copy.datasetId, name: 'run' }, ({ progress }) => {
    if (progress?.phase?.startsWith('Loading')) added ??= write(core, 'Who sells?', CAFE, 'Otto');
  });
  await added;
  expect((await sizes(core)).map(([, questions]) => questions)).toEqual([1, 2, 3]);
});
