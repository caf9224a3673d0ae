import type { modelCalls, modelJobs } from '../../contract/models.ts';
import { requireDataset } from '../datasets/create.ts';
import type { Handlers, Runners } from '../define.ts';
import { requireFreeName } from '../items.ts';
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
    title(workspace, { name, from, datasetId }) {
      requireFreeName(workspace, 'model', name);
      locateModel(workspace, from);
      return `Train ${name} on ${requireDataset(workspace, datasetId).name}`;
    },
    run: async (workspace, input, job) => requireModel(workspace, (await trainModel(workspace, input, job)).id),
  },
  predict: {
    heavy: true,
    title(workspace, { name, models, datasetId }) {
      requireFreeName(workspace, 'run', name);
      for (const model of models) locateModel(workspace, model);
      return `Predict ${name} on ${requireDataset(workspace, datasetId).name}`;
    },
    run: predictRun,
  },
  'download-model': {
    heavy: false,
    title: (workspace, { model }) => `Download ${locateModel(workspace, model).name}`,
    run: async (workspace, { model }, job) => (await resolveModel(workspace, model, job)).source,
  },
};
