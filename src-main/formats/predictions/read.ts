/** Reads predictions: the submission CSV, transformers' predictions.json and nbest_predictions.json, and rows with an id and a text. */
import { z } from 'zod';
import type { Prediction } from '../../domain/types.ts';
import { shaped, text } from '../fields.ts';
import { isObject, jsonBatches } from '../json.ts';
import type { Source } from '../source.ts';
import { findColumn } from '../tables/columns.ts';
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

export async function* readById(source: Source): AsyncGenerator<Prediction> {
  let entries = 0;
  let fractions = 0;
  for await (const records of jsonBatches(source, (path) => path.length === 1)) {
    for (const record of records) {
      const { value, path } = record;
      if (path.length === 0) continue;
      entries++;
      if (typeof value === 'number' && !Number.isInteger(value)) fractions++;
      // Nearly every entry is a text, which needs no check.
      const nbest =
        typeof value === 'string'
          ? [{ text: value.toWellFormed(), probability: null }]
          : shaped(candidates, (Array.isArray(value) ? value : [value]).map(toCandidate), source, record.where);
      yield toPrediction(String(path[0]), nbest, Array.isArray(value));
    }
  }
  // transformers writes null_odds.json beside its predictions, with the same ids.
  if (fractions > entries / 2) throw source.error('holds scores, not answers');
}

export async function* readPredictionRows(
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
