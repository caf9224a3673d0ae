import { stringify } from 'csv-stringify/sync';

export type CsvCell = string | number | boolean | null | undefined;

const ROWS_PER_CHUNK = 500;
/** What a spreadsheet would run, full-width signs included. */
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;

const isFormula = (text: string): boolean => FORMULA.test(text);

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers stay numbers. */
const defuse = (cell: CsvCell): CsvCell => (typeof cell === 'string' && isFormula(cell) ? `'${cell}` : cell);

/** An export puts an apostrophe before a formula, and one more before what already looks so; import takes one off. */
const needsGuard = (cell: string): boolean => isFormula(cell.replace(/^'+/, ''));
export const guard = (cell: CsvCell): CsvCell => (typeof cell === 'string' && needsGuard(cell) ? `'${cell}` : cell);
export const unguard = (cell: string): string => (cell.startsWith("'") && needsGuard(cell) ? cell.slice(1) : cell);

/** Rows as RFC 4180 text, every cell exactly as given. */
export function csvText(rows: CsvCell[][], delimiter = ','): string {
  return stringify(rows, { delimiter, record_delimiter: '\r\n', quoted_match: /[\r\n]/, cast: { boolean: String } });
}

/** A CSV for spreadsheets, in chunks for `writeFileAtomic`: UTF-8 with a byte-order mark, and no live formula. */
export async function* spreadsheetCsv(
  header: string[],
  rows: Iterable<CsvCell[]> | AsyncIterable<CsvCell[]>,
): AsyncGenerator<string> {
  yield `\uFEFF${csvText([header.map(defuse)])}`;
  const chunk: CsvCell[][] = [];
  for await (const row of rows) {
    if (chunk.push(row.map(defuse)) === ROWS_PER_CHUNK) yield csvText(chunk.splice(0));
  }
  yield csvText(chunk);
}
