import { expect, test } from 'vitest';
import { predictRun } from '../../../src-main/core/models/predict.ts';
import { trainModel } from '../../../src-main/core/models/train.ts';
import { Worker } from '../../../src-main/core/worker.ts';
import { cellOf } from '../../support/report.ts';
import { quietJob, trainingWorkspace } from '../../support/training.ts';
import { atEnd } from '../../support/workspace.ts';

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
  await core.call('items.delete', { kind: 'model', id: child.id });

  const sections = ['verdicts', 'scores'];
  const [verdicts, scores] = await core.call('report.sections', { selection: { runIds }, sections });
  expect(verdicts.warnings[0]).toMatch(/checkpoint behind picked, child, so/);
  expect(cellOf(scores, 'Scores', 'child', 'Run').aside).toMatch(/picked on this set/);
  const other = await core.call('report.comparison', { selection: { runIds: [elsewhere] } });
  expect(other.scores.elsewhere.pickedCheckpoint).toBe(false);
});
