import { expect, test } from 'vitest';
import { Worker } from '../../../../src-main/core/jobs/worker.ts';
import { predictRun } from '../../../../src-main/core/models/predict.ts';
import { trainModel } from '../../../../src-main/core/models/train.ts';
import { cellOf } from '../../../support/report.ts';
import { quietJob, trainingWorkspace } from '../../../support/training.ts';
import { atEnd, cli } from '../../../support/workspace.ts';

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
  expect(verdicts.warnings[0]).toMatch(/checkpoint behind picked, child, so/);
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
