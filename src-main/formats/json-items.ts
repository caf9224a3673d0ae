import { isObject, jsonRecords, type JsonPath, type JsonRecord } from './json.ts';
import type { Source } from './source.ts';

const isItem = (path: JsonPath): boolean =>
  typeof path.at(-1) === 'number' && (path.length === 1 || (path.length === 2 && path[0] === 'data'));

export const isParagraph = (path: JsonPath): boolean => path.at(-2) === 'paragraphs' && path.length <= 4;

/** A dataset's JSON in pieces: lines, items of a top-level list or of `data`, and SQuAD's paragraphs. */
export const datasetRecords = (source: Source): AsyncGenerator<JsonRecord> =>
  jsonRecords(source, (path) => isItem(path) || isParagraph(path));

/** The same, less the emptied list or `{data: []}` that held the items. */
export async function* jsonItems(source: Source): AsyncGenerator<JsonRecord> {
  for await (const record of datasetRecords(source)) {
    const { value, path } = record;
    const isWrapper = path.length === 0 && (Array.isArray(value) || (isObject(value) && Array.isArray(value.data)));
    if (!isWrapper) yield record;
  }
}
