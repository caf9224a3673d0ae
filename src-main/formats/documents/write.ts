/** Writes a set of passages that has no questions, in a form that `readPassageRows` reads back. */
import type { PASSAGE_FORMATS } from '../../contract/documents.ts';
import { jsonLines } from '../json-chunks.ts';
import { csvText, guard, type CsvCell } from '../tables/csv.ts';
import type { ReadPassage } from './read.ts';
import { PASSAGE_HEADERS } from './table.ts';

type Passages = AsyncIterable<ReadPassage>;

const cellOf = (value: unknown): CsvCell =>
  typeof value === 'number' || typeof value === 'string' ? guard(value) : (JSON.stringify(value) ?? '');

async function* delimited(passages: Passages, names: string[], delimiter: string): AsyncGenerator<string> {
  yield `\uFEFF${csvText([[...PASSAGE_HEADERS, ...names].map(guard)], delimiter)}`;
  for await (const { source, domain, text, fields = {} } of passages) {
    yield csvText([[source, domain, text, ...names.map((name) => fields[name])].map(cellOf)], delimiter);
  }
}

async function* records(passages: Passages): AsyncGenerator<Record<string, unknown>> {
  for await (const { source, domain, text, fields } of passages) yield { source, domain, text, meta: fields };
}

/** `names` are those of the passages' fields. */
export const passageRows = (
  format: Exclude<(typeof PASSAGE_FORMATS)[number], 'squad'>,
  passages: Passages,
  names: string[],
): AsyncIterable<string> =>
  format === 'jsonl' ? jsonLines(records(passages)) : delimited(passages, names, format === 'csv' ? ',' : '\t');
