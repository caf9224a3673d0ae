/** Reads a file of metadata: a table with a column of ids, a JSON object by id, or a dataset with further fields. */
import { parse } from 'node:path';
import type { FileOptions } from '../contract/formats.ts';
import type { MetadataPreview } from '../contract/metadata.ts';
import type { RawFields } from '../domain/types.ts';
import { mappingProblem, rowColumns } from './datasets/row-columns.ts';
import { otherFields } from './field-paths.ts';
import { isObject, jsonRecords } from './json.ts';
import { openDatasetFile } from './recognise/open.ts';
import { recognise, type Recognised } from './recognise/recognise.ts';
import type { Source } from './source.ts';
import { listColumns, mapColumns } from './tables/columns.ts';
import { requireOneSheet, TOKEN_COLUMNS, withNumbers, type Table } from './tables/table.ts';

export interface MetadataRecord {
  key: string;
  fields: RawFields;
  where?: string;
}

export interface MetadataFile {
  table?: MetadataPreview['table'];
  records: AsyncIterable<MetadataRecord>;
}

/** A bare value is a field with the file's name. */
async function* readById(source: Source): AsyncGenerator<MetadataRecord> {
  const { name } = parse(source.path);
  for await (const { value, path, where } of jsonRecords(source, (path) => path.length === 1)) {
    if (path.length === 0) continue;
    const fields = otherFields(isObject(value) ? value : { [name]: value }, new Set()) ?? {};
    yield { key: String(path[0]).trim(), fields, where };
  }
}

/** Its questions get the ids that an import gives them, so it needs none of its own. */
async function* readOfDataset(source: Source, options: FileOptions, found: Recognised): AsyncGenerator<MetadataRecord> {
  const file = await openDatasetFile(source, { ...options, runs: [] }, found);
  for await (const { questions } of file.passages('')) {
    for (const { key, meta = {} } of questions) yield { key, fields: meta };
  }
}

async function* readRows(source: Source, table: Table, options: FileOptions): AsyncGenerator<MetadataRecord> {
  const { headers } = table;
  const { id, question } = mapColumns(headers, options.columns);
  if (!id || !headers.includes(id)) {
    const lacking = id ? `column named "${id}"` : 'column of ids that can be recognised';
    throw source.error(
      `has no ${lacking}. ${listColumns(headers)}. Choose the one with the questions' ids in the dialog, or with --columns id=HEADER`,
    );
  }
  const used = new Set([id, question ?? id, ...TOKEN_COLUMNS]);
  for await (const row of table.rows(headers)) {
    const { cells, where } = row;
    const key = String(cells[id] ?? '').trim();
    const fields = otherFields(withNumbers(row), used) ?? {};
    if (key === '') throw source.error('the id is empty', where);
    yield { key, fields, where };
  }
}

export async function openMetadataFile(
  source: Source,
  options: FileOptions,
  { isPreview = false } = {},
): Promise<MetadataFile> {
  const found = await recognise(source, options);
  if (found.layout === 'by-id') return { records: readById(source) };
  if (found.layout !== 'table') return { records: readOfDataset(source, options, found) };
  const { headers, sheets } = found.table;
  if (!isPreview) requireOneSheet(source, found.table);
  const columns = mapColumns(headers, options.columns);
  const isDataset = mappingProblem(headers, await rowColumns(found.table, options)) === undefined;
  return {
    table: { headers, id: columns.id ?? null, sheets: sheets && { all: sheets.all, chosen: sheets.chosen } },
    records: isDataset ? readOfDataset(source, options, found) : readRows(source, found.table, options),
  };
}
