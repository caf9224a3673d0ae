/** Makes columns of the fields that are nested in a table's cells. */
import type { FileOptions } from '../../contract/formats.ts';
import { answerParts, isSpan } from '../answer-object.ts';
import { fieldAt, passesThroughList } from '../field-paths.ts';
import { isObject } from '../json.ts';
import { LIMITS } from '../limits.ts';
import { firstRows, TOKEN_COLUMNS, type Table } from './table.ts';

const ANSWER_KEY = /answer|gold|pred|consensus|responses\.|suggestion/i;
/** An object with more keys is data, such as counts by word, and not a record. */
const MOST_KEYS = 50;

/** An answer's parts are read together, from one cell. */
function isAnswer(value: unknown, path: string): boolean {
  if (isObject(value) && ['question', 'context', 'passage'].some((key) => key in value)) return false;
  if (isSpan(value)) return true;
  if (!isObject(value) || !ANSWER_KEY.test(path)) return false;
  return answerParts(value).text !== undefined || ['value', 'noAnswer', 'badQuestion'].some((key) => key in value);
}

/** The paths of a value's fields. A list is one, and its first item stands for the others. */
function* pathsOf(value: unknown, path: string): Generator<string> {
  const inner: unknown = Array.isArray(value) ? value[0] : value;
  const fields =
    isObject(inner) && !isAnswer(inner, path) && !TOKEN_COLUMNS.includes(path) ? Object.entries(inner) : [];
  const isRecord = fields.length > 0 && fields.length <= MOST_KEYS;
  if (!isRecord || Array.isArray(value)) yield path;
  for (const [key, field] of isRecord ? fields : []) {
    yield* pathsOf(field, `${path}${Array.isArray(value) ? '.0' : ''}.${key}`);
  }
}

/** The columns are the fields that the first rows have, and whatever other path in them the user names. */
export async function withNestedColumns(table: Table, { columns = {}, runs = [] }: FileOptions): Promise<Table> {
  const rows = await firstRows(table);
  const found = new Set(table.headers);
  const emptied = new Set<string>();
  let room = LIMITS.nestedColumns;
  for (const [key, value] of rows.flatMap(({ cells }) => Object.entries(cells))) {
    const paths = Array.from(pathsOf(value, key).take(LIMITS.nestedColumns));
    if (paths[0] !== key) emptied.add(key);
    for (const path of paths) if (!found.has(path) && (path === key || room-- > 0)) found.add(path);
  }
  const named = [...Object.values(columns), ...runs].filter(
    (name): name is string => Boolean(name) && rows.some(({ cells }) => fieldAt(cells, name!) !== undefined),
  );
  const headers = [...new Set([...found.difference(emptied), ...named])];
  const nested = headers.filter((header) => header.includes('.'));
  return {
    ...table,
    headers,
    async *rows(needed) {
      // Left in its list, a field that is not needed is kept once, with the list.
      const paths = nested.filter((path) => !needed || needed.includes(path) || !passesThroughList(path));
      for await (const row of table.rows(needed)) {
        for (const path of paths) row.cells[path] = fieldAt(row.cells, path);
        yield row;
      }
    },
  };
}
