import type { Windows } from '../contract/model-settings.ts';
import type { Span } from '../domain/types.ts';
import type { WindowTokens } from '../model/network.ts';
import type { Tokenizer, Tokens } from './tokenizer.ts';

const USUAL_QUESTION_TOKENS = 64;
const LEAST_STRIDE = 4;

/** The question and part of the passage, in the tokeniser's template. */
export interface Window extends WindowTokens {
  /** The window holds the passage's tokens from `first` up to, but not including, `last`. */
  first: number;
  last: number;
  /** Added to a passage token's index, gives its position in the window. */
  shift: number;
}

/** Covers every token of the passage, with consecutive windows sharing `overlap` tokens. */
export function* slideWindows(
  { template }: Pick<Tokenizer, 'template'>,
  wholeQuestion: Int32Array,
  passage: Int32Array,
  { windowLength, overlap }: Windows,
): Generator<Window> {
  const forText = windowLength - template.filter(({ id }) => typeof id === 'number').length;
  // The question and the stride share what the overlap leaves, unless everything fits in one window.
  const free = forText - overlap;
  const limit = Math.max(free >> 1, Math.min(USUAL_QUESTION_TOKENS, free - LEAST_STRIDE));
  const question = wholeQuestion.subarray(0, Math.max(limit, forText - passage.length));
  const room = forText - question.length;
  for (let first = 0; ; first += room - overlap) {
    const last = Math.min(first + room, passage.length);
    const ids = new Int32Array(windowLength - room + last - first);
    const types = new Int32Array(ids.length);
    const texts = { question, passage: passage.subarray(first, last) };
    let place = 0;
    let shift = 0;
    for (const { id, type } of template) {
      const part = typeof id === 'number' ? [id] : texts[id];
      if (id === 'passage') shift = place - first;
      ids.set(part, place);
      types.fill(type, place, place + part.length);
      place += part.length;
    }
    yield { ids, types, first, last, shift };
    if (last === passage.length) return;
  }
}

/** The first and last token that a span touches; none when it holds only what the tokeniser drops. */
export function tokensOf(span: Span, { starts, ends }: Tokens): [first: number, last: number] | undefined {
  const touches = (start: number, token: number): boolean =>
    Math.max(start, span.start) < Math.min(ends[token], span.end);
  const first = starts.findIndex(touches);
  return first < 0 ? undefined : [first, starts.findLastIndex(touches)];
}
