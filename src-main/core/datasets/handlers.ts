import { basename } from 'node:path';
import type { datasetCalls, datasetJobs } from '../../contract/datasets.ts';
import { readCorrections } from '../../store/corrections.ts';
import { listDatasets } from '../../store/datasets.ts';
import type { Handlers } from '../jobs/define.ts';
import type { Runners } from '../jobs/runner.ts';
import { requireDataset } from '../workspace/items.ts';
import { catalogueEntries, fetchCatalogue } from './catalogue.ts';
import { exportDataset } from './export.ts';
import { checkSplitNames, splitDataset } from './split.ts';

export const datasetHandlers: Handlers<typeof datasetCalls> = {
  'datasets.list': ({ db }) => listDatasets(db),
  'datasets.get': (workspace, { id }) => requireDataset(workspace, id),
  'datasets.corrections': ({ db }, { id }) => readCorrections(db, id).size,
  'datasets.preview': async (workspace, { files }) => {
    const { previewFiles } = await import('./preview.ts');
    return previewFiles(workspace, files);
  },
};

export const datasetRunners: Runners<Omit<typeof datasetJobs, 'datasets.import'>> = {
  'datasets.fetch': {
    heavy: false,
    makes: ({ name }) => [{ kind: 'dataset', name }],
    check: (_workspace, { keys }) => catalogueEntries(keys),
    title: (_workspace, { name }) => `Download ${name}`,
    run: fetchCatalogue,
  },
  'datasets.export': {
    heavy: false,
    title: (workspace, { datasetId, file }) =>
      `Export ${requireDataset(workspace, datasetId).name} to ${basename(file)}`,
    run: exportDataset,
  },
  'datasets.split': {
    heavy: false,
    makes: ({ names }) => names.map((name) => ({ kind: 'dataset', name })),
    check: (workspace, { names }) => checkSplitNames(workspace, names),
    title: (workspace, { datasetId }) => `Split ${requireDataset(workspace, datasetId).name}`,
    run: splitDataset,
  },
};
