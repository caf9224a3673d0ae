import { open } from 'node:fs/promises';
import {
  cachedAsyncBuffer,
  type AsyncBuffer,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { bytes } from '../contract/wording.ts';
import type { Outgoing } from './given.ts';
import type { JsonObject } from './json.ts';
import { LIMITS } from './limits.ts';
import { huggingFaceRows } from './rows.ts';
import type { Source } from './source.ts';
import type { Table } from './table.ts';

const ROWS_PER_GROUP = 1000;
const BYTES_PER_PART = 16e6;

export async function openParquet(source: Source): Promise<Table> {
  const damaged = (error: Error): never => {
    throw source.error(`is a damaged Parquet file, or is cut short (${error.message})`);
  };
  const file = fileBuffer(source);
  const { metadata, schema } = await parquetMetadataAsync(file)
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
      let done = 0;
      for (const [group, { num_rows }] of metadata.row_groups.entries()) {
        // pandas may write a whole file as one group. Its packed bytes are kept, and decoded a part at a time.
        const options = { file: cachedAsyncBuffer(file, { minSize: 0 }), metadata, compressors, columns };
        const step = Math.ceil(Number(num_rows) / Math.max(1, sizes[group] / BYTES_PER_PART));
        for (let [rowStart, end] = [done, done + Number(num_rows)]; rowStart < end; rowStart += step) {
          const rows = await parquetReadObjects({ ...options, rowStart, rowEnd: Math.min(rowStart + step, end) }).catch(
            damaged,
          );
          for (const cells of rows) {
            source.position = Math.round((++done / Number(metadata.num_rows)) * source.size);
            yield { cells, where: `row ${done}` };
          }
        }
      }
    },
  };
}

/** hyparquet's own reader holds each range twice over. */
const fileBuffer = ({ path, size }: Source): AsyncBuffer => ({
  byteLength: size,
  async slice(start, end = size) {
    const range = new Uint8Array(Math.max(0, Math.min(end, size) - start));
    const file = await open(path);
    await file.read(range, 0, range.length, start).finally(() => file.close());
    return range.buffer;
  },
});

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
