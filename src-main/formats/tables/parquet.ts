import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { parquetMetadataAsync, parquetSchema } from 'hyparquet';
import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { parquetEntry } from '../../paths.ts';
import { bytes } from '../../present/wording.ts';
import type { Outgoing } from '../datasets/given.ts';
import { huggingFaceRows } from '../datasets/rows.ts';
import type { JsonObject } from '../json.ts';
import { LIMITS } from '../limits.ts';
import type { Source } from '../source.ts';
import { fileBuffer } from './parquet-buffer.ts';
import type { ParquetFile, ParquetPart } from './parquet-thread.ts';
import type { Table } from './table.ts';

const ROWS_PER_GROUP = 1000;
const BYTES_PER_PART = 16e6;
/** A part that takes longer than this is damaged. A sound one is decoded dozens of times as fast. */
const PATIENCE_SECONDS = 15;
const BYTES_PER_SECOND = 1e6;

export async function openParquet(source: Source): Promise<Table> {
  const damaged = (error: Error): never => {
    throw source.error(`is a damaged Parquet file, or is cut short (${error.message})`);
  };
  const { metadata, schema } = await parquetMetadataAsync(fileBuffer(source.path, source.size))
    .then((metadata) => ({ metadata, schema: parquetSchema(metadata) }))
    .catch(damaged);
  const headers = schema.children.map(({ element }) => element.name);
  if (headers.some((name) => typeof name !== 'string')) damaged(new Error('a column has no name'));
  const sizes = metadata.row_groups.map(({ columns }) =>
    columns.reduce((sum, { meta_data }) => sum + Number(meta_data?.total_uncompressed_size ?? 0), 0),
  );
  source.checkUnpacked(
    sizes.reduce((sum, size) => sum + size, 0),
    source.size,
  );
  if (sizes.some((size) => size > LIMITS.rowGroupBytes)) {
    throw source.pastLimit(
      `has a row group past the limit of ${bytes(LIMITS.rowGroupBytes)}. Save it with a smaller row_group_size`,
    );
  }
  return {
    headers,
    typed: false,
    async *rows(columns) {
      const workerData: ParquetFile = { path: source.path, size: source.size, metadata, columns };
      const thread = new Worker(parquetEntry, { workerData, execArgv: [] });
      const decode = async (part: ParquetPart): Promise<JsonObject[]> => {
        const overdue = AbortSignal.timeout(
          Math.ceil(1000 * (PATIENCE_SECONDS + Math.max(0, sizes[part.group]) / BYTES_PER_SECOND)),
        );
        thread.postMessage(part);
        try {
          return (await once(thread, 'message', { signal: AbortSignal.any([overdue, source.signal ?? overdue]) }))[0];
        } catch (error) {
          source.signal?.throwIfAborted();
          return damaged(overdue.aborted ? new Error('a page has no end') : (error as Error));
        }
      };
      try {
        let done = 0;
        for (const [group, { num_rows }] of metadata.row_groups.entries()) {
          const step = Math.ceil(Number(num_rows) / Math.max(1, sizes[group] / BYTES_PER_PART));
          for (let [rowStart, end] = [done, done + Number(num_rows)]; rowStart < end; rowStart += step) {
            for (const cells of await decode({ group, rowStart, rowEnd: Math.min(rowStart + step, end) })) {
              source.position = Math.round((++done / Number(metadata.num_rows)) * source.size);
              yield { cells, where: `row ${done}` };
            }
          }
        }
      } finally {
        // Other columns of a damaged part may still fail.
        await thread.on('error', () => {}).terminate();
      }
    },
  };
}

const text = (name: string): SchemaElement => ({
  name,
  type: 'BYTE_ARRAY',
  converted_type: 'UTF8',
  repetition_type: 'OPTIONAL',
});
const list = (name: string, element: SchemaElement): SchemaElement[] => [
  { name, converted_type: 'LIST', repetition_type: 'OPTIONAL', num_children: 1 },
  { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
  element,
];

/** Each column with what is nested in it, as in the Hugging Face hub's SQuAD. */
const COLUMNS: SchemaElement[][] = [
  ...['id', 'title', 'context', 'question'].map((name) => [text(name)]),
  [
    { name: 'answers', repetition_type: 'OPTIONAL', num_children: 2 },
    ...list('text', text('element')),
    ...list('answer_start', { name: 'element', type: 'INT32', repetition_type: 'OPTIONAL' }),
  ],
  ...['domain', 'state', 'accepted_answers', 'exported_answers', 'original_id', 'scoring'].map((name) => [text(name)]),
];

export async function* writeParquet(dataset: Outgoing): AsyncGenerator<Uint8Array> {
  const writer = new ByteWriter();
  const parquet = new ParquetWriter({
    writer,
    schema: [{ name: 'schema', num_children: COLUMNS.length }, ...COLUMNS.flat()],
    statistics: false,
  });
  const drain = (): Uint8Array => {
    const written = writer.getBytes().slice();
    writer.index = 0;
    return written;
  };
  const group: JsonObject[] = [];
  const writeGroup = async (): Promise<void> => {
    const rows = group.splice(0);
    await parquet.write({ columnData: COLUMNS.map(([{ name }]) => ({ name, data: rows.map((row) => row[name]) })) });
  };
  for await (const row of huggingFaceRows(dataset)) {
    if (group.push(row) < ROWS_PER_GROUP) continue;
    await writeGroup();
    yield drain();
  }
  await writeGroup();
  await parquet.finish();
  yield drain();
}
