import { countWhile } from './bisect.ts';
import type { Utf16Offset } from './types.ts';

export interface OffsetMap {
  toUtf16(codePoint: number): Utf16Offset;
  toCodePoint(offset: Utf16Offset): number;
}

const SURROGATE_PAIR = /[\uD800-\uDBFF][\uDC00-\uDFFF]/g;

/** Converts positions in one text between code points and UTF-16 units, in logarithmic time. */
export function offsetMap(text: string): OffsetMap {
  const pairs = Array.from(text.matchAll(SURROGATE_PAIR), (match) => match.index);
  return {
    toUtf16: (codePoint) => codePoint + countWhile(pairs.length, (pair) => pairs[pair] - pair < codePoint),
    toCodePoint: (offset) => offset - countWhile(pairs.length, (pair) => pairs[pair] < offset),
  };
}

export function codePointLength(text: string): number {
  return text.length - (text.match(SURROGATE_PAIR)?.length ?? 0);
}
