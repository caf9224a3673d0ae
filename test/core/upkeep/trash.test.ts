import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addDataset, digitPassages, trainingWorkspace } from '../../support/training.ts';
import { cli, openCore } from '../../support/workspace.ts';

const names = async (core, call) => (await core.call(call, {})).map(({ name }) => name);

async function annotatedSample() {
  const core = openCore();
  const { devId } = await core.run('sample.load', {});
  const questionId = await core.call('annotations.find', { datasetId: devId, key: 'fables-dev-1a' });
  await core.call('annotations.note', { questionId, text: 'Look again' });
  return { core, dev: { kind: 'dataset', id: devId }, questionId };
}

test('deleting says what depends on a dataset, and restoring brings all of it back', async () => {
  const { core, dev, questionId } = await annotatedSample();
  await core.run('augment', { datasetId: dev.id, name: 'more', recipe: { techniques: ['swap'] } });
  await core.call('items.delete', { kind: 'run', id: core.idOf('run', 'sample-base') });
  const before = await core.call('annotations.get', { questionId });

  expect((await cli(core.workspace.folder, ['delete', 'dataset', 'sample-dev'])).json).toMatchObject({
    runsTaken: ['sample-tuned'],
    annotations: 1,
    kept: [{ kind: 'dataset', name: 'more' }],
  });
  expect(await names(core, 'datasets.list')).toEqual(['sample-train', 'more']);
  expect(await names(core, 'runs.list')).toEqual([]);

  await core.call('items.rename', { kind: 'dataset', id: core.idOf('dataset', 'more'), name: 'sample-dev' });
  expect(await core.call('items.restore', dev)).toBe('sample-dev-2');
  expect(await names(core, 'runs.list')).toEqual(['sample-tuned']);
  expect(await names(core, 'trash.list')).toEqual(['sample-base']);
  expect(await core.call('annotations.get', { questionId })).toEqual(before);
});

test('restoring a run brings its dataset back', async () => {
  const { core, dev } = await annotatedSample();
  const id = core.idOf('run', 'sample-base');
  await core.call('items.delete', dev);
  await core.call('items.restore', { kind: 'run', id });
  expect((await core.call('runs.score', { id })).questions).toBe(60);
});

test('a name that is taken is refused', async () => {
  const { core, dev } = await annotatedSample();
  await expect(core.call('items.rename', { ...dev, name: 'sample-train' })).rejects.toThrow('exists already');
});

test('emptying the trash frees rows and checkpoints, and keeps what was made from them', async () => {
  const { core, from, datasetId, validationId } = await trainingWorkspace();
  const model = await core.run('train', { name: 'tuned', from, datasetId, settings: { maxSteps: 1 } });
  const run = await core.run('predict', { name: 'after', models: [model.id], datasetId: validationId });
  await core.call('items.delete', { kind: 'model', id: model.id });
  await core.call('items.delete', { kind: 'dataset', id: datasetId });
  expect(existsSync(model.checkpoint)).toBe(true);

  expect(await core.call('trash.empty', {})).toBe(2);
  expect(existsSync(model.checkpoint)).toBe(false);
  expect(core.workspace.db.prepare('SELECT count(*) FROM questions').pluck().get()).toBe(20);
  expect((await core.call('runs.score', { id: run.id })).questions).toBe(20);
});

test('a large dataset goes in many transactions, and a closed workspace goes on with it when it is opened', async () => {
  const core = openCore();
  const id = await addDataset(core, 'large', digitPassages('the', 20_000));
  await core.call('items.delete', { kind: 'dataset', id });
  const count = ({ workspace }, table) => workspace.db.prepare(`SELECT count(*) FROM ${table}`).pluck().get();
  const emptying = core.call('trash.empty', {});
  expect(count(core, 'questions')).toBeGreaterThan(0);
  expect(await names(core, 'trash.list')).toEqual([]);
  await core.close();
  await emptying;

  const again = openCore(core.workspace.folder);
  await again.tidy();
  for (const table of ['datasets', 'passages', 'questions', 'question_search']) expect(count(again, table)).toBe(0);
});

test('the files of a checkpoint whose pruning was cut off go at the next opening', async () => {
  const { core, from, datasetId } = await trainingWorkspace();
  const { checkpoint } = await core.run('train', { name: 'tuned', from, datasetId, settings: { maxSteps: 1 } });
  core.workspace.db.exec('UPDATE models SET bytes = 0');
  await core.close();
  openCore(core.workspace.folder);
  expect(existsSync(checkpoint)).toBe(false);
});
