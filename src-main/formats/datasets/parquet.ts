/** Writes Hugging Face rows as Parquet. */
import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import type { Metadata } from '../../domain/metadata.ts';
import type { JsonObject } from '../json.ts';
import { huggingFaceRows } from './hugging-face.ts';
import { flatValue, metaColumns, type MetaColumn } from './meta-columns.ts';
import type { Outgoing } from './written.ts';

const ROWS_PER_GROUP = 1000;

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

function metaElement({ header: name, type }: MetaColumn): SchemaElement {
  if (type !== 'number' && type !== 'boolean') return text(name);
  return { name, type: type === 'number' ? 'DOUBLE' : 'BOOLEAN', repetition_type: 'OPTIONAL' };
}

export async function* writeParquet(dataset: Outgoing): AsyncGenerator<Uint8Array> {
  const columns = [...COLUMNS, ...metaColumns(dataset).map((column) => [metaElement(column)])];
  const writer = new ByteWriter();
  const parquet = new ParquetWriter({
    writer,
    schema: [{ name: 'schema', num_children: columns.length }, ...columns.flat()],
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
    const columnData = columns.map(([{ name }], column) => ({
      name,
      data: rows.map((row) => (column < COLUMNS.length ? row[name] : flatValue(row[name] as Metadata[string] | null))),
    }));
    await parquet.write({ columnData });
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
