/** Opens a file as a dataset or as predictions, or says why it is not what the user took it for. */
import type { ColumnMapping, FileOptions } from '../../contract/formats.ts';
import { readDataset, type DatasetFile } from '../datasets/read.ts';
import { mappingProblem, rowColumns } from '../datasets/row-columns.ts';
import { predictionColumns, runMapping } from '../predictions/columns.ts';
import type { PredictionFile } from '../predictions/given.ts';
import { readById, readPredictionRows } from '../predictions/read.ts';
import type { Source } from '../source.ts';
import { requireOneSheet, type Table } from '../tables/table.ts';
import { recognise, type Recognised } from './recognise.ts';

const ANSWERS_ONLY = 'has no questions or passages. If it holds answers by id, import it as predictions';

export interface OpenDataset extends DatasetFile {
  /** The columns of its table that hold models' answers. */
  runs: PredictionFile[];
}

const rowPredictions = (source: Source, table: Table, columns: ColumnMapping): PredictionFile => ({
  source,
  columns,
  predictions: () => readPredictionRows(source, table, columns),
});

export async function openDatasetFile(
  source: Source,
  options: FileOptions = {},
  known?: Recognised,
): Promise<OpenDataset> {
  const found = known ?? (await recognise(source, options));
  if (found.layout === 'by-id') throw source.error(ANSWERS_ONLY);
  if (found.layout === 'passages') {
    if (options.runs?.length) throw source.error('is not a table, so it has no columns to make runs of');
    return Object.assign(readDataset(source, found, options), { runs: [] });
  }
  const { table } = found;
  const columns = await rowColumns(table, options);
  const problem = mappingProblem(table.headers, columns);
  if (problem) {
    const isAnswers = !columns.mapping.question && !(await predictionColumns(table)).problem;
    throw source.error(isAnswers ? ANSWERS_ONLY : problem);
  }
  if (!known) requireOneSheet(source, table);
  const runs = await Array.fromAsync(columns.runs, async (header) =>
    rowPredictions(source, table, await runMapping(table, columns, header)),
  );
  return Object.assign(readDataset(source, { ...found, columns }, options), { runs });
}

export async function openPredictions(
  source: Source,
  options: FileOptions = {},
  known?: Recognised,
): Promise<PredictionFile> {
  const found = known ?? (await recognise(source, options));
  if (found.layout === 'by-id') return { source, predictions: () => readById(source) };
  if (found.layout === 'passages') throw source.error('is a dataset, not predictions. Import it as a dataset');
  const { table } = found;
  const { mapping, problem } = await predictionColumns(table, options.columns);
  if (problem) throw source.error(problem);
  if (!known) requireOneSheet(source, table);
  return rowPredictions(source, table, mapping);
}
