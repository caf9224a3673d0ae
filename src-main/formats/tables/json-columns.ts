/** JSON that holds a table a column at a time, as pandas' `to_json()` and a dataset's `to_dict()` give it. */
import type { UserError } from '../../contract/errors.ts';
import type { ColumnMapping } from '../../contract/formats.ts';
import { bytes, count } from '../../present/wording.ts';
import { isListKey } from '../json-items.ts';
import { jsonBatches, type JsonPath } from '../json.ts';
import { LIMITS } from '../limits.ts';
import type { Source } from '../source.ts';
import { headerScore } from './columns.ts';
import type { Records } from './json-rows.ts';

type Column = Map<string | number, unknown>;

/** An object with more keys, none of which names a role, holds lists of answers by id. */
const UNNAMED_COLUMNS = 200;

/** Lies in a listed record, such as a SQuAD article, which may be too long to wait for. */
const isInRecord = (path: JsonPath): boolean => isListKey(path[0]) && typeof path[2] === 'string';

/** The entries of the file's one object, if each is a list or an object. Any other file is given up at once. */
async function readColumns(source: Source, chosen?: ColumnMapping): Promise<Map<string, Column> | undefined> {
  const columns = new Map<string, Column>();
  let previous: unknown;
  let isEnded = false;
  let cells = 0;
  for await (const records of jsonBatches(source, (path) => path.length <= 2 || isInRecord(path))) {
    for (const { value, path } of records) {
      const [header, index] = path;
      if (isEnded || typeof header === 'number' || path.length > 2) return undefined;
      isEnded = path.length === 0;
      if (path.length === 1 && (typeof value !== 'object' || value === null)) return undefined;
      if (path.length < 2) continue;
      if (!columns.has(header)) {
        columns.set(header, new Map());
        if (columns.size === UNNAMED_COLUMNS && headerScore([...columns.keys()], chosen) < 2) return undefined;
        if (columns.size > LIMITS.columns)
          throw source.pastLimit(`is past the limit of ${count(LIMITS.columns)} columns`);
      }
      // A passage stands in many rows, and is then held once.
      columns.get(header)!.set(index, value === previous ? previous : (previous = value));
      cells++;
    }
    if (source.unpacked > LIMITS.columnWiseBytes || cells > LIMITS.columnWiseCells) throw tooLarge(source);
  }
  return columns;
}

const tooLarge = (source: Source): UserError =>
  source.pastLimit(
    `has its table in columns, and is past the limit of ${bytes(LIMITS.columnWiseBytes)} or ${count(LIMITS.columnWiseCells)} cells for that. Save it a row a line (in pandas, with orient="records", lines=True)`,
  );

/** pandas' `orient="split"` lists the headers once, and then each row's cells. */
function splitRows(headers: Column, data: Column, source: Source): Records {
  const names = Array.from(headers.values(), String);
  return async function* () {
    for (const [index, cells] of data) {
      const where = `at data[${index}]`;
      if (!Array.isArray(cells) || cells.length !== names.length)
        throw source.error(`there should be a list of ${names.length} cells`, where);
      yield { value: Object.fromEntries(names.map((name, i) => [name, cells[i]])), where };
    }
  };
}

/** The rows, if the file is such a table. It is held whole, since no row is complete before the last column. */
export async function columnWiseRows(source: Source, chosen?: ColumnMapping): Promise<Records | undefined> {
  const columns = await readColumns(source, chosen);
  if (!columns || columns.size < 2) return undefined;
  if (columns.has('columns') && columns.has('data'))
    return splitRows(columns.get('columns')!, columns.get('data')!, source);

  const [[firstHeader, first]] = columns;
  const isNumbered = first.keys().every((index) => typeof index === 'string' && /^\d+$/.test(index));
  if (!isNumbered && headerScore([...columns.keys()], chosen) < 2) return undefined;
  // A data frame's index holds ids when it is not just numbers.
  const hasIds = !isNumbered && !first.has(0);
  for (const [header, column] of columns) {
    if (column.size === first.size && first.keys().every((index) => column.has(index))) continue;
    // This is a single row, whose fields are all objects.
    if (hasIds) return undefined;
    throw source.error(
      `has columns with different rows: ${count(first.size)} in "${firstHeader}", ${count(column.size)} in "${header}"`,
    );
  }
  const indexes = [...first.keys()];
  // With sorted keys, row 10 stands before row 2.
  if (isNumbered) indexes.sort((a, b) => Number(a) - Number(b));
  return async function* () {
    for (const [row, index] of indexes.entries()) {
      const value = Object.fromEntries(Array.from(columns, ([header, column]) => [header, column.get(index)]));
      source.position = Math.round((row / indexes.length) * source.size);
      yield { value: hasIds ? { key: index, ...value } : value, where: `row ${row + 1}` };
    }
  };
}
