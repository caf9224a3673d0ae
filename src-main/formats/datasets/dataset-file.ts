/** Reads and writes a dataset's file, whatever its format. */
import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import type { NotedPassage } from '../../contract/datasets.ts';
import type { ColumnMapping, DatasetFormat, TableOptions } from '../../contract/formats.ts';
import { recognise, requireOneSheet, type Recognised } from '../recognise.ts';
import type { Source } from '../source.ts';
import { mapColumns, predictionColumns } from '../tables/columns.ts';
import { writeDelimited } from '../tables/delimited.ts';
import { writeFileAtomic, type ExportPath } from '../write-file.ts';
import { hasAnswer, settleQuestions, type FileFacts, type GivenPassage, type Outgoing } from './given.ts';
import { writeHaystack } from './haystack.ts';
import { writeLabelStudio } from './label-studio.ts';
import { writeMrqa } from './mrqa.ts';
import { mappingProblem, readRows, usedColumns, writeJsonRows } from './rows.ts';
import { writeSquad } from './squad.ts';

export interface DatasetFile extends FileFacts {
  source: Source;
  format: DatasetFormat;
  /** Of a table. */
  columns?: ColumnMapping;
  unusedColumns: string[];
  /** Passages whose file names no domain get this one. With `sample`, it reads no further than it is asked to. */
  passages(domain: string, sample?: boolean): AsyncIterable<NotedPassage>;
}

const ANSWERS_ONLY = 'has no questions or passages. If it holds answers by id, import it as predictions';

export function holdsPredictions(found: Recognised, chosen?: ColumnMapping): boolean {
  if (found.layout !== 'table') return found.layout === 'by-id';
  const { headers } = found.table;
  return predictionColumns(headers) !== undefined && mappingProblem(headers, mapColumns(headers, chosen)) !== undefined;
}

export async function openDatasetFile(
  source: Source,
  options: TableOptions = {},
  known?: Recognised,
): Promise<DatasetFile> {
  const found = known ?? (await recognise(source, options));
  if (found.layout === 'by-id') throw source.error(ANSWERS_ONLY);
  const file: DatasetFile = { source, format: found.format, unusedColumns: [], passages };
  let read: () => AsyncIterable<GivenPassage>;
  if (found.layout === 'passages') read = () => found.read(source, file);
  else {
    const { table } = found;
    const columns = mapColumns(table.headers, options.columns);
    const problem = mappingProblem(table.headers, columns);
    if (problem) throw source.error(!columns.question && predictionColumns(table.headers) ? ANSWERS_ONLY : problem);
    if (!known) requireOneSheet(source, table);
    const used = usedColumns(table.headers, columns);
    Object.assign(file, { columns, unusedColumns: table.headers.filter((header) => !used.includes(header)) });
    read = () => readRows(source, table, columns);
  }

  /** A second reading, which nearly always ends at the first question. */
  async function holdsAnswers(): Promise<boolean> {
    for await (const { questions } of read()) if (questions.some(hasAnswer)) return true;
    return false;
  }

  async function* passages(domain: string, sample = false): AsyncGenerator<NotedPassage> {
    let isLabelled: boolean | undefined = sample ? false : undefined;
    let questions = 0;
    for await (const given of read()) {
      if (given.questions.some(hasAnswer)) isLabelled = true;
      // No answer means "unanswerable" only in a file that has answers.
      else if (given.questions.some(({ state }) => !state)) isLabelled ??= await holdsAnswers();
      if (given.questions.some(({ scoring }) => scoring === 'squad2')) file.scoring = 'squad2';
      questions += given.questions.length;
      yield {
        domain: given.domain || domain,
        title: given.title ?? '',
        text: given.text,
        questions: settleQuestions(given, isLabelled ? 'unanswerable' : 'unlabelled'),
        file: source.path,
      };
    }
    if (questions === 0) throw source.error('holds no question');
  }
  return file;
}

type Chunks = AsyncIterable<string | Uint8Array>;

const WRITERS: Record<DatasetFormat, (dataset: Outgoing) => Chunks | Promise<Chunks>> = {
  squad: writeSquad,
  mrqa: writeMrqa,
  jsonl: writeJsonRows,
  parquet: async (dataset) => (await import('../tables/parquet.ts')).writeParquet(dataset),
  'label-studio': writeLabelStudio,
  haystack: writeHaystack,
  csv: (dataset) => writeDelimited(dataset, ','),
  tsv: (dataset) => writeDelimited(dataset, '\t'),
  xlsx: async (dataset) => (await import('../tables/xlsx.ts')).writeWorkbook(dataset),
};

/** A text format is gzipped when the path ends in `.gz`. */
export async function writeDatasetFile(
  path: ExportPath,
  format: DatasetFormat,
  dataset: Outgoing,
  signal: AbortSignal,
): Promise<void> {
  const chunks = await WRITERS[format](dataset);
  const isPacked = /\.gz$/i.test(path) && format !== 'parquet' && format !== 'xlsx';
  await writeFileAtomic(path, isPacked ? pipeline(Readable.from(chunks), createGzip(), () => {}) : chunks, signal);
}
