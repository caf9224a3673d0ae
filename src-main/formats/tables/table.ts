/** Rows under named columns: what CSV, workbooks, Parquet and JSON rows have in common. */
import { UserError } from '../../contract/errors.ts';
import type { ColumnMapping } from '../../contract/formats.ts';
import { count } from '../../present/wording.ts';
import { LIMITS } from '../limits.ts';
import type { Source } from '../source.ts';
import { headerScore, plainHeader } from './columns.ts';
import type { ConvertedCell } from './converted-cell.ts';

export interface Row {
  cells: Record<string, unknown>;
  /** The cells that a workbook stores as numbers or dates. */
  converted?: Record<string, ConvertedCell | undefined>;
  where: string;
}

export interface Table {
  headers: string[];
  /** Whether people may have typed it, so that cells are text and stray spaces mean nothing. */
  typed: boolean;
  /** Its rows are the entries of one JSON object, as predictions are. */
  isById?: boolean;
  /** Of a workbook: its sheets, the one that is read, and those that fit as well when none was named. */
  sheets?: { all: string[]; chosen: string; rivals: string[] };
  /** A cell that cannot be read is refused under a `needed` column, and is left out under another. */
  rows(needed?: string[]): AsyncIterable<Row>;
}

/** A row of a grid, before any header gives its cells names. */
export interface Line {
  cells: string[];
  converted?: (ConvertedCell | undefined)[];
  /** The columns, from 0, whose formula has no saved result. */
  uncalculated?: number[];
  where: string;
}

/** Refuses to choose silently among sheets that could each be meant. */
export function requireOneSheet(source: Source, { sheets }: Table): void {
  if (!sheets?.rivals.length) return;
  throw source.error(
    `has several sheets that could be meant: ${sheets.rivals.join(', ')}. Choose one in the import dialog, or with --sheet`,
  );
}

/** A row's cells, with a workbook's numbers as it stores them: without their format's rounding and signs. */
export function withNumbers({ cells, converted }: Row): Row['cells'] {
  if (!converted) return cells;
  const numbers = Object.entries(converted).filter(([, cell]) => typeof cell?.value === 'number');
  return { ...cells, ...Object.fromEntries(numbers.map(([header, cell]) => [header, cell?.value])) };
}

/** They repeat a text word by word, and are no metadata. */
export const TOKEN_COLUMNS = ['context_tokens', 'question_tokens', 'tokens'];

export const LINES_SEARCHED_FOR_HEADER = 50;

const filled = (cells: string[]): number => cells.filter((cell) => cell.trim() !== '').length;

/** The line of dashes under the header of a Markdown table. */
const isRule = (cells: string[]): boolean =>
  filled(cells) > 1 && cells.every((cell) => /^(:?-+:?)?$/.test(cell.trim()));

/** The header is the line that names most roles, or else the first as wide as the table: titles may stand above it. */
export function findHeader(lines: string[][], chosen?: ColumnMapping): { index: number; score: number } {
  const scores = lines.map((cells) => headerScore(cells, chosen));
  const score = Math.max(0, ...scores);
  if (score >= 2) return { index: scores.indexOf(score), score };
  const widths = lines
    .map(filled)
    .filter(Boolean)
    .sort((a, b) => a - b);
  return {
    index: Math.max(
      0,
      lines.findIndex((cells) => filled(cells) >= widths[widths.length >> 1]),
    ),
    score: 0,
  };
}

/** Names the cells of the lines below `headerIndex`. Blank lines and repeats of the header are passed over. */
export function gridTable(
  source: Source,
  header: string[],
  headerIndex: number,
  lines: () => AsyncIterable<Line> | Iterable<Line>,
): Table {
  const width = header.findLastIndex((cell) => cell.trim() !== '') + 1;
  if (width > LIMITS.columns) throw source.pastLimit(`is past the limit of ${count(LIMITS.columns)} columns`);
  const given = header.slice(0, width).map((cell) => cell.trim());
  const headers = given.map((name, i) =>
    name === '' ? `Column ${i + 1}` : given.indexOf(name) < i ? `${name} ${i + 1}` : name,
  );
  const isHeader = (cells: string[]): boolean =>
    given.every((name, i) => (cells[i] ?? '').length < 100 && plainHeader(cells[i] ?? '') === plainHeader(name));
  const named = <Cell>(cells: Cell[]): Record<string, Cell> =>
    Object.fromEntries(headers.map((name, i) => [name, cells[i]]));
  return {
    headers,
    typed: true,
    async *rows(needed) {
      let index = 0;
      for await (const { cells, converted, uncalculated, where } of lines()) {
        if (index++ <= headerIndex) continue;
        const unknown = uncalculated?.find((i) => needed?.includes(headers[i]));
        if (unknown !== undefined) {
          throw source.error(
            `the formula under "${headers[unknown]}" has no saved result. Open the workbook in a spreadsheet and save it`,
            where,
          );
        }
        if (filled(cells) === 0 || isHeader(cells) || isRule(cells)) continue;
        if (filled(cells.slice(header.length)) > 0) {
          throw source.error(
            `there are ${cells.length} cells under ${header.length} headers. Put quotes around a text that holds the separator`,
            where,
          );
        }
        yield { cells: named(cells), converted: converted && named(converted), where };
      }
    },
  };
}

const ROWS_SAMPLED = 100;
const samples = new WeakMap<Table['rows'], Promise<Row[]>>();

async function sample(table: Table): Promise<Row[]> {
  const rows: Row[] = [];
  try {
    for await (const row of table.rows()) if (rows.push(row) === ROWS_SAMPLED) break;
  } catch (error) {
    // The full reading reports a faulty row, by when the columns have been shown and can be chosen.
    if (!(error instanceof UserError) || (rows.length === 0 && !table.typed)) throw error;
  }
  return rows;
}

/** The rows that columns are recognised by. They are read once. */
export function firstRows(table: Table): Promise<Row[]> {
  if (!samples.has(table.rows)) samples.set(table.rows, sample(table));
  return samples.get(table.rows)!;
}

/** A column's filled cells in those rows. */
export async function firstCells(table: Table, header: string): Promise<unknown[]> {
  return (await firstRows(table)).map(({ cells }) => cells[header]).filter((cell) => cell != null && cell !== '');
}
