import type { datasetCalls } from '../../contract/datasets.ts';
import { listDatasets } from '../../store/datasets.ts';
import type { Handlers } from '../define.ts';
import { requireDataset } from './create.ts';

export const datasetHandlers: Handlers<typeof datasetCalls> = {
  'datasets.list': ({ db }) => listDatasets(db),
  'datasets.get': (workspace, { id }) => requireDataset(workspace, id),
};
