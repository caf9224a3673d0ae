import { Worker } from '../../src-main/core/jobs/worker.ts';
import { predictRun } from '../../src-main/core/models/predict.ts';
import { trainModel } from '../../src-main/core/models/train.ts';
import { quietJob, trainingWorkspace } from './training.ts';
import { atEnd } from './workspace.ts';

/** A training workspace with quick ways to train for one step and to predict, in one worker. Both give an id. */
export async function lineageWorkspace() {
  const bench = await trainingWorkspace();
  const { workspace } = bench.core;
  const worker = new Worker();
  atEnd(() => worker.stop());
  let made = 0;
  return {
    ...bench,
    async train(datasetId, more = {}) {
      const input = { name: `model ${++made}`, from: bench.from, datasetId, settings: { maxSteps: 1 }, ...more };
      return (await trainModel(workspace, input, quietJob(), { worker })).id;
    },
    async predict(models, datasetId, name = `run ${++made}`) {
      return (await predictRun(workspace, { name, models: [models].flat(), datasetId }, quietJob(), { worker })).id;
    },
  };
}
