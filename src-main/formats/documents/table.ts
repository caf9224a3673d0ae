/** A table with a passage in each row, or the passages of a dataset's file. */
import type { DocumentsInput } from '../../contract/documents.ts';
import type { RawFields } from '../../domain/types.ts';
import { otherFields } from '../field-paths.ts';
import { looksLikeJson } from '../json.ts';
import { recognise, type Recognised } from '../recognise/recognise.ts';
import type { Source } from '../source.ts';
import { findColumn, listColumns, mapColumns, plainHeader } from '../tables/columns.ts';
import { openDelimited } from '../tables/delimited.ts';
import { requireOneSheet, type Table } from '../tables/table.ts';

export interface PassageRow {
  text: string;
  /** The whole of it, where the table gives one. */
  source?: string;
  /** Its title, id or row. */
  place: string;
  domain?: string;
  fields?: RawFields;
}

type Options = Pick<DocumentsInput, 'column' | 'sheet'>;

/** The first columns of an exported set of passages. */
export const PASSAGE_HEADERS = ['source', 'domain', 'text'];
/** Beside those that a dataset's passages stand under. */
const TEXT_HEADERS = ['text', 'content', 'contents', 'pagecontent', 'body', 'chunk', 'abstract'];

const isOwnExport = (headers: string[]): boolean => PASSAGE_HEADERS.every((name, i) => headers[i] === name);

/** Beside "text", a column named "document" or "article" holds a name. */
export function passageColumn(headers: string[], chosen?: string): string | undefined {
  if (chosen !== undefined) return headers.includes(chosen) ? chosen : findColumn(headers, [plainHeader(chosen)]);
  const usual = mapColumns(headers).passage ?? undefined;
  return usual && !/^(document|article|review)$/.test(plainHeader(usual))
    ? usual
    : (findColumn(headers, TEXT_HEADERS) ?? usual);
}

export async function openPassageTable(source: Source, { column, sheet }: Options): Promise<Recognised> {
  // These make a line count as the header, below a title.
  const columns = { passage: column ?? 'content', title: 'source' };
  if (source.container === 'zip' || source.container === 'parquet') return recognise(source, { sheet, columns });
  const head = await source.head();
  if (looksLikeJson(head)) return recognise(source);
  // With a single column, no line below the header says anything of the separator.
  const lines = head.slice(0, 10_000).split(/(?<=\n)/, 5);
  const lone = lines.findIndex((line) => !/[,;|\t]/.test(line) && passageColumn([line.trim()], column));
  const start = lone < 0 ? head : lines.slice(0, lone + 1).join('');
  return { layout: 'table', format: 'csv', table: openDelimited(source, start, isOwnExport, columns).table };
}

const textOf = (cell: unknown): string =>
  (Array.isArray(cell) ? cell.map(textOf).join('\n\n') : typeof cell === 'object' ? '' : String(cell ?? '')).trim();

async function* rowsOf(source: Source, table: Table, { column }: Options): AsyncGenerator<PassageRow> {
  const { headers } = table;
  const passage = passageColumn(headers, column);
  if (passage === undefined) {
    const lack = column === undefined ? 'of passages that can be recognised' : `named "${column}"`;
    throw source.error(
      `has no column ${lack}. ${listColumns(headers)}. Name one in the import dialog, or with --column`,
    );
  }
  requireOneSheet(source, table);
  const { id, title, domain, question } = mapColumns(headers, { passage });
  const origin = findColumn(headers, ['source']);
  const used = new Set([passage, title, domain, origin].filter((header) => header != null));
  // A dataset's rows repeat their passage, and their other columns are about their questions.
  for await (const { cells, where } of table.rows()) {
    const cell = (header?: string | null): string => (header ? textOf(cells[header]) : '');
    const label = cell(title) || (question ? '' : cell(id));
    const given = isOwnExport(headers) ? cell(origin) : [cell(origin), label].filter(Boolean).join(' › ');
    yield {
      text: cell(passage),
      source: cell(origin) ? given : undefined,
      place: label ? ` › ${label}` : question ? '' : `, ${where}`,
      domain: cell(domain),
      fields: question ? undefined : otherFields(cells, used),
    };
  }
}

export async function* readPassageRows(source: Source, options: Options): AsyncGenerator<PassageRow> {
  const found = await openPassageTable(source, options);
  if (found.layout === 'table') return yield* rowsOf(source, found.table, options);
  if (found.layout !== 'passages') throw source.error('is JSON, but no list of passages');
  for await (const { text, title, domain, meta } of found.read(source, {})) {
    yield { text, source: title || undefined, place: '', domain: domain ?? undefined, fields: meta };
  }
}
