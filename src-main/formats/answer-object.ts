/** An answer as an object, under the keys that tools give its parts. */
import { isObject, type JsonObject } from './json.ts';

const KEYS = {
  text: ['text', 'answer', 'prediction_text', 'answer_text', 'span_text'],
  start: ['answer_start', 'start', 'start_offset', 'start_char', 'char_start', 'span_start', 'begin', 's'],
  end: ['answer_end', 'end', 'end_offset', 'end_char', 'char_end', 'span_end', 'e'],
  confidence: ['probability', 'confidence', 'score'],
};

export type AnswerParts = Record<keyof typeof KEYS, unknown>;

export function answerParts(object: JsonObject): AnswerParts {
  const part = (keys: string[]): unknown => object[keys.find((key) => object[key] !== undefined) ?? keys[0]];
  return { text: part(KEYS.text), start: part(KEYS.start), end: part(KEYS.end), confidence: part(KEYS.confidence) };
}

const isWhole = (value: unknown): boolean => Number.isInteger(value) || typeof value === 'bigint';

/** Whether it says where an answer lies: `{start, end}`, `{text, answer_start}` or `[start, end, label]`. */
export function isSpan(value: unknown): boolean {
  if (Array.isArray(value)) return value.length <= 3 && isWhole(value[0]) && isWhole(value[1]);
  if (!isObject(value)) return false;
  const { text, start, end } = answerParts(value);
  return start !== undefined && (text !== undefined || end !== undefined);
}
