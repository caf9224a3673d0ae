import type { modelCalls, modelJobs } from '../../contract/models.ts';
import type { startCalls } from '../../contract/starts.ts';
import type { trainingCalls, trainingJobs } from '../../contract/trainings.ts';
import type { Handlers } from '../jobs/define.ts';
import type { Runners } from '../jobs/runner.ts';
import { requireDataset, requireRun } from '../workspace/items.ts';
import { askModels } from './ask.ts';
import { predictBeforeAndAfter, runsBeforeAndAfter } from './before-and-after.ts';
import { expectedTimes } from './expected-time.ts';
import { checkData, checkModel, checkName } from './form-checks.ts';
import { inspectModel, listStarts } from './inspect.ts';
import { getModel, listModels, requireModel } from './models.ts';
import { predictRun } from './predict.ts';
import { locateModel, resolveModel } from './resolve.ts';
import { discardSavedWork, keepBest, listSavedWork, trainInJob } from './saved-work.ts';
import { suggestPrediction, suggestTraining } from './suggest.ts';
import { testSetOf } from './test-set.ts';

export const modelHandlers: Handlers<typeof modelCalls> = {
  'models.list': (workspace) => listModels(workspace),
  'models.get': (workspace, { id }) => getModel(workspace, id),
  'models.inspect': (workspace, { model, askHub }) => inspectModel(workspace, model, { askHub }),
  'models.ask': askModels,
};

export const startHandlers: Handlers<typeof startCalls> = {
  'models.starts': listStarts,
  'models.times': expectedTimes,
};

export const modelRunners: Runners<typeof modelJobs> = {
  train: {
    heavy: true,
    resumable: true,
    makes: ({ name }) => [{ kind: 'model', name }],
    check(workspace, { from, teacherRunId }) {
      locateModel(workspace, from);
      if (teacherRunId !== undefined) requireRun(workspace, teacherRunId);
    },
    title: (workspace, { name, datasetId }) => `Train ${name} on ${requireDataset(workspace, datasetId).name}`,
    run: async (workspace, input, job) => requireModel(workspace, (await trainInJob(workspace, input, job)).id),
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

export const trainingHandlers: Handlers<typeof trainingCalls> = {
  'trainings.saved': listSavedWork,
  'trainings.keep': keepBest,
  'trainings.discard': discardSavedWork,
  'trainings.suggest': suggestTraining,
  'predictions.suggest': suggestPrediction,
  'trainings.checkName': checkName,
  'trainings.checkData': checkData,
  'trainings.checkModel': checkModel,
  'models.testSet': (workspace, { modelId }) => testSetOf(workspace, modelId, workspace.stopping),
  'runs.beforeAndAfter': runsBeforeAndAfter,
};

export const trainingRunners: Runners<typeof trainingJobs> = {
  'did-it-help': {
    heavy: true,
    title: (workspace, { modelId }) => `Compare ${requireModel(workspace, modelId).name} with its starting model`,
    run: predictBeforeAndAfter,
  },
};
