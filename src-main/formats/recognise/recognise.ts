/** Tells from a file's content what it is. Names and extensions play no part. */
import type { FileOptions } from '../../contract/formats.ts';
import { readLabelStudio } from '../datasets/label-studio.ts';
import { isMrqaHeader, readMrqa } from '../datasets/mrqa.ts';
import type { DatasetLayout } from '../datasets/read.ts';
import { isOwnExport } from '../datasets/row-columns.ts';
import { readSquad } from '../datasets/squad.ts';
import { EncodingError } from '../decode.ts';
import { isParagraph } from '../json-items.ts';
import { isObject, jsonRecords, looksLikeJson, type JsonPath } from '../json.ts';
import type { Source } from '../source.ts';
import { openDelimited } from '../tables/delimited.ts';
import { openJsonRows } from '../tables/json-rows.ts';

/** A table holds a dataset or predictions, by its columns. 'by-id' is a JSON object of predictions. */
export type Recognised = DatasetLayout | { layout: 'by-id' };

/** Fields that a dataset's record has at its top level, and that no question's id is likely to be. */
const RECORD_FIELDS = /^(id|qid|question|context|passage|data|version|header|qas|paragraphs)$/i;
const ENTRIES_SEARCHED = 200;

async function recogniseJson(source: Source): Promise<Recognised> {
  const rows = async (): Promise<Recognised> => ({
    layout: 'table',
    format: 'jsonl',
    table: await openJsonRows(source),
  });
  const isPiece = (path: JsonPath): boolean =>
    path.length === 1 || (path.length === 2 && path[0] === 'data' && typeof path[1] === 'number') || isParagraph(path);
  /** The first top-level object's entries, gathered one by one since there may be millions. */
  const entries = new Map<string, unknown>();
  const isRecord = (): boolean => [...entries.keys()].some((key) => RECORD_FIELDS.test(key));
  let values = 0;

  for await (const { value, path } of jsonRecords(source, isPiece)) {
    if (isParagraph(path)) {
      return {
        layout: 'passages',
        format: isObject(value) && 'document_id' in value ? 'haystack' : 'squad',
        read: readSquad,
      };
    }
    if (values > 0) return rows();
    if (path.length === 1 && typeof path[0] === 'string') {
      entries.set(path[0], value);
      if (entries.size === ENTRIES_SEARCHED && !isRecord()) return { layout: 'by-id' };
      continue;
    }
    if (path.length === 0 && entries.size > 0 && !isRecord()) {
      // Predictions, unless another such object follows.
      values++;
      continue;
    }
    const first = path.length > 0 ? value : Object.fromEntries(entries);
    if (!isObject(first)) throw source.error('is JSON, but neither a dataset nor predictions');
    if (isMrqaHeader(first) || 'qas' in first) return { layout: 'passages', format: 'mrqa', read: readMrqa };
    if (isObject(first.data)) return { layout: 'passages', format: 'label-studio', read: readLabelStudio };
    if ('paragraphs' in first) continue;
    if (path.length === 0 && (entries.size === 0 || Array.isArray(first.data))) break;
    return rows();
  }
  if (values > 0) return { layout: 'by-id' };
  throw source.error('holds no question and no prediction');
}

export async function recognise(source: Source, options: FileOptions = {}): Promise<Recognised> {
  if (source.container === 'zip') {
    const { openWorkbook } = await import('../tables/xlsx.ts');
    return { layout: 'table', format: 'xlsx', table: await openWorkbook(source, options) };
  }
  if (source.container === 'parquet') {
    const { openParquet } = await import('../tables/parquet.ts');
    return { layout: 'table', format: 'parquet', table: await openParquet(source) };
  }
  const head = await source.head();
  if (/^\s*\{\s*"format"\s*:\s*"spanwise-annotations"/.test(head)) {
    throw source.error(
      'is a file of annotations. Import it in Compare, under Annotations, or with "import annotations"',
    );
  }
  if (looksLikeJson(head)) return recogniseJson(source);
  if (/^\s*<[!?a-z]/i.test(head)) throw source.error('is a web page or XML, not a dataset or predictions');
  if (/^\s*(```|\/[/*]|#).*\n\s*(\{\s*"|\[\s*\{)/.test(head)) {
    throw source.error('a comment or a code fence stands before the JSON. Remove it', 'line 1');
  }
  if (head.slice(0, 8).includes('\0')) throw new EncodingError(source.path, source.encoding ?? 'utf-8');
  const { table, delimiter } = openDelimited(source, head, isOwnExport, options.columns);
  if (table.headers.length < 2) {
    throw source.error(
      'is neither JSON nor a table with columns. Spanwise reads JSON, JSONL, Parquet, CSV, TSV and XLSX files',
    );
  }
  return { layout: 'table', format: delimiter === '\t' ? 'tsv' : 'csv', table };
}
