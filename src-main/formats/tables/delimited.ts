/** Reads CSV and TSV. */
import { pipeline, Readable } from 'node:stream';
import { CsvError, parse, type Options } from 'csv-parse';
import { parse as parseText } from 'csv-parse/sync';
import type { ColumnMapping } from '../../contract/formats.ts';
import { count } from '../../present/wording.ts';
import { LIMITS } from '../limits.ts';
import type { Source } from '../source.ts';
import { unguard } from './csv.ts';
import { findHeader, gridTable, LINES_SEARCHED_FOR_HEADER, type Line, type Table } from './table.ts';

const DELIMITERS = [',', '\t', ';', '|'];
const LENIENT: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_quotes: true,
  relax_column_count: true,
  max_record_size: LIMITS.recordCharacters,
};

const STRAY_QUOTE =
  'a quotation mark is never closed, or the file is cut short. Put quotes around a cell that holds quotation marks, and double those inside';

function firstLines(head: string, options: Options): string[][] {
  const lines: string[][] = [];
  try {
    parseText(head, {
      ...options,
      to: LINES_SEARCHED_FOR_HEADER,
      on_record: (cells: string[]) => void lines.push(cells),
    });
  } catch {
    // The head may end inside quotes. The full reading reports a real fault, with its line.
  }
  return lines;
}

const isFence = (cells: string[]): boolean => cells.length === 1 && /^```\w*$/.test(cells[0].trim());

/** A table that was copied from a chat stands in code fences, and what is outside them counts as blank lines. */
async function* readLines(source: Source, options: Options, width: number, header: number): AsyncGenerator<Line> {
  let ending = '';
  const text = async function* (): AsyncGenerator<string> {
    for await (const chunk of source.text()) {
      ending = chunk.at(-1) ?? ending;
      if (chunk) yield chunk;
    }
  };
  const records: AsyncIterable<{ record: string[]; raw: string }> = pipeline(
    Readable.from(text()),
    parse({ ...options, raw: true }),
    () => {},
  );
  let row = 0;
  let lastWidth = width;
  let fences = 0;
  try {
    for await (const { record, raw } of records) {
      const isEdge = isFence(record) && (fences > 0 || row < header);
      if (isEdge) fences++;
      const cells = isEdge || (fences > 0 && fences % 2 === 0) ? [] : record;
      // Lenient reading closes a quotation at any mark, and would take the rows up to it for one cell.
      if (cells.some((cell) => /[\r\n]/.test(cell) && !raw.includes(`"${cell.replaceAll('"', '""')}"`)))
        throw source.error(STRAY_QUOTE, `row ${row + 1}`);
      lastWidth = cells.join('').trim() === '' ? width : cells.length;
      yield { cells, where: `row ${++row}` };
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (error.code === 'CSV_MAX_RECORD_SIZE')
      throw source.pastLimit(`has a row past the limit of ${count(LIMITS.recordCharacters)} characters`);
    const problem = error.code === 'CSV_QUOTE_NOT_CLOSED' ? STRAY_QUOTE : error.message;
    throw source.error(problem, `row ${Number(error.records) + 1}`);
  }
  if (lastWidth < width && !/[\r\n]/.test(ending))
    throw source.error(`the file is cut short: the row has ${lastWidth} of ${width} cells`, `row ${row}`);
}

/** Spreadsheets and data frames quote a TSV's cells, and scripts do not. Reads up to the first row that tells which. */
async function isQuoted(source: Source, options: Options, width: number): Promise<boolean> {
  let row = 0;
  let doubtful = 0;
  let isBroken = false;
  // Skipping keeps the rows before a fault, which an error on the stream would discard.
  const strict = parse({
    ...options,
    relax_quotes: false,
    skip_records_with_error: true,
    on_skip: () => {
      if (!isBroken) strict.push([]);
      isBroken = true;
    },
  });
  const records: AsyncIterable<string[]> = pipeline(Readable.from(source.text()), strict, () => {});
  for await (const cells of records) {
    row++;
    if (cells.length === 0) return false;
    const lines = cells.join('\t').split(/[\r\n]+/);
    const couldBeRows =
      cells.some((cell) => cell.includes('\t')) &&
      lines.every((line) => line.includes('\t') && line.split('\t').length <= width);
    if (couldBeRows && cells.length < width) return false;
    if (couldBeRows) doubtful ||= row;
    else if (cells.some((cell) => /["\t\r\n]/.test(cell))) return true;
  }
  if (!doubtful) return true;
  throw source.error(
    'the quotation marks may enclose one cell of several lines, or be text in several rows. Save the table as CSV or JSONL',
    `row ${doubtful}`,
  );
}

/** Until a cell starts with a quotation mark, a TSV reads the same whether or not it quotes. */
async function* readTabbedLines(source: Source, options: Options, width: number, header: number): AsyncGenerator<Line> {
  let done = 0;
  let quotes: boolean | undefined;
  for await (const line of readLines(source, { ...options, quote: false }, width, header)) {
    if (line.cells.some((cell) => cell.startsWith('"')))
      quotes ??= done <= header || (await isQuoted(source, options, width));
    if (quotes) break;
    // Half of a quoted cell, in a file whose other quotation marks are text.
    if (quotes === false && line.cells.length < width && line.cells.some((cell) => /^"[^"]*$|^[^"]*"$/.test(cell)))
      throw source.error(STRAY_QUOTE, line.where);
    done++;
    yield line;
  }
  if (quotes) for await (const line of readLines(source, options, width, header)) if (done-- <= 0) yield line;
}

/**
 * The separator is the one under which a header is recognised, or else gives the widest header. A table that
 * `isOwnExport` knows by its headers has its formulas guarded.
 */
export function openDelimited(
  source: Source,
  head: string,
  isOwnExport: (headers: string[]) => boolean,
  chosen?: ColumnMapping,
): { table: Table; delimiter: string } {
  const [{ delimiter, header, index }] = DELIMITERS.map((delimiter) => {
    const lines = firstLines(head, { ...LENIENT, delimiter });
    const found = findHeader(lines, chosen);
    const header = lines[found.index] ?? [];
    const regular = lines.filter((cells) => cells.length === header.length && cells.length > 1).length;
    return { delimiter, header, regular, ...found };
  }).sort((a, b) => b.score - a.score || b.regular - a.regular || b.header.length - a.header.length);

  // Typed as "a, b, c": the space belongs to the separator.
  const ltrim = header.length > 1 && header.slice(1).every((cell) => cell.startsWith(' '));
  const options = { ...LENIENT, delimiter, ltrim: ltrim && delimiter !== '\t' };
  const names = ltrim ? (firstLines(head, options)[index] ?? header) : header;
  const lines = async function* (): AsyncGenerator<Line> {
    const isGuarded = isOwnExport(names);
    const width = names.findLastIndex(Boolean) + 1;
    const read = delimiter === '\t' && !isGuarded ? readTabbedLines : readLines;
    for await (const line of read(source, options, width, index)) {
      yield isGuarded ? { ...line, cells: line.cells.map(unguard) } : line;
    }
  };
  return { table: gridTable(source, names, index, lines), delimiter };
}
