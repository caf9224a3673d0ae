/** JSON objects as a table's rows. */
import type { FileOptions } from '../../contract/formats.ts';
import { isObject, jsonRecords, type JsonObject, type JsonRecord } from '../json.ts';
import type { Source } from '../source.ts';
import { findColumn, HEADERS, plainHeader } from './columns.ts';
import { withNestedColumns } from './nested.ts';
import { firstRows, type Row, type Table } from './table.ts';

export type Records = () => AsyncIterable<Pick<JsonRecord, 'value' | 'where'>>;

/** The entries of one object, as pandas' `orient="index"` writes rows. Each row has its key under `key`. */
export async function* keyedRecords(source: Source): ReturnType<Records> {
  for await (const { value, path, where } of jsonRecords(source, (path) => path.length === 1)) {
    if (path.length > 0)
      yield { value: isObject(value) ? { ...value, key: path[0] } : { key: path[0], answer: value }, where };
  }
}

/** The key under which a passage lists its questions, if the row is such a passage. */
function questionList(cells: JsonObject): string | undefined {
  return Object.keys(cells).find((key) => {
    const [first]: unknown[] = Array.isArray(cells[key]) ? cells[key] : [];
    if (!isObject(first) || !/^(qas?|qapairs|.*questions?(answers?)?|queries)$/.test(plainHeader(key))) return false;
    return key === 'qas' || findColumn(Object.keys(first), HEADERS.question) !== undefined;
  });
}

/** A row for each question, with its passage's fields. The passage's id must not pass for the question's. */
function* questionRows({ cells, where }: Row, list: string, source: Source): Generator<Row> {
  const { [list]: questions = [], ...passage } = cells;
  if (!Array.isArray(questions)) throw source.error(`"${list}" should be a list`, where);
  const shared = Object.entries(passage).map(([key, value]) => [
    HEADERS.id.includes(plainHeader(key)) ? `passage_${key}` : key,
    value,
  ]);
  for (const [index, question] of questions.entries()) {
    const place = `${where}, ${list}[${index}]`;
    if (!isObject(question)) throw source.error('the question should be an object', place);
    yield { cells: { ...Object.fromEntries(shared), ...question }, where: place };
  }
}

export async function openJsonRows(source: Source, records: Records, options: FileOptions): Promise<Table> {
  const tableOf = (rows: Table['rows']): Table => ({ headers: [], typed: false, rows });
  let table = tableOf(async function* () {
    for await (const { value, where } of records()) {
      if (!isObject(value)) throw source.error('the record should be an object', where);
      yield { cells: value, where };
    }
  });
  const first = await firstRows(table);
  const list = first
    .values()
    .filter(({ cells }) => !Object.keys(cells).some((key) => key === 'question' || key === 'query'))
    .map(({ cells }) => questionList(cells))
    .find(Boolean);
  if (list) {
    const passages = table;
    table = tableOf(async function* () {
      for await (const row of passages.rows()) yield* questionRows(row, list, source);
    });
  }
  return withNestedColumns(table, options);
}
