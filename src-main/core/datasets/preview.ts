import { basename, dirname } from 'node:path';
import type { FilePreview, InputFile, TablePreview } from '../../contract/datasets.ts';
import { toFailure } from '../../contract/errors.ts';
import type { ColumnMapping } from '../../contract/formats.ts';
import type { NotedQuestion } from '../../domain/types.ts';
import { holdsPredictions, openDatasetFile, openPredictions } from '../../formats/recognise/open.ts';
import { recognise } from '../../formats/recognise/recognise.ts';
import { Source } from '../../formats/source.ts';
import { mapColumns } from '../../formats/tables/columns.ts';
import type { Table } from '../../formats/tables/table.ts';
import { countKeys } from '../../store/dataset-questions.ts';
import { listDatasets } from '../../store/datasets.ts';
import { freeName } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { stemOf } from './file-names.ts';

const SHOWN = { rows: 4, examples: 3, cellCharacters: 120, contextCharacters: 90 };
const IDS_SAMPLED = 20_000;
const QUESTIONS_SAMPLED = 3000;

async function take<Item>(items: AsyncIterable<Item>, most: number): Promise<Item[]> {
  const taken: Item[] = [];
  for await (const item of items) if (taken.push(item) === most) break;
  return taken;
}

function cellText(cell: unknown): string {
  const plain = (_key: string, value: unknown): unknown => (typeof value === 'bigint' ? String(value) : value);
  return (typeof cell === 'object' && cell !== null ? JSON.stringify(cell, plain) : String(cell ?? '')).slice(
    0,
    SHOWN.cellCharacters,
  );
}

async function previewTable(table: Table, chosen?: ColumnMapping): Promise<TablePreview> {
  const { headers, sheets } = table;
  const rows = await take(table.rows(), SHOWN.rows);
  return {
    headers,
    sheets,
    columns: mapColumns(headers, chosen),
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

export async function previewFile(workspace: Workspace, file: InputFile): Promise<FilePreview> {
  const { path } = file;
  const name = freeName(workspace, 'dataset', stemOf(path));
  let table: TablePreview | undefined;
  try {
    const source = await Source.open(path, undefined, file.encoding);
    const found = await recognise(source, file);
    if (holdsPredictions(found, file.columns)) {
      const predictions = await openPredictions(source, file, found);
      const keys = [...new Set((await take(predictions, IDS_SAMPLED)).map(({ key }) => key))];
      // Of datasets with the same ids, the smallest is the one that the predictions cover best.
      const matches = listDatasets(workspace.db)
        .toSorted((a, b) => a.questions - b.questions)
        .map(({ id }) => ({ datasetId: id, ids: countKeys(workspace.db, id, keys) }))
        .toSorted((a, b) => b.ids - a.ids);
      return {
        path,
        name: freeName(workspace, 'run', stemOf(path)),
        holds: 'predictions',
        sampled: keys.length,
        matches,
      };
    }
    if (found.layout === 'table') table = await previewTable(found.table, file.columns);
    const opened = await openDatasetFile(source, { columns: file.columns }, found);
    const examples = [];
    let seen = 0;
    for await (const { text, questions } of opened.passages('', QUESTIONS_SAMPLED)) {
      for (const question of questions) if (seen++ < SHOWN.examples) examples.push(example(text, question));
    }
    const { format, blanks } = opened;
    const folderName = freeName(workspace, 'dataset', basename(dirname(path)) || name);
    return {
      path,
      name,
      folderName,
      table,
      holds: 'dataset',
      format,
      examples,
      blanks,
      isWhole: seen < QUESTIONS_SAMPLED,
    };
  } catch (error) {
    return { path, name, table, holds: 'problem', problem: toFailure(error).message };
  }
}
