import { annotationTables } from './annotations.ts';
import { datasetTables } from './datasets.ts';
import { experimentTables } from './experiments.ts';
import { lineageTables } from './lineage.ts';
import { modelTables } from './models.ts';
import { runTables } from './runs.ts';
import { workspaceTables } from './workspace.ts';

export const format1 = [
  // In the order that tables refer to each other.
  workspaceTables,
  datasetTables,
  modelTables,
  runTables,
  annotationTables,
  lineageTables,
  experimentTables,
].join('\n');
