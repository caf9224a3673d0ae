import { expect, test } from 'vitest';
import { freeName, together } from '../../../src-main/core/workspace/items.ts';
import { addDataset, digitPassages, trainingWorkspace } from '../../support/training.ts';
import { cli, openCore } from '../../support/workspace.ts';

/** Pauses the job before it can start. */
function paused({ queue, workspace }, kind, input) {
  return workspace.write('job', () => {
    const { id } = queue.add(kind, input, { lasting: true });
    workspace.db.prepare(`UPDATE jobs SET state = 'paused' WHERE id = ?`).run(id);
    return id;
  });
}

const names = async (core) => (await core.call('datasets.list', {})).map(({ name }) => name);

test('a waiting job keeps its name from jobs, renames, restores and suggestions of any process', async () => {
  const { core, from, datasetId, validationId } = await trainingWorkspace();
  const other = openCore(core.workspace.folder);
  const old = { kind: 'dataset', id: await addDataset(core, 'noisy', digitPassages('an', 3)) };
  await core.call('items.delete', old);
  const id = paused(core, 'robustness', { name: 'noisy', datasetId, models: [from] });

  const taken = `is being made by job ${id}`;
  await expect(other.run('augment', { name: 'noisy', datasetId })).rejects.toThrow(taken);
  const rename = () => other.call('items.rename', { kind: 'dataset', id: validationId, name: 'noisy' });
  await expect(rename()).rejects.toThrow(taken);
  expect(await other.call('items.restore', old)).toBe('noisy-2');
  expect(freeName(other.workspace, 'dataset', 'noisy')).toBe('noisy-3');
  expect(freeName(other.workspace, 'run', 'noisy')).toBe('noisy');

  await other.call('jobs.cancel', { id });
  await rename();
  await expect(core.call('jobs.resume', { id })).rejects.toThrow('exists already');
});

test('what a waiting job reads cannot be deleted until the job is cancelled', async () => {
  const { core, from, datasetId, validationId } = await trainingWorkspace();
  const spare = await addDataset(core, 'spare', digitPassages('an', 3));
  const id = paused(core, 'train', { name: 'tuned', from, datasetId, validationId });
  const remove = (name, ...more) => cli(core.workspace.folder, ['delete', 'dataset', name, ...more]);

  expect((await remove('val', '--dry-run')).json.jobs).toMatchObject([{ id, state: 'paused' }]);
  expect(await remove('train')).toMatchObject({ status: 1, stderr: expect.stringContaining(`Job ${id}`) });
  await core.call('items.delete', { kind: 'dataset', id: spare });
  await core.call('jobs.cancel', { id });
  await core.call('items.delete', { kind: 'dataset', id: datasetId });
  expect(await names(core)).toEqual(['val']);
});

test('a model that a job knows by its name can be neither deleted nor renamed; by its id, it can be renamed', async () => {
  const { core, from, datasetId } = await trainingWorkspace();
  const { id } = await core.run('train', { name: 'tuned', from, datasetId, settings: { maxSteps: 1 } });
  const model = { kind: 'model', id };
  const byName = paused(core, 'predict', { name: 'a', models: ['tuned'], datasetId });
  await expect(core.call('items.delete', model)).rejects.toThrow('cannot be deleted yet');
  await expect(core.call('items.rename', { ...model, name: 'other' })).rejects.toThrow('cannot be renamed yet');

  await core.call('jobs.cancel', { id: byName });
  const byId = paused(core, 'predict', { name: 'a', models: [id], datasetId });
  await expect(core.call('items.delete', model)).rejects.toThrow('cannot be deleted yet');
  await core.call('items.rename', { ...model, name: 'other' });
  await core.call('jobs.resume', { id: byId });
  expect((await core.call('jobs.wait', { id: byId })).state).toBe('done');
});

test('a dataset cannot take a run to the trash that a waiting job reads', async () => {
  const core = openCore();
  const { devId } = await core.run('sample.load', {});
  paused(core, 'vote', { name: 'both', runIds: (await core.call('runs.list', {})).map(({ id }) => id) });
  await expect(core.call('items.delete', { kind: 'dataset', id: devId })).rejects.toThrow('Combine 2 runs');
});

test('items that are made together are listed only at the end, and all go if one fails', async () => {
  const core = openCore();
  const makeTwo = (count) =>
    together(core.workspace, async () => {
      await addDataset(core, 'first', digitPassages('the', 3));
      expect(await names(core)).toEqual([]);
      await addDataset(core, 'second', digitPassages('a', count));
    });
  await expect(makeTwo(0)).rejects.toThrow('no question');
  await makeTwo(3);
  expect(await names(core)).toEqual(['first', 'second']);
});
