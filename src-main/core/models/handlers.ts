import type { modelCalls, modelJobs } from '../../contract/models.ts';
import type { Handlers } from '../jobs/define.ts';
import type { Runners } from '../jobs/runner.ts';
import { requireDataset } from '../workspace/items.ts';
import { askModels } from './ask.ts';
import { getModel, listModels, requireModel } from './models.ts';
import { predictRun } from './predict.ts';
import { inspectModel, locateModel, resolveModel } from './resolve.ts';
import { trainModel } from './train.ts';

export const modelHandlers: Handlers<typeof modelCalls> = {
  'models.list': (workspace) => listModels(workspace),
  'models.get': (workspace, { id }) => getModel(workspace, id),
  'models.inspect': (workspace, { model }) => inspectModel(workspace, model),
  'models.ask': askModels,
};

export const modelRunners: Runners<typeof modelJobs> = {
  train: {
    heavy: true,
    makes: ({ name }) => [{ kind: 'model', name }],
    check: (workspace, { from }) => locateModel(workspace, from),
    title: (workspace, { name, datasetId }) => `Train ${name} on ${requireDataset(workspace, datasetId).name}`,
    run: async (workspace, input, job) => requireModel(workspace, (await trainModel(workspace, input, job)).id),
  },
  predict: {
    heavy: true,
    makes: ({ name }) => [{ kind: 'run', name }],
    check(workspace, { models }) {
      for (const model of models) locateModel(workspace, model);
    },
    title: (workspace, { name, datasetId }) => `Predict ${name} on ${requireDataset(workspace, datasetId).name}`,
    run: predictRun,
  },
  'download-model': {
    heavy: false,
    title: (workspace, { model }) => `Download ${locateModel(workspace, model).name}`,
    run: async (workspace, { model }, job) => (await resolveModel(workspace, model, job)).source,
  },
};
