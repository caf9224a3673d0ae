/** The many ways in which one cell or field holds a question's answers. */
import { answerParts, isSpan } from '../answer-object.ts';
import { isObject, type JsonObject } from '../json.ts';

export interface CellAnswer {
  /** Empty when only the offsets are given. */
  text: unknown;
  answer_start?: unknown;
  end?: unknown;
}

/** One labeller's finding that the passage has no answer. */
export const NO_ANSWER: CellAnswer = { text: '' };

const listed = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

/** A start and an end, or a list of each. */
export function offsetsOnly(start: unknown, end: unknown): CellAnswer[] {
  const ends = listed(end);
  return listed(start).map((answer_start, i) => ({ text: '', answer_start, end: ends[i] }));
}

function fromObject(object: JsonObject): CellAnswer[] {
  const { text, start, end } = answerParts(object);
  if (!text && start != null && end != null) return offsetsOnly(start, end);
  if (typeof text === 'string') return [{ text, answer_start: listed(start)[0], end: listed(end)[0] }];
  if (text !== undefined) return answerCell(text, start);
  if ('value' in object) return fromItem(object.value);
  if (object.noAnswer) return [NO_ANSWER];
  return object.badQuestion ? [] : [{ text: object }];
}

/** In a list, a list is a span or else one labeller's answers. */
function fromItem(item: unknown, start?: unknown): CellAnswer[] {
  if (!Array.isArray(item)) return answerCell(item, start);
  if (isSpan(item)) return offsetsOnly(item[0], item[1]);
  return item.length === 0 ? [NO_ANSWER] : answerCell(item);
}

/** Takes a text, an answer as an object, `{text: [], answer_start: []}`, or a list of texts, objects or spans. */
export function answerCell(value: unknown, start?: unknown): CellAnswer[] {
  if (value == null) return [];
  if (isObject(value)) return fromObject(value);
  const starts = listed(start);
  if (!Array.isArray(value)) return [{ text: value, answer_start: starts[0] }];
  return value.flatMap((item, i) => fromItem(item, starts[i]));
}

export const holdsSpans = (value: unknown): boolean => answerCell(value).some(({ end }) => end !== undefined);

/** A cell of offsets: one, or a list. */
export const parseOffsets = (cell: unknown): unknown =>
  typeof cell === 'string' && /^\s*\[[-\d\s,]*\]\s*$/.test(cell) ? (cell.match(/-?\d+/g) ?? []) : cell;

/** `(start, end)`, as SubjQA has it. */
export function parsePair(cell: unknown): [start: number, end: number] | undefined {
  const pair = typeof cell === 'string' ? /^\s*\(\s*(\d+)\s*,\s*(\d+)\s*\)\s*$/.exec(cell) : null;
  return pair ? [Number(pair[1]), Number(pair[2])] : undefined;
}
