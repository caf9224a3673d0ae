import { basename, dirname } from 'node:path';
import type { FileContent, FilePreview, PreviewedFile, TablePreview } from '../../contract/datasets.ts';
import { toFailure } from '../../contract/errors.ts';
import type { NotedQuestion } from '../../domain/types.ts';
import { mappingProblem, rowColumns } from '../../formats/datasets/row-columns.ts';
import { EncodingError } from '../../formats/decode.ts';
import { isPipelineOutput, predictionColumns } from '../../formats/predictions/columns.ts';
import { isBareSpan } from '../../formats/predictions/settle.ts';
import { openDatasetFile, openPredictions } from '../../formats/recognise/open.ts';
import { recognise, type Recognised } from '../../formats/recognise/recognise.ts';
import { Source } from '../../formats/source.ts';
import { firstRows, type Table } from '../../formats/tables/table.ts';
import { take } from '../../formats/take.ts';
import { listDatasets } from '../../store/datasets.ts';
import { freeName } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { stemOf } from './file-names.ts';
import { countMatches } from './matching.ts';

const SHOWN = { rows: 4, examples: 3, cellCharacters: 120, contextCharacters: 90 };
/** Rows that come with their passages take longer to read and to match than ids do. */
const PREDICTIONS_SAMPLED = { ids: 20_000, texts: 1000 };
const QUESTIONS_SAMPLED = 3000;

type Holding<Content extends FileContent> = Extract<FilePreview, { holds: Content }>;

interface Opened {
  file: PreviewedFile;
  source: Source;
  found: Recognised;
}

function cellText(cell: unknown): string {
  const plain = (_key: string, value: unknown): unknown => (typeof value === 'bigint' ? String(value) : value);
  return (typeof cell === 'object' && cell !== null ? JSON.stringify(cell, plain) : String(cell ?? '')).slice(
    0,
    SHOWN.cellCharacters,
  );
}

async function previewTable(table: Table, file: PreviewedFile, readAs: FileContent): Promise<TablePreview> {
  const { headers, sheets } = table;
  const rows = (await firstRows(table)).slice(0, SHOWN.rows);
  const { mapping, runs } =
    readAs === 'dataset'
      ? await rowColumns(table, file)
      : { ...(await predictionColumns(table, file.columns)), runs: [] };
  return {
    headers,
    sheets,
    isDelimited: table.typed && !sheets,
    readAs,
    columns: mapping,
    runs,
    rows: rows.map(({ cells }) => headers.map((header) => cellText(cells[header]))),
  };
}

/** The question with the part of its passage around the first span. */
function example(passage: string, question: NotedQuestion): NotedQuestion & { passage: string } {
  const [{ start, end } = { start: 0, end: SHOWN.contextCharacters }] = question.spans;
  const from = Math.max(0, start - SHOWN.contextCharacters);
  const to = end + SHOWN.contextCharacters;
  const lead = from > 0 ? '…' : '';
  const shift = lead.length - from;
  return {
    ...question,
    meta: undefined,
    passage: lead + passage.slice(from, to) + (to < passage.length ? '…' : ''),
    spans: question.spans.slice(0, 1).map(() => ({ start: start + shift, end: end + shift })),
  };
}

async function previewPredictions(
  workspace: Workspace,
  { file, source, found }: Opened,
): Promise<Holding<'predictions'>> {
  const { columns, predictions } = await openPredictions(source, file, found);
  const read = await take(predictions(), PREDICTIONS_SAMPLED[columns?.question ? 'texts' : 'ids']);
  const sample = [...new Map(read.map((prediction) => [prediction.key ?? prediction, prediction])).values()];
  // Of datasets with the same ids, the smallest is the one that the predictions cover best.
  const matches = listDatasets(workspace.db)
    .filter(({ questions }) => questions > 0)
    .toSorted((a, b) => a.questions - b.questions)
    .map(({ id }) => {
      const { by, found } = countMatches(workspace.db, id, sample);
      return { datasetId: id, ids: found, by };
    })
    .toSorted((a, b) => b.ids - a.ids);
  const examples = sample.slice(0, SHOWN.examples).map(({ key, question, candidates: [best] }) => ({
    name: cellText(key ?? question),
    text: cellText(best && isBareSpan(best) ? `${best.start} to ${best.end}` : best?.text),
    confidence: best?.probability ?? null,
  }));
  const { path } = file;
  const name = freeName(workspace, 'run', stemOf(path));
  return { path, name, holds: 'predictions', sampled: sample.length, matches, examples };
}

async function previewDataset(workspace: Workspace, { file, source, found }: Opened): Promise<Holding<'dataset'>> {
  const opened = await openDatasetFile(source, { columns: file.columns, runs: file.runs }, found);
  const examples = [];
  let seen = 0;
  for await (const { text, questions } of opened.passages('', QUESTIONS_SAMPLED)) {
    for (const question of questions) if (seen++ < SHOWN.examples) examples.push(example(text, question));
  }
  const { path } = file;
  const { format, blanks } = opened;
  const name = freeName(workspace, 'dataset', stemOf(path));
  const folderName = freeName(workspace, 'dataset', basename(dirname(path)) || name);
  return { path, name, folderName, holds: 'dataset', format, examples, blanks, isWhole: seen < QUESTIONS_SAMPLED };
}

/** 'both' is a table of questions with answers that may be one model's. */
async function contentOf({ file, found }: Opened): Promise<FileContent | 'both'> {
  if (found.layout !== 'table') return found.layout === 'by-id' ? 'predictions' : 'dataset';
  if (file.readAs) return file.readAs;
  const { table } = found;
  const dataset = await rowColumns(table, file);
  const { mapping, problem } = await predictionColumns(table, file.columns);
  if (mappingProblem(table.headers, dataset)) {
    if (mapping.question) return problem ? 'dataset' : 'both';
    const hasAnswers = table.headers.length === 2 || dataset.runs.length > 0;
    return !problem || (mapping.id && !mapping.passage && hasAnswers) ? 'predictions' : 'dataset';
  }
  if (problem || dataset.runs.length > 1) return 'dataset';
  if (isPipelineOutput(table.headers)) return 'predictions';
  return dataset.runs.length === 1 ? 'both' : 'dataset';
}

function problemWith(workspace: Workspace, path: string, error: unknown): FilePreview {
  const name = freeName(workspace, 'dataset', stemOf(path));
  const needsEncoding = error instanceof EncodingError;
  return { path, name, holds: 'problem', problem: toFailure(error).message, needsEncoding };
}

/** A table that can be both is predictions when its dataset is there already, or comes with it. */
async function previewFile(workspace: Workspace, file: PreviewedFile, hasDataset: boolean): Promise<FilePreview> {
  let table: TablePreview | undefined;
  try {
    const source = await Source.open(file.path, undefined, file.encoding);
    const opened = { file, source, found: await recognise(source, file) };
    let content = await contentOf(opened);
    if (content === 'both') {
      const { matches, sampled } = await previewPredictions(workspace, opened);
      content = hasDataset || matches[0]?.ids > sampled / 2 ? 'predictions' : 'dataset';
    }
    if (opened.found.layout === 'table') table = await previewTable(opened.found.table, file, content);
    const preview = content === 'dataset' ? previewDataset : previewPredictions;
    return { ...(await preview(workspace, opened)), table };
  } catch (error) {
    return { ...problemWith(workspace, file.path, error), table };
  }
}

export async function previewFiles(workspace: Workspace, files: PreviewedFile[]): Promise<FilePreview[]> {
  const previews = await Array.fromAsync(files, (file) => previewFile(workspace, file, false));
  if (!previews.some(({ holds, table }) => holds === 'dataset' && !table?.runs.length)) return previews;
  return Array.fromAsync(previews, (preview, i) =>
    preview.table?.runs.length === 1 || preview.holds === 'problem' ? previewFile(workspace, files[i], true) : preview,
  );
}
