import { isObject, jsonRecords, type JsonPath, type JsonRecord } from './json.ts';
import type { Source } from './source.ts';

/** The keys under which a file's one object may list its records. */
export const isListKey = (key: unknown): boolean =>
  /^(data|rows|records|examples|items|samples|results|predictions|questions|paragraphs)$/.test(String(key));

const isItem = (path: JsonPath, listKey: string): boolean =>
  typeof path.at(-1) === 'number' && (path.length === 1 || (path.length === 2 && path[0] === listKey));

export const isParagraph = (path: JsonPath): boolean => path.at(-2) === 'paragraphs' && path.length <= 4;

/** A dataset's JSON in pieces: lines, items of a top-level list or of `data`, and SQuAD's paragraphs. */
export const datasetRecords = (source: Source): AsyncGenerator<JsonRecord> =>
  jsonRecords(source, (path) => isItem(path, 'data') || isParagraph(path));

/** A file's records: its lines, or the items of a list, bare or under `listKey`. */
export async function* jsonItems(source: Source, listKey = 'data'): AsyncGenerator<JsonRecord> {
  for await (const record of jsonRecords(source, (path) => isItem(path, listKey))) {
    const { value, path } = record;
    const isWrapper = path.length === 0 && (Array.isArray(value) || (isObject(value) && Array.isArray(value[listKey])));
    if (!isWrapper) yield record;
  }
}
