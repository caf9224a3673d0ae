/** Cuts a long text into passages, at the ends of paragraphs and sentences. */
import { hasFullStop, sentenceStarts } from './sentences.ts';
import { trimSpan } from './spans.ts';
import type { Span, Utf16Offset } from './types.ts';

/** A piece under this share of the length, such as a heading, stays with its neighbour. */
const TOO_SHORT = 0.2;
/** A sentence is kept whole up to this many times the length. */
const LONGEST_SENTENCE = 2;

const after = (text: string, pattern: RegExp): Utf16Offset[] =>
  Array.from(text.matchAll(pattern), ({ index, 0: found }) => index + found.length);

/** The best place first. Each is tried on what is still longer than `above` times the length. */
const CUTS: { above: number; placesIn(text: string): Utf16Offset[] }[] = [
  { above: 1, placesIn: (text) => after(text, /\n[^\S\n]*\n/g) },
  { above: 1, placesIn: sentenceStarts },
  { above: LONGEST_SENTENCE, placesIn: (text) => after(text, /\n/g) },
  { above: LONGEST_SENTENCE, placesIn: (text) => after(text, /\s+|[，、；]/g) },
  { above: LONGEST_SENTENCE, placesIn: (text) => after(text, /[^]{1,40}\p{M}{0,8}/gu) },
];

function* piecesOf(text: string, whole: Span, length: number, level = 0): Generator<Span> {
  const span = trimSpan(text, whole);
  const cut = CUTS.at(level);
  if (!span) return;
  if (!cut || span.end - span.start <= cut.above * length) return yield span;
  let { start } = span;
  for (const place of [...cut.placesIn(text.slice(start, span.end)), span.end - span.start]) {
    const end = span.start + place;
    yield* piecesOf(text, { start, end }, length, level + 1);
    start = end;
  }
}

/** Passages of about `length` characters at most, in order. Together they hold all of the text but its white space. */
export function cutPassages(text: string, length: number): Span[] {
  const isShort = ({ start, end }: Span): boolean => end - start < TOO_SHORT * length;
  const isHeading = (span: Span): boolean =>
    isShort(span) && !hasFullStop(text.slice(span.start, span.end)) && text[span.end] === '\n';
  const pieces = [...piecesOf(text, { start: 0, end: text.length }, length)];
  const passages: Span[] = [];
  for (const [i, piece] of pieces.entries()) {
    const last = passages.at(-1);
    // A heading needs room for the start of what it heads.
    const { end } = (isHeading(piece) && pieces.at(i + 1)) || piece;
    if (last && (end - last.start <= length || isShort(last))) last.end = piece.end;
    else passages.push({ ...piece });
  }
  if (passages.length > 1 && isShort(passages.at(-1)!)) passages.at(-2)!.end = passages.pop()!.end;
  return passages;
}
