/** Predictions: the submission CSV, transformers' predictions.json and nbest_predictions.json, and rows with an id and a text. */
import { z } from 'zod';
import type { TableOptions } from '../../contract/formats.ts';
import type { Prediction } from '../../domain/types.ts';
import { shaped, text } from '../datasets/given.ts';
import { isObject, jsonRecords } from '../json.ts';
import { recognise, requireOneSheet, type Recognised } from '../recognise.ts';
import type { Source } from '../source.ts';
import { findColumn, predictionColumns } from '../tables/columns.ts';
import { csvText } from '../tables/csv.ts';
import type { Table } from '../tables/table.ts';

/** Raw scores and logits are no confidence, and are passed over. */
const probability = z
  .unknown()
  .optional()
  .transform((value) => {
    const number = typeof value === 'string' && value.trim() !== '' ? Number(value.replace(',', '.')) : value;
    return typeof number === 'number' && number >= 0 && number <= 1 ? number : null;
  });
const candidates = z.array(z.object({ text: text.nullable(), probability }));
const row = z.object({ id: text, text: text.nullish(), probability });

function toPrediction(key: string, nbest: z.output<typeof candidates>, isList: boolean): Prediction {
  const [best] = nbest;
  const listed = nbest.flatMap(({ text, probability }) =>
    isList && probability !== null ? { text: text ?? '', span: null, probability } : [],
  );
  return { key: key.trim(), text: best?.text ?? '', span: null, confidence: best?.probability ?? null, nbest: listed };
}

function toCandidate(value: unknown): unknown {
  if (!isObject(value)) return { text: value };
  return { text: value.text ?? value.answer ?? value.prediction_text, probability: value.probability ?? value.score };
}

async function* readById(source: Source): AsyncGenerator<Prediction> {
  let entries = 0;
  let fractions = 0;
  for await (const { value, path, where } of jsonRecords(source, (path) => path.length === 1)) {
    if (path.length === 0) continue;
    entries++;
    if (typeof value === 'number' && !Number.isInteger(value)) fractions++;
    const nbest = shaped(candidates, (Array.isArray(value) ? value : [value]).map(toCandidate), source, where);
    yield toPrediction(String(path[0]), nbest, Array.isArray(value));
  }
  // transformers writes null_odds.json beside its predictions, with the same ids.
  if (fractions > entries / 2) throw source.error('holds scores, not answers');
}

const PLAIN_CHARACTERS = 32e6;
const JSON_TEXT = String.raw`[ \t\r\n]*"([^"\\\0-\x1f]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\0-\x1f]*)*)"[ \t\r\n]*`;

/**
 * Reads the commonest file, a flat `{id: text}` of moderate size, several times as fast as the stream does, repeats
 * included. Undefined for any other file.
 */
export async function plainPredictions(source: Source): Promise<Prediction[] | undefined> {
  if (source.size > PLAIN_CHARACTERS || source.container !== 'text') return undefined;
  const json = (await Array.fromAsync(source.text())).join('').trim();
  if (!json.startsWith('{')) return undefined;
  const unescape = (raw: string): string => (raw.includes('\\') ? JSON.parse(`"${raw}"`).toWellFormed() : raw);
  const entry = new RegExp(`${JSON_TEXT}:${JSON_TEXT}([,}])`, 'y');
  const predictions: Prediction[] = [];
  entry.lastIndex = 1;
  for (let match = entry.exec(json); match; match = entry.exec(json)) {
    predictions.push({
      key: unescape(match[1]).trim(),
      text: unescape(match[2]),
      span: null,
      confidence: null,
      nbest: [],
    });
    if (match[3] === '}') return entry.lastIndex === json.length ? predictions : undefined;
  }
  return undefined;
}

async function* readTable(
  source: Source,
  table: Table,
  columns: { id: string; text: string },
): AsyncGenerator<Prediction> {
  const confidence = findColumn(table.headers, ['confidence', 'probability']) ?? '';
  for await (const { cells, where } of table.rows([columns.id, columns.text, confidence].filter(Boolean))) {
    const given = { id: cells[columns.id], text: cells[columns.text], probability: cells[confidence] };
    const { id, text = null, probability } = shaped(row, given, source, where);
    if (id.trim() === '') throw source.error('the id is empty', where);
    yield toPrediction(id, [{ text, probability }], false);
  }
}

/** Gives a function that reads the file's predictions in order, repeats included. */
export async function openPredictions(
  source: Source,
  options: TableOptions = {},
  known?: Recognised,
): Promise<() => AsyncIterable<Prediction>> {
  const found = known ?? (await recognise(source, options));
  if (found.layout === 'by-id') return () => readById(source);
  if (found.layout === 'passages') throw source.error('is a dataset, not predictions. Import it as a dataset');
  const { table } = found;
  const columns = predictionColumns(table.headers);
  if (!columns) {
    const headers = table.headers.slice(0, 20).map((header) => header.slice(0, 40));
    throw source.error(
      `does not hold predictions: it needs a header with the columns Id and Predicted, but has ${headers.join(', ')}`,
    );
  }
  if (!known) requireOneSheet(source, table);
  return () => readTable(source, table, columns);
}

type Answer = Pick<Prediction, 'key' | 'text'>;

/** Sorted by id in code points, as Python sorts. A scorer reads it, so each answer is written exactly. */
export function submissionCsv(answers: Answer[]): string {
  const sorted = answers
    .map(({ key, text }) => ({ order: Buffer.from(key), cells: [key, text] }))
    .sort((a, b) => a.order.compare(b.order));
  return csvText([['Id', 'Predicted'], ...sorted.map(({ cells }) => cells)]);
}

export function predictionsJson(answers: Answer[]): string {
  return `{\n${answers.map(({ key, text }) => `  ${JSON.stringify(key)}: ${JSON.stringify(text)}`).join(',\n')}\n}\n`;
}
