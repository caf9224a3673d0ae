import { expect, test } from 'vitest';
import { Worker } from '../../../src-main/core/jobs/worker.ts';
import { predictRun } from '../../../src-main/core/models/predict.ts';
import { trainModel } from '../../../src-main/core/models/train.ts';
import { lineageWorkspace } from '../../support/lineage.ts';
import { cellOf } from '../../support/report.ts';
import { addDataset, digitPassages, quietJob, trainingWorkspace } from '../../support/training.ts';
import { atEnd, cli } from '../../support/workspace.ts';

test("a run is marked on the set that picked its checkpoint or an ancestor's, even once the model is deleted", async () => {
  const { core, from, datasetId, validationId } = await trainingWorkspace();
  const worker = new Worker();
  atEnd(() => worker.stop());
  const train = (name, more) =>
    trainModel(core.workspace, { name, datasetId, settings: { maxSteps: 1 }, ...more }, quietJob(), { worker });
  const predict = async (name, model, on = validationId) =>
    (await predictRun(core.workspace, { name, models: [model], datasetId: on }, quietJob(), { worker })).id;
  const picked = await train('picked', { from, validationId });
  const child = await train('child', { from: picked.id });
  const runIds = [await predict('start', from), await predict('picked', picked.id), await predict('child', child.id)];
  const elsewhere = await predict('elsewhere', picked.id, datasetId);
  const both = { name: 'mean', models: [from, picked.id], datasetId: validationId };
  const mean = await predictRun(core.workspace, both, quietJob(), { worker });
  const vote = await core.run('vote', { name: 'vote', runIds });
  await core.call('items.delete', { kind: 'model', id: child.id });

  const sections = ['verdicts', 'scores'];
  const [verdicts, scores] = await core.call('report.sections', { selection: { runIds }, sections });
  expect(verdicts.warnings[0]).toMatch(/checkpoint behind picked \(1 tried\), child \(1 tried\), so/);
  expect(cellOf(scores, 'Scores', 'child', 'Run').aside).toMatch(/picked on this set/);
  const other = await core.call('report.comparison', { selection: { runIds: [elsewhere] } });
  expect(other.scores.elsewhere.pickedCheckpoint).toBe(false);

  const marked = async (id) => (await core.call('runs.score', { id })).pickedCheckpoint;
  expect(await Promise.all([runIds[0], elsewhere, mean.id, vote.id].map(marked))).toEqual([false, false, true, true]);
  expect((await cli(core.workspace.folder, ['score', 'vote'])).json.pickedCheckpoint).toBe(true);
  const kept = async (kind, id) => (await core.call('items.dependents', { kind, id })).kept.map(({ name }) => name);
  expect(await kept('model', picked.id)).toEqual(['picked', 'elsewhere', 'mean']);
  expect(await kept('run', runIds[0])).toEqual(['vote']);
});

test('a verdict allows for every checkpoint that the same questions picked among, under whatever name', async () => {
  const { core, from, datasetId, validationId, train, predict } = await lineageWorkspace();
  const picking = (maxSteps) => ({ validationId, settings: { maxSteps, evalEvery: 8, learningRate: 0.01 } });
  const first = await train(datasetId, picking(24));
  const second = await train(datasetId, { ...picking(16), from: first });
  const larger = await addDataset(core, 'larger', [...digitPassages('a', 15), ...digitPassages('an', 25)]);
  const runIds = [await predict(from, larger), await predict(first, larger), await predict(second, larger)];
  const { scores } = await core.call('report.comparison', { selection: { runIds } });
  expect(Object.values(scores).map(({ checkpointsTried }) => checkpointsTried)).toEqual([0, 3, 6]);

  const { pairs } = await core.call('report.comparison', { selection: { runIds: [runIds[0], runIds[2]] } });
  expect(pairs[0].f1.delta).toBeGreaterThan(0);
  expect(pairs[0].f1.correctedP / pairs[0].f1.p).toBeCloseTo(6);
});
