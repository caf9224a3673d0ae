import { basename } from 'node:path';
import type { datasetJobs, predictionFileJobs } from '../../contract/datasets.ts';
import type { refusalCalls, refusalJobs } from '../../contract/refusals.ts';
import type { runJobs, runCalls } from '../../contract/runs.ts';
import type { scoringJobs } from '../../contract/scoring.ts';
import { listRuns } from '../../store/runs.ts';
import type { Handlers } from '../jobs/define.ts';
import type { Runners } from '../jobs/runner.ts';
import { findItem, requireDataset } from '../workspace/items.ts';
import { exportPredictions } from './export.ts';
import { importDatasetWithRuns, importPredictions } from './import.ts';
import { refusalHandlers, refusalRunners } from './refusals.ts';
import { scoringRunners } from './rescore.ts';
import { voteRunner } from './vote.ts';

export const runHandlers: Handlers<typeof runCalls & typeof refusalCalls> = {
  ...refusalHandlers,
  'runs.list': ({ db }, filter) => listRuns(db, filter),
};

type ImportJobs = Pick<typeof datasetJobs, 'datasets.import'> & typeof predictionFileJobs;

export const runRunners: Runners<ImportJobs & typeof runJobs & typeof refusalJobs & typeof scoringJobs> = {
  // A dataset's table may hold runs too.
  'datasets.import': {
    heavy: false,
    makes: ({ name }) => [{ kind: 'dataset', name }],
    title: (_workspace, { name }) => `Import ${name}`,
    run: importDatasetWithRuns,
  },
  'predictions.import': {
    heavy: false,
    makes: ({ name }) => [{ kind: 'run', name }],
    title: (workspace, { datasetId, name }) =>
      `Import predictions ${name} on ${requireDataset(workspace, datasetId).name}`,
    run: importPredictions,
  },
  'predictions.export': {
    heavy: false,
    title: (workspace, { runId, file }) => `Export ${findItem(workspace, 'run', runId).name} to ${basename(file)}`,
    run: exportPredictions,
  },
  vote: voteRunner,
  ...refusalRunners,
  ...scoringRunners,
};
