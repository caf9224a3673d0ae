/** Tells from its first records how a JSON file is laid out. */
import type { FileOptions } from '../../contract/formats.ts';
import { readLabelStudio } from '../datasets/label-studio.ts';
import { isMrqaHeader, readMrqa } from '../datasets/mrqa.ts';
import type { DatasetLayout } from '../datasets/read.ts';
import { readSquad } from '../datasets/squad.ts';
import { isListKey, isParagraph, jsonItems } from '../json-items.ts';
import { isObject, jsonRecords, type JsonObject, type JsonPath } from '../json.ts';
import type { Source } from '../source.ts';
import { findColumn, HEADERS, headerScore } from '../tables/columns.ts';
import { columnWiseRows } from '../tables/json-columns.ts';
import { keyedRecords, openJsonRows, type Records } from '../tables/json-rows.ts';

/** A table holds a dataset or predictions, by its columns. 'by-id' is a JSON object of predictions. */
export type Recognised = DatasetLayout | { layout: 'by-id' };

/** Fields that a dataset's record has at its top level, and that no question's id is likely to be. */
const RECORD_FIELDS = /^(id|qid|question|context|passage|data|version|header|qas|paragraphs|doc|fields)$/i;
/** A record that has one of these is a row, whatever lists it holds. */
const ROW_FIELDS = /^(id|qid|question|query|context|passage|text|story)$/i;
const ENTRIES_SEARCHED = 200;

/** MRQA's layout. Passages with other fields, or with other fields in their questions, are read as rows. */
function isMrqa(record: JsonObject): boolean {
  if (isMrqaHeader(record)) return true;
  const [first]: unknown[] = Array.isArray(record.qas) ? record.qas : [];
  return 'qas' in record && 'context' in record && (!isObject(first) || 'question' in first);
}

export async function recogniseJson(source: Source, options: FileOptions): Promise<Recognised> {
  const rows = async (records: Records, isById = false): Promise<Recognised> => ({
    layout: 'table',
    format: 'jsonl',
    table: { ...(await openJsonRows(source, records, options)), isById },
  });
  const columnWise = await columnWiseRows(source, options.columns);
  if (columnWise) return rows(columnWise);

  /** The first top-level object's entries, gathered one by one since there may be millions. */
  const entries = new Map<string, unknown>();
  const hasKey = (pattern: RegExp): boolean => entries.keys().some((key) => pattern.test(key));
  const isRecord = (): boolean => hasKey(RECORD_FIELDS) || headerScore([...entries.keys()], options.columns) >= 2;
  const byId = (): Promise<Recognised> | Recognised =>
    entries.values().every(isObject) ? rows(() => keyedRecords(source), true) : { layout: 'by-id' };
  const isListed = (path: JsonPath): boolean => path.length === 2 && typeof path[1] === 'number' && isListKey(path[0]);
  const isPiece = (path: JsonPath): boolean => path.length === 1 || isListed(path) || isParagraph(path);
  let values = 0;

  for await (const { value, path } of jsonRecords(source, isPiece)) {
    if (isParagraph(path) && isObject(value) && ('qas' in value || 'context' in value)) {
      return { layout: 'passages', format: 'document_id' in value ? 'haystack' : 'squad', read: readSquad };
    }
    const listKey = isListed(path) ? String(path[0]) : undefined;
    if (isParagraph(path) && !listKey) continue;
    if (values > 0) return rows(() => jsonItems(source));
    if (listKey && listKey !== 'data' && (hasKey(ROW_FIELDS) || !isObject(value))) continue;
    // A passage may list its questions before its own text.
    if (
      listKey === 'paragraphs' ||
      (listKey === 'questions' && !findColumn(Object.keys(value as JsonObject), HEADERS.passage))
    )
      continue;
    if (path.length === 1 && typeof path[0] === 'string') {
      entries.set(path[0], value);
      if (entries.size === ENTRIES_SEARCHED && !isRecord()) return byId();
      continue;
    }
    if (path.length === 0 && entries.size > 0 && !isRecord()) {
      // Predictions, unless another such object follows.
      values++;
      continue;
    }
    const first = path.length > 0 ? value : Object.fromEntries(entries);
    if (!isObject(first)) throw source.error('is JSON, but neither a dataset nor predictions');
    if (isMrqa(first)) return { layout: 'passages', format: 'mrqa', read: readMrqa };
    if (isObject(first.data)) return { layout: 'passages', format: 'label-studio', read: readLabelStudio };
    if ('paragraphs' in first && !('question' in first)) continue;
    if (path.length === 0 && (entries.size === 0 || Array.isArray(first.data))) break;
    return rows(() => jsonItems(source, listKey));
  }
  if (values > 0) return byId();
  throw source.error('holds no question and no prediction');
}
