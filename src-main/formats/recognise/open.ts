/** Opens a file as a dataset or as predictions, or says why it is not what the user took it for. */
import type { ColumnMapping, FileOptions } from '../../contract/formats.ts';
import type { Prediction } from '../../domain/types.ts';
import { readDataset, type DatasetFile } from '../datasets/read.ts';
import { mappingProblem } from '../datasets/row-columns.ts';
import { readById, readPredictionRows } from '../predictions/read.ts';
import type { Source } from '../source.ts';
import { mapColumns, predictionColumns } from '../tables/columns.ts';
import type { Table } from '../tables/table.ts';
import { recognise, type Recognised } from './recognise.ts';

const ANSWERS_ONLY = 'has no questions or passages. If it holds answers by id, import it as predictions';

/** Refuses to choose silently among sheets that could each be meant. */
export function requireOneSheet(source: Source, { sheets }: Table): void {
  if (!sheets?.rivals.length) return;
  throw source.error(
    `has several sheets that could be meant: ${sheets.rivals.join(', ')}. Choose one in the import dialog, or with --sheet`,
  );
}

export function holdsPredictions(found: Recognised, chosen?: ColumnMapping): boolean {
  if (found.layout !== 'table') return found.layout === 'by-id';
  const { headers } = found.table;
  return predictionColumns(headers) !== undefined && mappingProblem(headers, mapColumns(headers, chosen)) !== undefined;
}

export async function openDatasetFile(
  source: Source,
  options: FileOptions = {},
  known?: Recognised,
): Promise<DatasetFile> {
  const found = known ?? (await recognise(source, options));
  if (found.layout === 'by-id') throw source.error(ANSWERS_ONLY);
  if (found.layout === 'table') {
    const { headers } = found.table;
    const columns = mapColumns(headers, options.columns);
    const problem = mappingProblem(headers, columns);
    if (problem) throw source.error(!columns.question && predictionColumns(headers) ? ANSWERS_ONLY : problem);
    if (!known) requireOneSheet(source, found.table);
  }
  return readDataset(source, found, options);
}

/** The file's predictions in order, repeats included. */
export async function openPredictions(
  source: Source,
  options: FileOptions = {},
  known?: Recognised,
): Promise<AsyncIterable<Prediction>> {
  const found = known ?? (await recognise(source, options));
  if (found.layout === 'by-id') return readById(source);
  if (found.layout === 'passages') throw source.error('is a dataset, not predictions. Import it as a dataset');
  const { table } = found;
  const columns = predictionColumns(table.headers);
  if (!columns) {
    const headers = table.headers.slice(0, 20).map((header) => header.slice(0, 40));
    throw source.error(
      `does not hold predictions: it needs a header with the columns Id and Predicted, but has ${headers.join(', ')}`,
    );
  }
  if (!known) requireOneSheet(source, table);
  return readPredictionRows(source, table, columns);
}
